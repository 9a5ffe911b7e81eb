"""A sound with the rhythm of speech, and a recognizer that hears what it is told to."""

import numpy as np

from kspeech.audio.recognition import Heard
from kspeech.audio.sound import SPEECH_RATE, Sound
from kspeech.error_rates import words_of


def speech_like(text, language="ko"):
    """Six swells a second over a faint hiss, as long as the text takes to say."""
    letters = sum(map(len, words_of(text, language)))
    swells = max(letters if language == "ko" else letters // 2, 2)
    time = np.arange(swells * SPEECH_RATE // 6) / SPEECH_RATE
    samples = np.pad(0.3 * np.sin(6 * np.pi * time) ** 2 * np.sin(2 * np.pi * 211 * time), SPEECH_RATE // 4)
    return Sound((samples + np.random.default_rng(0).normal(0, 3e-4, len(samples))).astype(np.float32), SPEECH_RATE)


class ToldRecognizer:
    name = identity = "told"

    def __init__(self, *transcripts, batch=1):
        self._transcripts, self._batch = iter(transcripts), batch
        self.clips = []

    def transcribe(self, clips):
        waiting = []
        for clip in clips:
            self.clips.append(clip)
            told = next(self._transcripts)
            waiting.append(told if isinstance(told, Heard) else Heard(told))
            if len(waiting) == self._batch:
                yield from waiting
                waiting = []
        yield from waiting
