"""Corpus recordings as an item's audio: trimmed, joined, and all at one rate and level."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from kspeech.audio.sound import SPEECH_RATE, BrokenAudio, Samples, Seconds, Sound
from kspeech.bench import LeftOut
from kspeech.builder.corpora import Utterance
from kspeech.records import Language

LEVEL_DB = -28.0
"""RMS of every file, low enough for the peaks of speech."""
LONGEST_CLIP: Seconds = 120.0

_FRAME = SPEECH_RATE // 50
_MARGIN_FRAMES = 10
_PAUSE = round(0.3 * SPEECH_RATE)
_SPEECH_BELOW_PEAK_DB = (33.0, 25.0)
_OVER_NOISE = 8
_SILENT_DB = -65.0
_FADE = np.linspace(0, 1, SPEECH_RATE // 200, dtype=np.float32)
_HIGHEST_PEAK = 0.99
_CLIPS_KEPT = 32


class Clips:
    """Decodes an utterance when it is first considered, and lists those that cannot be used."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._speech = lru_cache(_CLIPS_KEPT)(_speech_of)
        self._lengths: dict[str, int] = {}
        self.broken: dict[str, LeftOut] = {}

    def usable(self, utterance: Utterance) -> bool:
        if utterance.id not in self._lengths and utterance.id not in self.broken:
            try:
                self._lengths[utterance.id] = len(self._speech(utterance))
            except BrokenAudio as error:
                # Without the file's path, which would tie the manifest to one machine.
                reason = str(error).removeprefix(f"{utterance.audio}: ").rstrip(".")
                entry = LeftOut(id=utterance.id, stage="audio", reason=reason, language=self._language)
                self.broken[utterance.id] = entry
        return utterance.id in self._lengths

    def length(self, utterances: Sequence[Utterance]) -> int:
        """Samples that these usable utterances need when joined."""
        return sum(self._lengths[each.id] for each in utterances) + _PAUSE * (len(utterances) - 1)

    def seconds(self, utterances: Sequence[Utterance]) -> Seconds:
        """Of the speech in these usable utterances."""
        return sum(self._lengths[each.id] for each in utterances) / SPEECH_RATE

    def joined(self, utterances: Sequence[Utterance], length: int | None = None) -> Sound:
        """One after another. What is left of `length` samples is shared among the pauses and the two ends."""
        needed = self.length(utterances)
        samples = np.zeros(length or needed, np.float32)
        position = spare = (len(samples) - needed) // (len(utterances) + 1)
        for piece in map(self._speech, utterances):
            samples[position : position + len(piece)] = piece
            position += len(piece) + _PAUSE + spare
        rms = np.sqrt(np.einsum("i,i->", samples, samples) / len(samples))
        samples *= min(10 ** (LEVEL_DB / 20) / rms, _HIGHEST_PEAK / np.abs(samples).max())
        return Sound(samples, SPEECH_RATE)


def _speech_of(utterance: Utterance) -> Samples:
    """Without the silence at either end, faded in and out, and at an RMS of 1 while it speaks."""
    sound = utterance.sound(SPEECH_RATE, LONGEST_CLIP)
    if sound.seconds > LONGEST_CLIP:
        raise BrokenAudio(f"the audio cannot be used: it is longer than {LONGEST_CLIP:.0f} s.")
    frames = sound.samples[: len(sound.samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    if len(frames) < _MARGIN_FRAMES:
        raise BrokenAudio("the audio cannot be used: it is too short to hold a word.")
    power = frames.var(axis=1)
    # The fifth loudest frame stands for the speech, so that a click does not.
    loud = np.partition(power, -5)[-5]
    if loud < 10 ** (_SILENT_DB / 10):
        raise BrokenAudio("the audio cannot be used: it is silent.")
    # Speech stands out from the recording's own noise, but is never taken to be nearly as loud as its peak.
    least, most = (loud / 10 ** (below / 10) for below in _SPEECH_BELOW_PEAK_DB)
    active = np.flatnonzero(power > min(max(_OVER_NOISE * np.partition(power, 4)[4], least), most))
    kept = sound.samples[max(active[0] - _MARGIN_FRAMES, 0) * _FRAME : (active[-1] + 1 + _MARGIN_FRAMES) * _FRAME]
    speech: Samples = (kept - kept.mean()) / np.sqrt(power[active].mean())
    speech[: len(_FADE)] *= _FADE
    speech[-len(_FADE) :] *= _FADE[::-1]
    return speech
