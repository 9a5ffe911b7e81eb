"""What a recognizer takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from kspeech.audio.sound import Sound
from kspeech.records import Language

WINDOW_SECONDS = 30
"""The most that Whisper hears at once."""


@dataclass(frozen=True, eq=False)
class Speech:
    sound: Sound
    language: Language


@dataclass(frozen=True)
class Heard:
    """For a clip of several windows, each figure is that of its worst window."""

    text: str
    looped: bool = False
    """Whisper repeated itself until it was stopped, so `text` is not what was said."""
    confidence: float = 0.0
    """Mean log-probability of the tokens. Clear speech is above -0.5; Whisper itself gives up below -1."""
    no_speech: float = 0.0
    """Whisper's probability that nobody speaks. large-v3-turbo gives almost 0 even for silence."""


class Listener(Protocol):
    """An engine, made as `Listener(weights, device)`."""

    def listen(self, windows: Sequence[Speech]) -> list[Heard]:
        """Each window is at 16 kHz and at most `WINDOW_SECONDS` long."""
