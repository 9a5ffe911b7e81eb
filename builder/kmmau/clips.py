"""Corpus recordings as an item's audio: trimmed, joined, and all at one rate and level."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass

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
_SAMPLES_KEPT = 300 * SPEECH_RATE


@dataclass(frozen=True, slots=True)
class Speech:
    """A recording without the silence at either end."""

    samples: Samples
    rms: np.float32
    """Of the speech itself, without its pauses."""

    def __len__(self) -> int:
        return len(self.samples)

    def level_into(self, target: Samples) -> None:
        """At an RMS of 1, and faded in and out."""
        np.subtract(self.samples, self.samples.mean(), out=target)
        target /= self.rms
        target[: len(_FADE)] *= _FADE
        target[-len(_FADE) :] *= _FADE[::-1]


class Clips:
    """Decodes an utterance when it is first considered, and lists those that cannot be used."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._recent: OrderedDict[str, Speech] = OrderedDict()
        self._samples_kept = 0
        self._lengths: dict[str, int] = {}
        self.broken: dict[str, LeftOut] = {}

    def usable(self, utterance: Utterance) -> bool:
        if utterance.id not in self._lengths and utterance.id not in self.broken:
            try:
                self._lengths[utterance.id] = len(self._speech(utterance))
            except BrokenAudio as error:
                # Without the file's path, which would tie the manifest to one machine.
                reason = str(error).removeprefix(f"{utterance.audio}: ").rstrip(".")
                self.broken[utterance.id] = LeftOut(
                    id=utterance.id, stage="audio", reason=reason, language=self._language
                )
        return utterance.id in self._lengths

    def length(self, utterances: Sequence[Utterance]) -> int:
        """Samples that these usable utterances need when joined."""
        return sum(self._lengths[each.id] for each in utterances) + _PAUSE * (len(utterances) - 1)

    def seconds(self, utterances: Sequence[Utterance]) -> Seconds:
        """Of the speech in these usable utterances."""
        return sum(self._lengths[each.id] for each in utterances) / SPEECH_RATE

    def pieces(self, utterances: Sequence[Utterance]) -> list[Speech]:
        """Of these usable utterances, for `joined`."""
        return list(map(self._speech, utterances))

    def _speech(self, utterance: Utterance) -> Speech:
        if utterance.id not in self._recent:
            self._recent[utterance.id] = speech = _speech_of(utterance.sound(SPEECH_RATE, LONGEST_CLIP))
            self._samples_kept += len(speech)
            while self._samples_kept > _SAMPLES_KEPT:
                self._samples_kept -= len(self._recent.popitem(last=False)[1])
        self._recent.move_to_end(utterance.id)
        return self._recent[utterance.id]


def joined(pieces: Sequence[Speech], length: int | None = None) -> Sound:
    """One after another. What is left of `length` samples is shared among the pauses and the two ends."""
    needed = sum(map(len, pieces)) + _PAUSE * (len(pieces) - 1)
    samples = np.zeros(length or needed, np.float32)
    position = spare = (len(samples) - needed) // (len(pieces) + 1)
    for piece in pieces:
        piece.level_into(samples[position : position + len(piece)])
        position += len(piece) + _PAUSE + spare
    rms = np.sqrt(np.einsum("i,i->", samples, samples) / len(samples))
    samples *= min(10 ** (LEVEL_DB / 20) / rms, _HIGHEST_PEAK / max(samples.max(), -samples.min()))
    return Sound(samples, SPEECH_RATE)


def _speech_of(sound: Sound) -> Speech:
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
    return Speech(kept, np.sqrt(power[active].mean()))
