"""Pitch and speaking rate of a recording."""

import re

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from kspeech.audio.sound import SPEECH_RATE, Samples, Seconds, Sound
from kspeech.errors import needs_extra
from kspeech.records import Language
from kspeech.text.korean.hangul import is_syllable

USUAL_RATES: dict[Language, float] = {"ko": 6.0, "en": 4.4}
"""Syllables a second without pauses: the medians of Common Voice readers."""

_HOP, _FRAME = 160, 800
_LONGEST_GAP = 0.2
_SPEECH_BELOW_PEAK_DB = 30
_PITCH_RANGE_HZ = (60, 500)
_LEAST_PERIODICITY = 0.7
_LEAST_VOICED_FRAMES = 5
_SILENT_E = re.compile(r"(?:[^aeiouyl]|[aeiouyl]l)e(?:ly|ment|ful|less)?$|[^aeiouytd]ed$|[^aeiouyscgxzhl]es$")
_TWO_VOWELS = re.compile(r"[^tscg]i[ao]|[^qg]ua|eo(?!p)|[aeiouy]ing|iet|[^aeiou]n't")


def syllables_in(spoken: str, language: Language) -> int:
    """Of a spoken form, and at least one. English syllables are estimated from the spelling."""
    hangul = sum(map(is_syllable, spoken)) if language == "ko" else 0
    return max(hangul + sum(map(_english_syllables, re.findall(r"[a-z][a-z']*", spoken.lower()))), 1)


def _english_syllables(word: str) -> int:
    return max(len(re.findall("[aeiouy]+", word)) + len(_TWO_VOWELS.findall(word)) - bool(_SILENT_E.search(word)), 1)


def seconds_without_pauses(is_speech: NDArray[np.bool_], step: Seconds) -> Seconds:
    """The time spent speaking, from a verdict for each `step`. Short gaps, as in a stop consonant, count."""
    gaps = np.diff(np.flatnonzero(is_speech)) * step
    return float(gaps[gaps <= _LONGEST_GAP].sum())


def relative_rate(sound: Sound, spoken: str, language: Language) -> float | None:
    """1.0 is the usual rate of the language. None when there is no speech."""
    seconds = seconds_without_pauses(_is_speech(_frames(sound)), _HOP / SPEECH_RATE)
    return round(syllables_in(spoken, language) / seconds / USUAL_RATES[language], 2) if seconds else None


def median_pitch(sound: Sound) -> float | None:
    """In Hz, by YIN over the frames that are loud and periodic. None when there is no voice."""
    with needs_extra("cpu", "Measuring pitch"):
        import librosa

    frames = _frames(sound)
    frames = frames[_is_speech(frames)][::2]
    if len(frames) < _LEAST_VOICED_FRAMES:
        return None
    lowest, highest = _PITCH_RANGE_HZ
    pitches = librosa.yin(frames, fmin=lowest, fmax=highest, sr=SPEECH_RATE, frame_length=_FRAME, center=False)[:, 0]
    voiced = [pitch for frame, pitch in zip(frames, pitches, strict=True) if _is_periodic(frame, pitch)]
    return round(float(np.median(voiced)), 1) if len(voiced) >= _LEAST_VOICED_FRAMES else None


def speech_level(sound: Sound) -> float:
    """Root mean square of the frames that hold speech."""
    frames = _frames(sound)
    power = _power(frames)[_is_speech(frames)]
    return float(np.sqrt(power.mean())) if len(power) else 0.0


def _frames(sound: Sound) -> Samples:
    return sliding_window_view(np.pad(sound.at_rate(SPEECH_RATE).samples, _FRAME // 2), _FRAME)[::_HOP]


def _power(frames: Samples) -> Samples:
    power: Samples = np.einsum("ij,ij->i", frames, frames) / _FRAME
    return power


def _is_speech(frames: Samples) -> NDArray[np.bool_]:
    power = _power(frames)
    quiet, loud = np.percentile(power, [5, 98])
    # In a noisy room the floor decides, unless the clip has no pause in which to hear the floor.
    speech: NDArray[np.bool_] = power > np.clip(4 * quiet, loud / 10 ** (_SPEECH_BELOW_PEAK_DB / 10), loud / 30)
    return speech


def _is_periodic(frame: Samples, pitch: float) -> bool:
    period = round(SPEECH_RATE / pitch)
    early, late = frame[:-period], frame[period:]
    return bool(early @ late > _LEAST_PERIODICITY * np.sqrt((early @ early) * (late @ late)))
