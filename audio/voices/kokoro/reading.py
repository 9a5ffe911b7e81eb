"""Everything that the sound graph needs to say one piece of text."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kspeech.audio.attributes.measure import USUAL_RATES, seconds_without_pauses, syllables_in
from kspeech.audio.voices.interface import Delivery
from kspeech.audio.voices.kokoro.english import english_symbols
from kspeech.audio.voices.kokoro.graphs import EMBEDDING_SIZE, FRAMES_PER_SECOND, SAMPLE_RATE, Floats, Graphs, Prosody
from kspeech.audio.voices.kokoro.korean import Phones, korean_phones
from kspeech.audio.voices.kokoro.tuning import Tuning
from kspeech.audio.voices.pieces import PUNCTUATION
from kspeech.records import Language

_LOWEST_VOICED_HZ = 60
_MARGIN_FRAMES = 6
_SPEECH_BELOW_PEAK = 9.0
_SMOOTHING = np.hanning(13) / np.hanning(13).sum()
_SOUND_LEADS_BY = 4
"""The model makes each sound this many half frames before its symbol's turn."""
_SYLLABLES_OF_A_WORD = 4
_GATE_SHUT = 0.003
_WIDEST_CORRECTION = 1.3
_PAUSE_SECONDS, _FADE_SECONDS = 0.25, 0.01
_PAUSE_LEADS_BY = 3
"""Frames before the next sentence's first symbol."""


@dataclass(frozen=True)
class Reading:
    phones: Phones
    style: Floats
    offsets: Floats
    prosody: Prosody

    def samples(self, graphs: Graphs) -> Floats:
        samples = graphs.sound(self.phones.symbols, self.style, self.offsets, self.prosody)
        if 0 < len(self.phones.tones) <= _SYLLABLES_OF_A_WORD:
            samples *= self._word_gate(len(samples))
        return self._with_pauses(samples) if self.phones.tones else samples

    def _with_pauses(self, samples: Floats) -> Floats:
        """The model runs short Korean sentences together, so silence is put between them."""
        starts = (np.cumsum([0, *self.prosody.frames]) - _PAUSE_LEADS_BY) * SAMPLE_RATE // FRAMES_PER_SECOND
        cuts = [int(starts[mark.end()]) for mark in re.finditer("[.?!] ", self.phones.symbols)]
        for cut in cuts:
            samples = samples * np.minimum(np.abs(np.arange(len(samples)) - cut) / (_FADE_SECONDS * SAMPLE_RATE), 1)
        places = np.repeat(np.array(cuts, np.intp), round(_PAUSE_SECONDS * SAMPLE_RATE))
        return np.asarray(np.insert(samples, places, 0), np.float32)

    def _word_gate(self, length: int) -> Floats:
        """Around a lone Korean word the model adds sounds: a hiss after it, and a vowel before an opening `s`."""
        starts = np.cumsum([0, *self.prosody.frames])
        first, last = starts[1], starts[len(self.phones.symbols.rstrip(f"${PUNCTUATION}")) - 1]
        frames = np.arange(length) * FRAMES_PER_SECOND / SAMPLE_RATE
        opening = _GATE_SHUT if self.phones.symbols[1] in "sɕ" else 1
        gains = np.interp(frames, [first - 1.5, first - 0.5, last + 2.5, last + 4], np.log([opening, 1, 1, _GATE_SHUT]))
        return np.asarray(np.exp(gains), np.float32)


def phones_of(text: str, language: Language, tuning: Tuning) -> Phones:
    if language == "ko":
        return korean_phones(text, tuning.settings.phonemes, tuning.settings.intonation)
    symbols = f"${english_symbols(text)}$"
    return Phones(symbols, [""] * len(symbols))


def plan_reading(
    text: str, phones: Phones, language: Language, delivery: Delivery, tuning: Tuning, graphs: Graphs
) -> Reading:
    style = tuning.style(delivery.voice.name, language, len(phones.symbols) - 2)
    pace = tuning.paces[f"{delivery.voice.name}/{language}"] * (delivery.rate or 1) * delivery.speed
    speeds = pace * np.exp([-tuning.stretches.get(slot, 0.0) for slot in phones.slots], dtype=np.float32)
    prosody = graphs.prosody(phones.symbols, style, speeds)
    if delivery.rate:
        # A sentence's own rate depends on its words, so it is timed and set right.
        correction = delivery.rate * delivery.speed / planned_rate(text, language, prosody)
        correction = max(1 / _WIDEST_CORRECTION, min(correction, _WIDEST_CORRECTION))
        prosody = graphs.prosody(phones.symbols, style, speeds * correction)
    own_share = tuning.settings.intonation.own_share
    pitch = _contour(prosody, phones.tones, own_share, delivery.pitch or delivery.voice.pitch)
    offsets = np.array([tuning.offsets.get(slot, np.zeros(EMBEDDING_SIZE)) for slot in phones.slots], np.float32)
    return Reading(phones, style, offsets, _cropped(replace(prosody, pitch=pitch)))


def planned_rate(text: str, language: Language, prosody: Prosody) -> float:
    """The relative rate that the sound will have."""
    seconds = seconds_without_pauses(_audible(prosody), 1 / (2 * FRAMES_PER_SECOND))
    return syllables_in(text, language) / seconds / USUAL_RATES[language] if seconds else 1.0


def _audible(prosody: Prosody) -> NDArray[np.bool_]:
    return np.asarray(prosody.energy > prosody.energy.max() - _SPEECH_BELOW_PEAK)


def _contour(prosody: Prosody, tones: dict[int, float], own_share: float, median: float | None) -> Floats:
    """The model's pitch, led through `tones` and moved to `median`. Its small movements and its gaps stay."""
    steps = np.arange(len(prosody.pitch))
    voiced = prosody.pitch > _LOWEST_VOICED_HZ
    if not voiced.any():
        return prosody.pitch
    pitch = prosody.pitch
    if tones:
        own = _smoothed(12 * np.log2(np.interp(steps, steps[voiced], pitch[voiced]) / np.median(pitch[voiced])))
        middles = 2 * np.cumsum(prosody.frames) - prosody.frames - _SOUND_LEADS_BY
        ruled = _smoothed(np.interp(steps, middles[list(tones)], list(tones.values())))
        pitch = pitch * 2 ** (np.clip(ruled - (1 - own_share) * own, -9, 9) / 12)
    return (pitch * (median / np.median(pitch[voiced]) if median else 1)).astype(np.float32)


def _smoothed(values: np.ndarray) -> np.ndarray:
    return np.convolve(np.pad(values, len(_SMOOTHING) // 2, "edge"), _SMOOTHING, "valid")


def _cropped(prosody: Prosody) -> Prosody:
    """The model leaves half a second of silence at each end, which costs as much to make as speech."""
    audible = np.flatnonzero(_audible(prosody)) // 2
    start, end = max(audible[0] - _MARGIN_FRAMES, 0), audible[-1] + _MARGIN_FRAMES + 2
    frames = np.diff(np.clip(np.cumsum([0, *prosody.frames]), start, end))
    return Prosody(frames, prosody.pitch[2 * start : 2 * end], prosody.energy[2 * start : 2 * end])
