"""Whether a reply follows every one of the item's constraints."""

from collections.abc import Mapping, Sequence

from kspeech.records import Item
from kspeech.scorers.constraints import constraint_problem, follows, follows_loosely
from kspeech.scorers.scorer import LONG, Grade, Scorer


def _mark(item: Item, text: str, cut_off: bool) -> Grade:
    broken = [each for each in item.constraints if not follows(text, each, item.language)]
    loosely_broken = [each for each in broken if not follows_loosely(text, each, item.language)]
    total = len(item.constraints)
    metrics = {
        "loose": float(not loosely_broken),
        "instructions": total,
        "instructions_strict": total - len(broken),
        "instructions_loose": total - len(loosely_broken),
    }
    reason = f"not followed: {', '.join(each.id for each in broken)}" if broken else None
    return Grade(float(not broken), f"{total - len(broken)}/{total}", reason, metrics)


def _problem(item: Item) -> str | None:
    return next(filter(None, (constraint_problem(each, item.language) for each in item.constraints)), None)


def _official(scores: Sequence[tuple[float, Mapping[str, float]]]) -> float:
    """The mean of strict and loose accuracy, per prompt and per instruction, with instructions pooled."""

    def total(metric: str) -> float:
        return sum(metrics[metric] for _, metrics in scores)

    per_prompt = sum(score for score, _ in scores) + total("loose")
    per_instruction = total("instructions_strict") + total("instructions_loose")
    return (per_prompt / len(scores) + per_instruction / total("instructions")) / 4


IFEVAL = Scorer(
    _mark,
    budget=LONG,
    answers=None,
    problem=_problem,
    skip=lambda item: None if item.constraints else "the item has no constraints to check",
    official=_official,
)
