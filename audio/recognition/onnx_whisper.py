"""Whisper on the CPU, in int8 through ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from kspeech.audio.recognition.decoding import Vocabulary, token_budget
from kspeech.audio.recognition.onnx_encoder import Encoder, Tensors, choose_stand_ins
from kspeech.audio.recognition.speech import Heard, Speech
from kspeech.records import Device
from kspeech.runtime.local.sessions import open_session
from kspeech.runtime.local.weights import Weights

_UNSURE = -0.5


class OnnxWhisper:
    def __init__(self, weights: Weights, device: Device) -> None:
        folder = weights.converted("int8-v1", lambda target: _convert(weights, target))
        self._encoder, self._decoder = Encoder(folder), open_session(folder / "decoder.onnx")
        self._vocabulary = Vocabulary(folder)
        self._nothing_said = {
            given.name: np.zeros([0 if isinstance(size, str) else size for size in given.shape], np.float32)
            for given in self._decoder.get_inputs()
            if given.name.startswith("said")
        }

    def listen(self, windows: Sequence[Speech]) -> list[Heard]:
        return [self._hear(window) for window in windows]

    def _hear(self, window: Speech) -> Heard:
        heard = self._decode(window, self._encoder.encode(window.sound.samples))
        if heard.looped or heard.confidence < _UNSURE:
            return self._decode(window, self._encoder.encode(window.sound.samples, full_window=True))
        return heard

    def _decode(self, window: Speech, encoded: Tensors) -> Heard:
        vocabulary, state = self._vocabulary, encoded | self._nothing_said
        opening = [self._step(state, token, at) for at, token in enumerate(vocabulary.opening(window.language))]
        no_speech = float(np.exp(log_softmax(opening[0])[vocabulary.no_speech]))
        logits = opening[-1]
        logits[vocabulary.never_first] = -np.inf
        said = []
        for position in range(len(opening), len(opening) + token_budget(window.sound.seconds)):
            logits[vocabulary.never] = -np.inf
            chances = log_softmax(logits[: vocabulary.end + 1])
            token = int(chances.argmax())
            said.append((token, float(chances[token])))
            if token == vocabulary.end:
                break
            logits = self._step(state, token, position)
        return vocabulary.heard(said, no_speech)

    def _step(self, state: Tensors, token: int, position: int) -> NDArray[np.float32]:
        feed = state | {"token": np.array([token], np.int64), "position": np.array([position], np.int64)}
        logits, *said = self._decoder.run(["logits", *(f"next_{name}" for name in self._nothing_said)], feed)
        state.update(zip(self._nothing_said, said, strict=True))
        return np.asarray(logits[0])


def _convert(weights: Weights, target: Path) -> None:
    from kspeech.audio.recognition.onnx_graphs import write_whisper

    write_whisper(weights, target)
    choose_stand_ins(target, weights.config["num_mel_bins"])
