"""The `input` of a run's rows: how an item is put to the model, such as `audio` or `audio+noise10`."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from kspeech.errors import BadInput
from kspeech.records import Item
from kspeech.scorers import scorer_named

Medium = Literal["audio", "text", "silence"]

_NUMBER = r"-?\d{1,3}(?:\.\d{1,3})?"
_LABEL = re.compile(rf"(audio|text|silence)(?:\+noise({_NUMBER})|\+speed({_NUMBER})|\+rotate([1-9]\d?))?")
_SLOWEST, _FASTEST = 0.5, 2.0


@dataclass(frozen=True)
class Condition:
    medium: Medium
    noise: float | None = None
    """Signal-to-noise ratio of the added noise, in dB."""
    speed: float | None = None
    rotation: int = 0
    """Places by which the options move up."""

    def __str__(self) -> str:
        if self.noise is not None:
            return f"{self.medium}+noise{self.noise:g}"
        if self.speed is not None:
            return f"{self.medium}+speed{self.speed:g}"
        return f"{self.medium}+rotate{self.rotation}" if self.rotation else self.medium

    def applies_to(self, item: Item) -> bool:
        """Whether the run has a row for this item under this condition."""
        if self.rotation:
            return scorer_named(item.scorer).answers == "option" and self.rotation < len(item.choices)
        return bool(item.audio) or (self.medium != "silence" and self.noise is None and self.speed is None)

    def shown(self, item: Item) -> Item:
        """The item with its options in the order that the model sees."""
        if not self.rotation:
            return item
        return item.model_copy(update={"choices": item.choices[self.rotation :] + item.choices[: self.rotation]})


@cache
def parse_condition(label: str) -> Condition:
    match = _LABEL.fullmatch(label.strip().lower())
    if not match or (match[1] != "audio" and (match[2] or match[3])):
        raise BadInput(
            f"The input {label!r} is not audio, text or silence, nor of the form "
            "audio+noise10, audio+speed1.25 or text+rotate1."
        )
    noise, speed = (None if number is None else float(number) for number in (match[2], match[3]))
    if speed is not None and not _SLOWEST <= speed <= _FASTEST:
        raise BadInput(f"The speed in {label!r} must be between {_SLOWEST} and {_FASTEST}.")
    return Condition(cast(Medium, match[1]), noise, speed, int(match[4] or 0))
