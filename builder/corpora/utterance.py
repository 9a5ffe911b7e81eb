"""The Utterance, and the Corpus that holds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from kspeech.audio.sound import MAX_SECONDS, SPEECH_RATE, BrokenAudio, Seconds, Sound, read_sound
from kspeech.bench import LeftOut, Licence
from kspeech.cache import content_key, digest_of, file_digests
from kspeech.records import AgeBand, Attributes, Gender, Language

_LENGTH_TOLERANCE: Seconds = 0.3


class StoredAudio(Protocol):
    """A recording that is not a file of its own, such as a cell of a Parquet file."""

    def read(self) -> bytes:
        """The encoded recording. Raises BrokenAudio when there is none."""


@dataclass(frozen=True, slots=True)
class Utterance:
    """Something that one person said: a recording, or a part of one. None means that the corpus does not tell."""

    source: str
    """The recording's file stem, with its folders in front where stems repeat."""
    location: str | StoredAudio
    """See `audio`. A path is kept as text, which takes a fraction of the memory."""
    text: str
    """Without transcription marks."""
    licence: str
    """The `Licence.source` that covers it."""
    speaker: str | None = None
    """`corpus:id`, never a person's name."""
    gender: Gender | None = None
    age: AgeBand | None = None
    accent: str | None = None
    emotion: str | None = None
    role: str | None = None
    topic: str | None = None
    session: str | None = None
    """The conversation or talk. Its utterances lie in the corpus in the order in which they were said."""
    start: Seconds = 0.0
    end: Seconds | None = None
    seconds: Seconds | None = None
    """The length that the corpus states, where the audio could fall short of it unnoticed."""
    exact: bool = True
    """The text is word for word what is heard: nothing unclear, broken off or masked."""
    speaker_is_sure: bool = True
    """False where two people may share this speaker id."""

    @property
    def audio(self) -> Path | StoredAudio:
        return Path(self.location) if isinstance(self.location, str) else self.location

    @property
    def is_part(self) -> bool:
        return bool(self.start) or self.end is not None

    @property
    def id(self) -> str:
        """Unique in the corpus."""
        if not self.is_part:
            return self.source
        return f"{self.source}@{self.start:.2f}-{'' if self.end is None else format(self.end, '.2f')}"

    @property
    def attributes(self) -> Attributes:
        return Attributes(gender=self.gender, age=self.age, accent=self.accent, emotion=self.emotion)

    def sound(self, rate: int | None = None, longest: Seconds = MAX_SECONDS) -> Sound:
        """Decode just this utterance. Raises BrokenAudio."""
        audio = self.audio
        if isinstance(audio, Path) and audio.suffix.lower() == ".pcm":
            sound = _read_pcm(audio).between(self.start, self.end)
        else:
            encoded = audio if isinstance(audio, Path) else audio.read()
            sound = read_sound(encoded, rate, start=self.start, end=self.end, longest=longest)
        if self.seconds and sound.seconds < min(0.95 * self.seconds, self.seconds - _LENGTH_TOLERANCE):
            raise BrokenAudio(
                f"the audio cannot be used: it is cut short, {sound.seconds:.1f} of {self.seconds:.1f} s."
            )
        return sound.at_rate(rate or sound.rate)


@dataclass(frozen=True)
class Corpus:
    """Everything that was read for one language, in an order that does not depend on the order of rows or folders."""

    language: Language
    utterances: Sequence[Utterance]
    licences: Sequence[Licence]
    left_out: Sequence[LeftOut] = ()
    notes: Sequence[str] = ()


def recording_keys(utterances: Sequence[Utterance]) -> list[str]:
    """For each, a key that changes with its recording, and is the same in a copy of the corpus."""
    files = iter(file_digests(each.audio for each in utterances if isinstance(each.audio, Path)))
    return [
        content_key(each.id, next(files) if isinstance(each.audio, Path) else digest_of(each.audio.read()))
        for each in utterances
    ]


def _read_pcm(path: Path) -> Sound:
    """AI Hub's headerless audio: 16-bit, 16 kHz, mono, sometimes with a stray last byte."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BrokenAudio(f"the audio cannot be used: {str(error.strerror).lower()}.", path) from error
    if len(data) < 2:
        raise BrokenAudio("the audio cannot be used: it has no samples.", path)
    return Sound(np.frombuffer(data, "<i2", len(data) // 2) / np.float32(2**15), SPEECH_RATE)
