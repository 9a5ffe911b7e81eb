"""What was said, by character and word error rates."""

from kspeech.error_rates import character_errors, word_errors
from kspeech.records import Item
from kspeech.scorers.scorer import LONG, Grade, Scorer


def _mark(item: Item, text: str, cut_off: bool) -> Grade:
    references = item.answers or [item.transcript or ""]
    measured = [(character_errors(reference, text, item.language), reference) for reference in references]
    characters, reference = min(measured, key=lambda each: each[0].rate)
    words = word_errors(reference, text, item.language)
    metrics = {
        "cer": characters.rate,
        "wer": words.rate,
        "character_errors": characters.edits,
        "characters": characters.length,
        "word_errors": words.edits,
        "words": words.length,
    }
    return Grade(max(1 - characters.rate, 0.0), text, metrics=metrics)


TRANSCRIPT = Scorer(_mark, version=2, budget=LONG, answers="transcript", right_or_wrong=False)
