"""An item's clip and images as a run needs them: measured once, and decoded only on demand."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from kspeech.audio.effects import at_speed, with_noise
from kspeech.audio.sound import SPEECH_RATE, BrokenAudio, Sound, read_header, read_sound
from kspeech.cache import Cache, file_digest
from kspeech.errors import CallFailed
from kspeech.evals.conditions import Condition


@dataclass(frozen=True, slots=True)
class ClipFacts:
    digest: str
    seconds: float
    plain_wav: bool


class MediaIndex:
    """Remembers each file's hash and length, so that repeating a run does not read gigabytes again."""

    def __init__(self) -> None:
        self._cache = Cache("clip-facts")
        self._new: dict[str, bytes] = {}

    def clip(self, path: Path) -> ClipFacts:
        """Raises CallFailed for a missing or broken file."""
        try:
            status = path.stat()
            # Unlike the modification time, the change time cannot be set back by a copying tool.
            key = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {path!r}"
            if stored := self._new.get(key) or self._cache.get(key):
                return ClipFacts(**orjson.loads(stored))
            header = read_header(path)
            facts = ClipFacts(file_digest(path), header.seconds, header.plain_wav)
        except OSError as error:
            raise CallFailed(f"{path}: the audio cannot be read: {error.strerror}.") from error
        except BrokenAudio as error:
            raise CallFailed(str(error)) from error
        self._new[key] = orjson.dumps(facts)
        return facts

    def image(self, path: Path) -> str:
        try:
            return file_digest(path)
        except OSError as error:
            raise CallFailed(f"{path}: the image cannot be read: {error.strerror}.") from error

    def save(self) -> None:
        self._cache.put_all(self._new.items())
        self._new.clear()


@dataclass(frozen=True, slots=True)
class Playback:
    """Call it for the sound that the model hears."""

    path: Path
    facts: ClipFacts
    condition: Condition
    stop: float | None
    """Where the sound is cut, when the user asked for truncation."""

    def __call__(self) -> Sound:
        return self._whole().between(0, self.stop)

    @property
    def unchanged(self) -> bool:
        return self.stop is None and self.condition == Condition("audio", rotation=self.condition.rotation)

    def _whole(self) -> Sound:
        if self.condition.medium == "silence":
            return Sound(np.zeros(round(self.facts.seconds * SPEECH_RATE), np.float32), SPEECH_RATE)
        try:
            sound = read_sound(self.path)
        except BrokenAudio as error:
            raise CallFailed(str(error)) from error
        if self.condition.noise is not None:
            return with_noise(sound, self.condition.noise, seed=int(self.facts.digest, 16))
        return at_speed(sound, self.condition.speed) if self.condition.speed else sound
