"""An item's clip as a run needs it: measured once, and decoded only on demand."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from kspeech.audio.effects import at_speed, with_noise
from kspeech.audio.sound import SPEECH_RATE, BrokenAudio, Sound, read_header, read_sound
from kspeech.cache import FileFacts, content_key, file_digest
from kspeech.errors import CallFailed
from kspeech.evals.conditions import Condition


@dataclass(frozen=True, slots=True)
class ClipFacts:
    digest: str
    seconds: float
    plain_wav: bool


class MediaIndex:
    def __init__(self) -> None:
        self._clips = FileFacts("clip-headers", _measured)

    def clip(self, path: Path) -> ClipFacts:
        """Raises CallFailed for a missing or broken file."""
        try:
            return ClipFacts(**orjson.loads(self._clips.of(path)))
        except OSError as error:
            raise CallFailed(f"{path}: the audio cannot be read: {error.strerror}.") from error
        except BrokenAudio as error:
            raise CallFailed(str(error)) from error

    def save(self) -> None:
        self._clips.save()


def _measured(path: Path) -> bytes:
    header = read_header(path)
    return orjson.dumps(ClipFacts(file_digest(path), header.seconds, header.plain_wav))


@dataclass(frozen=True, slots=True)
class Playback:
    """Call it for the sound that the model hears."""

    path: Path
    facts: ClipFacts
    condition: Condition
    stop: float | None
    """Where the sound is cut, when the user asked for truncation."""

    def __call__(self) -> Sound:
        try:
            return self._played().between(0, self.stop)
        except BrokenAudio as error:
            raise CallFailed(str(error)) from error
        except MemoryError as error:
            raise CallFailed(f"{self.path}: the audio does not fit in memory.") from error

    @property
    def seconds(self) -> float:
        return self.stop or self.facts.seconds / (self.condition.speed or 1)

    @property
    def wav(self) -> Path | None:
        return self.path if self._unchanged and self.facts.plain_wav else None

    @property
    def digest(self) -> str:
        changes = self.condition.medium, self.condition.noise, self.condition.speed, self.stop
        return self.facts.digest if self._unchanged else content_key(self.facts.digest, *changes)

    @property
    def _unchanged(self) -> bool:
        return self.stop is None and self.condition == Condition("audio", rotation=self.condition.rotation)

    def _played(self) -> Sound:
        speed = self.condition.speed
        if self.condition.medium == "silence":
            return Sound(np.zeros(round((self.stop or self.facts.seconds) * SPEECH_RATE), np.float32), SPEECH_RATE)
        # A change of speed looks a little ahead.
        sound = read_sound(self.path, end=(self.stop + 1) * speed if self.stop and speed else self.stop)
        if self.condition.noise is not None:
            return with_noise(sound, self.condition.noise, seed=int(self.facts.digest, 16))
        return at_speed(sound, speed) if speed else sound
