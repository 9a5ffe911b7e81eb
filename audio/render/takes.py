"""One attempt at a text: made, levelled, kept in the cache, and checked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path

import numpy as np

from kspeech.audio.attributes.measure import speech_level
from kspeech.audio.quality import Checker, Expected
from kspeech.audio.render.clips import UNCHECKED
from kspeech.audio.sound import Sound
from kspeech.audio.voices import Delivery, Synthesizer, Unsayable
from kspeech.errors import CallFailed
from kspeech.files import write_bytes
from kspeech.records import Check, Language
from kspeech.runtime.cache import cached_file, content_key, file_digest
from kspeech.runtime.calls import in_parallel

_SPEECH_LEVEL = 10 ** (-23 / 20)
_HIGHEST_PEAK = 10 ** (-1 / 20)
_MOST_GAIN = 10 ** (30 / 20)
"""An engine's near silence has to stay quiet enough for the check to call it silence."""


@dataclass(frozen=True)
class TakeRequest:
    spoken: str
    language: Language
    delivery: Delivery
    expected: str
    """The text that the take is checked against."""
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Take:
    request: TakeRequest
    path: Path
    check: Check

    @property
    def badness(self) -> tuple[bool, int, float]:
        return (
            not self.check.passed,
            len(self.check.reasons),
            float("inf") if self.check.cer is None else self.check.cer,
        )


def make_takes(
    requests: Sequence[TakeRequest], synthesizer: Synthesizer, checker: Checker | None
) -> list[Take | CallFailed]:
    placed = [(take_path(each.spoken, each.language, each.delivery, synthesizer), each) for each in requests]
    failures = record_missing(dict(placed), synthesizer)
    made = [Expected(path, each.expected, each.language, each.options) for path, each in placed if path not in failures]
    checks = checker.check(made) if checker else repeat(UNCHECKED)
    return [failures.get(path) or Take(each, path, next(checks)) for path, each in placed]


def take_path(spoken: str, language: Language, delivery: Delivery, synthesizer: Synthesizer) -> Path:
    voice = delivery.voice
    described = [voice.model_dump(mode="json", exclude={"reference"}), voice.reference and file_digest(voice.reference)]
    settings = [delivery.seed, delivery.rate, delivery.speed, delivery.pitch, delivery.emotion, delivery.accent]
    return cached_file("clips", content_key(synthesizer.identity, spoken, language, described, settings), ".wav")


def record_missing(requests: dict[Path, TakeRequest], synthesizer: Synthesizer) -> dict[Path, CallFailed]:
    """Make the files that the cache lacks, and give the failures."""
    failures: dict[Path, CallFailed] = {}

    def record(path: Path) -> None:
        request = requests[path]
        try:
            sound = synthesizer.speak(request.spoken, request.language, request.delivery)
        except Unsayable as problem:
            # The text's fault: a run of these must not look like an engine that is down.
            failures[path] = problem
        else:
            write_bytes(path, levelled(sound).encoded())

    missing = [path for path in requests if not path.exists()]
    recorded = in_parallel(record, missing, synthesizer.concurrency)
    return {path: outcome for path, outcome in recorded if outcome} | failures


def levelled(sound: Sound) -> Sound:
    """At one loudness for every voice and language, unless that would clip."""
    level = speech_level(sound)
    gain = min(_SPEECH_LEVEL / level, _HIGHEST_PEAK / np.abs(sound.samples).max(), _MOST_GAIN) if level else 1.0
    return replace(sound, samples=sound.samples * np.float32(gain))
