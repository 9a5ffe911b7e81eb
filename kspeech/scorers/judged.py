"""The scorers that only a judge can apply."""

from kspeech.scorers.scorer import LONG, Scorer

RATING = Scorer(None, budget=LONG, answers=None, judge="rating", right_or_wrong=False)
REFERENCE = Scorer(None, budget=LONG, answers="aliases", judge="reference")
