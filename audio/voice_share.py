"""A voice's share of a gap, as it was measured, and where reports find it."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from kspeech.files import write_text
from kspeech.files.tables import read_json
from kspeech.records import Language, Record
from kspeech.runtime.cache import cache_folder, content_key
from kspeech.settings import CONFIGS, validated

TUNED_AGAINST = {"kokoro": "Whisper"}
"""By engine, the recognizer that its Korean was fitted to, where no other kind of listener has confirmed it."""


class Interval(Record):
    low: float
    high: float


class AddedErrors(Interval):
    """Character error rates in one language. The interval is that of `added`."""

    sentences: int
    speakers: int
    resampled: Literal["speakers", "sentences"] = "speakers"
    human: float
    rendered: float
    added: float


class Difference(Interval):
    value: float


class VoiceShare(Record):
    engine: str
    model: str | None = None
    voices: list[str] = Field(default_factory=list)
    """Empty stands for all of the engine's."""
    recognizer: str
    corpus: str
    unit: str = "character error rate, points"
    languages: dict[Language, AddedErrors]
    share: Difference
    """What the voice adds in Korean, minus what it adds in English."""

    def covers(self, engine: str, voice: str, model: str | None) -> bool:
        """`model` is None where a bench does not record it."""
        same_model = None in (model, self.model) or model == self.model
        return engine == self.engine and same_model and (not self.voices or voice in self.voices)

    def write(self, path: Path) -> None:
        write_text(path, self.model_dump_json(indent=2) + "\n")

    def keep(self) -> Path:
        """For later reports, in place of an earlier measurement of the same voices by the same recognizer."""
        key = content_key(self.engine, self.model, self.voices, self.recognizer)
        self.write(path := _own_folder() / f"{key}-share.json")
        return path


def own_shares() -> list[VoiceShare]:
    return _shares_in(_own_folder())


def bundled_shares() -> list[VoiceShare]:
    return _shares_in(CONFIGS / "voices")


def _own_folder() -> Path:
    return cache_folder("voice-shares")


def _shares_in(folder: Path) -> list[VoiceShare]:
    return [validated(VoiceShare, read_json(path), path) for path in sorted(folder.glob("*-share.json"))]
