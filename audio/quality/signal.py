"""Faults that show in the waveform, without listening for words."""

from collections.abc import Iterator

import numpy as np

from kspeech.audio.sound import Samples, Seconds, Sound
from kspeech.records import Language

type Decibels = float

_FRAME: Seconds = 0.02
_DIGITAL_SILENCE: Decibels = -90
_SILENT: Decibels = -60
_TOO_QUIET: Decibels = -45
_TOO_LOUD: Decibels = -3
_LEAST_ABOVE_NOISE: Decibels = 15
_SPEECH_RANGE: Decibels = 25
"""A frame this far below the loud ones still counts as speech."""
_ABRUPT_END: Decibels = -15
_LOUD_END: Decibels = -20
_SHORTEST_PADDING: Seconds = 0.05
_SHORTEST_SPEECH: Seconds = 0.08
_LONGEST_PAUSE: Seconds = 4
_SILENCE_KEPT: Seconds = 2
_MOST_CLIPPED = 0.01
_LETTERS_A_SECOND: dict[Language, tuple[float, float]] = {"ko": (2, 12), "en": (4.5, 30)}
"""The slowest and fastest plausible speech, in syllables for Korean."""
_LONG_CLIP: Seconds = 60
_FRAMES_AT_ONCE = 3000


class Signal:
    """A clip as the level of each 20 ms, in dB below full scale."""

    def __init__(self, sound: Sound) -> None:
        self._sound = sound
        size = max(round(_FRAME * sound.rate), 1)
        # Framed back from the last sample that is not zero, so that padding cannot hide a cut.
        padding = _padding(sound.samples)
        end = len(sound.samples) - padding
        samples = sound.samples[end % size : end] if end >= size else np.zeros(size, np.float32)
        self._is_padded = padding > _SHORTEST_PADDING * sound.rate
        powers = [block.reshape(-1, size).var(axis=1) for block in _blocks(samples, size * _FRAMES_AT_ONCE)]
        self._levels = 10 * np.log10(np.concatenate(powers) + 1e-12)
        sounding = self._levels[self._levels >= min(_DIGITAL_SILENCE, self._levels.max())]
        self.level = float(np.percentile(sounding[sounding > sounding.max() - _SPEECH_RANGE], 90))
        self.noise = float(np.percentile(sounding, 5))
        above_noise = min(self.noise + 6, self.level - 6)
        self._speaking = np.flatnonzero(self._levels > max(self.level - _SPEECH_RANGE, above_noise))

    @property
    def speech_seconds(self) -> Seconds:
        """From the first sound of speech to the last."""
        return float(self._speaking[-1] - self._speaking[0] + 1) * _FRAME

    @property
    def ends_loud(self) -> bool:
        """Speech goes on until just before the end, which suggests a cut but does not prove one."""
        return not self._is_padded and self._level_of_last(8) > _LOUD_END

    @property
    def stops_abruptly(self) -> bool:
        # A synthesizer may fade into exact silence within a frame or two.
        return self._level_of_last(1) > _ABRUPT_END + 3 if self._is_padded else self._level_of_last(3) > _ABRUPT_END

    def _level_of_last(self, frames: int) -> Decibels:
        return float(self._levels[-frames:].max()) - self.level

    def why_not_to_listen(self, letters: int, language: Language) -> str | None:
        """Whisper makes words up for silence and noise, so such a clip is never given to it."""
        is_flat = self.level - self.noise < _LEAST_ABOVE_NOISE
        if self.level < (_TOO_QUIET if is_flat else _SILENT) or len(self._speaking) * _FRAME < _SHORTEST_SPEECH:
            return "silence: there is no speech in the clip"
        if is_flat:
            return f"noise: the loudest parts are only {self.level - self.noise:.0f} dB above the background"
        return self._length_fault(letters, language) if self.speech_seconds > _LONG_CLIP else None

    def faults(self, letters: int, language: Language) -> list[str]:
        samples = self._sound.samples
        limit = 0.99 * min(max(float(samples.max()), -float(samples.min())), 1)
        at_the_limit = sum(np.count_nonzero(np.abs(block) >= limit) for block in _blocks(samples))
        clipped = at_the_limit / (self.speech_seconds * self._sound.rate)
        pause = float(np.diff(self._speaking).max()) * _FRAME
        faults = [
            clipped > _MOST_CLIPPED and f"clipping: {clipped:.0%} of the samples are at the limit",
            self.level < _TOO_QUIET and f"too quiet: speech is at {self.level:.0f} dBFS",
            self.level > _TOO_LOUD and f"too loud: speech is at {self.level:.0f} dBFS",
            pause > _LONGEST_PAUSE and f"silence: nothing is said for {pause:.0f} s in the middle",
            self._length_fault(letters, language),
            self.stops_abruptly and "cut-off ending: the clip stops in the middle of a sound",
        ]
        return [fault for fault in faults if fault]

    def _length_fault(self, letters: int, language: Language) -> str | None:
        slowest, fastest = _LETTERS_A_SECOND[language]
        if self.speech_seconds >= letters / fastest - 0.2 and len(self._speaking) * _FRAME <= letters / slowest + 1:
            return None
        unit = "syllables" if language == "ko" else "letters"
        return f"implausible length: {self.speech_seconds:.1f} s of speech for {letters} {unit}"

    def without_long_silence(self) -> Sound:
        """Over a silent start or end Whisper adds a sign-off of its own."""
        start, end = self._speaking[0] * _FRAME - _SILENCE_KEPT, (self._speaking[-1] + 1) * _FRAME + _SILENCE_KEPT
        return self._sound.between(max(float(start), 0), float(end))


def _blocks(samples: Samples, size: int = 2**20) -> Iterator[Samples]:
    """NumPy's working copies of a whole long clip would take gigabytes."""
    return (samples[start : start + size] for start in range(0, len(samples), size))


def _padding(samples: Samples) -> int:
    """How many samples of digital silence follow the last sound. 0 if there is no sound."""
    passed = 0
    for block in _blocks(samples[::-1]):
        if (sounding := np.abs(block) > 10 ** (_DIGITAL_SILENCE / 20)).any():
            return passed + int(sounding.argmax())
        passed += len(block)
    return 0
