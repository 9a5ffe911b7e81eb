"""The scorers by name. Each is one file with one record, imported when an item first names it."""

from functools import cache

from kspeech.errors import BadInput
from kspeech.records import Item
from kspeech.scorers.own import own_scorer, own_version
from kspeech.scorers.scorer import Grade, Scorer
from kspeech.settings import look_up

__all__ = ["SCORERS", "Grade", "Scorer", "item_problem", "reason_to_skip", "scorer_named", "scorer_version"]

SCORERS = {
    "choice": "kspeech.scorers.choice:CHOICE",
    "ifeval": "kspeech.scorers.ifeval:IFEVAL",
    "number": "kspeech.scorers.number:NUMBER",
    "rating": "kspeech.scorers.judged:RATING",
    "reference": "kspeech.scorers.judged:REFERENCE",
    "refusal": "kspeech.scorers.refusal:REFUSAL",
    "selection": "kspeech.scorers.selection:SELECTION",
    "short": "kspeech.scorers.short:SHORT",
    "transcript": "kspeech.scorers.transcript:TRANSCRIPT",
    "yes_no": "kspeech.scorers.yes_no:YES_NO",
}


@cache
def scorer_named(name: str) -> Scorer:
    """A bundled scorer, or the user's `module:function`, which is not run until it marks a reply."""
    scorer: Scorer = own_scorer(name) if ":" in name else look_up(SCORERS, name, "scorer")
    return scorer


def scorer_version(name: str) -> str:
    return own_version(name) if ":" in name else str(scorer_named(name).version)


def reason_to_skip(item: Item) -> str | None:
    return item.skip or scorer_named(item.scorer).skip(item)


def item_problem(item: Item) -> str | None:
    """Why the item's answers do not suit its scorer. `Scorer.problem` has what only matters once it is asked."""
    try:
        answers = scorer_named(item.scorer).answers
    except BadInput as error:
        return str(error)
    if item.skip or not answers:
        return None
    if answers == "transcript":
        return None if item.answers or item.transcript else f"a '{item.scorer}' item needs `transcript` or `answers`."
    if not any(answer.strip() for answer in item.answers):
        return f"a '{item.scorer}' item needs `answers`."
    if answers == "yes-no" and [answer.lower() for answer in item.answers] not in (["yes"], ["no"]):
        return f"""the `answers` of a '{item.scorer}' item are ["yes"] or ["no"]."""
    if answers == "option" and len(item.choices) < 2:
        return f"a '{item.scorer}' item needs at least two `choices`."
    if answers == "option" and (strays := [answer for answer in item.answers if item.choices.count(answer) != 1]):
        return f"the answer {strays[0]!r} must be the text of exactly one of the `choices`."
    return None
