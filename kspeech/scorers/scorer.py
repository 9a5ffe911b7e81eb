"""What a scorer is: how it marks a reply, what it needs of an item, and what the other stages may know of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from kspeech.records import Item

Status = Literal["scored", "unparsed", "failed", "skipped", "unjudged"]

BRIEF, USUAL, LONG = 256, 512, 1024
"""First reply budgets, in English tokens."""


@dataclass(frozen=True)
class Grade:
    """The part of a Score that a scorer decides."""

    score: float | None
    extracted: str | None = None
    reason: str | None = None
    metrics: dict[str, float] = field(default_factory=dict)
    status: Status = "scored"


@dataclass(frozen=True)
class Scorer:
    mark: Callable[[Item, str, bool], Grade] | None
    """Takes the item, the reply without its thinking, and whether it was cut off. None leaves it to the judge."""
    version: int = 1
    """Raise it with any change that alters scores. Runs record it."""
    budget: int = USUAL

    answers: Literal["option", "yes-no", "aliases", "values", "transcript"] | None = "values"
    """What an item's `answers` hold. With `option`, options are lettered and can be rotated."""
    problem: Callable[[Item], str | None] = lambda item: None
    """What else the user has to correct before an item can be scored."""
    skip: Callable[[Item], str | None] = lambda item: None
    """Why an item is not worth asking."""
    chance: Callable[[Item], float] | None = None
    """What guessing scores."""

    one_answer: bool = False
    """It reads one answer without the key, so a cut reply may already hold it, and a judge can read it."""
    judge: Literal["rating", "reference"] | None = None
    """What a judge is asked. Beside `mark`, its verdict is only the metric `judge`."""
    right_or_wrong: bool = True
    """False where scores are degrees."""
    when_filtered: Grade | None = None
    """For a reply that a content filter stopped, which is otherwise a failure."""
    official: Callable[[Sequence[tuple[float, Mapping[str, float]]]], float] | None = None
    """A task's published figure from each score and its metrics, where that is not their mean."""


def question_of(item: Item) -> str:
    return "\n".join(filter(None, (item.transcript, item.prompt)))


def unparsed(text: str, cut_off: bool) -> Grade:
    reason = "the reply gives no single clear answer" if text else "the reply is empty"
    return Grade(0.0, reason="the reply was cut off before it gave an answer" if cut_off else reason, status="unparsed")
