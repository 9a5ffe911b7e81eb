"""What every speech engine offers: some voices, and a way to make one of them say a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Protocol

from pydantic import Field, FilePath

from kspeech.audio.sound import Sound
from kspeech.bench import Licence
from kspeech.errors import CallFailed
from kspeech.records import AgeBand, AnyCase, Gender, Language, Name
from kspeech.settings import Settings

Control = Literal["pitch", "rate", "emotion", "accent", "cloning"]


class Unsayable(CallFailed):
    """The text has something that the engine would skip. Another take cannot help."""


class Voice(Settings):
    name: Name
    gender: Annotated[Gender | None, AnyCase] = None
    age: AgeBand | None = None
    accent: str | None = None
    pitch: float | None = Field(default=None, gt=0)
    """Its usual median, in Hz."""
    native: list[Language] = Field(default_factory=list)
    """The languages that it speaks without a foreign accent. Empty when that is not known."""
    reference: FilePath | None = None
    """A recording to clone."""
    reference_text: str | None = None


@dataclass(frozen=True)
class Delivery:
    """How a text is to be said. An engine is asked only for what is among its `controls`."""

    voice: Voice
    seed: int = 0
    rate: float | None = None
    """Relative to the usual rate of the language. None leaves the voice its own pace."""
    speed: float = 1.0
    """A factor on top of that, by which a retry differs."""
    pitch: float | None = None
    emotion: str | None = None
    accent: str | None = None


class Synthesizer(Protocol):
    """Built from an `Engine` and a device. Loads no weights until it first speaks.

    Its class may have `weights(engine)`, which lists the downloads that it needs, and `kept_in(engine, folder)`, which
    saves there what could not be made again and gives the engine that reads it.
    """

    name: str
    identity: str
    """Differs whenever the same request could sound different."""
    licence: Licence
    terms_to_accept: str | None
    """What the user agrees to by accepting the licence; None when it needs no acceptance."""
    voices: Sequence[Voice]
    controls: frozenset[Control]
    concurrency: int

    def speak(self, text: str, language: Language, delivery: Delivery) -> Sound:
        """`text` is a spoken form, of any length. Raises CallFailed. Called from `concurrency` threads."""
