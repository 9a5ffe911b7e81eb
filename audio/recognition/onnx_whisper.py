"""Whisper on the CPU, in int8, with an encoder whose work grows with the clip instead of filling 30 seconds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kspeech.audio.recognition.decoding import Vocabulary, require_whisper, token_budget
from kspeech.audio.recognition.speech import Heard, Speech
from kspeech.audio.sound import Samples
from kspeech.local.sessions import open_session
from kspeech.local.weights import Weights
from kspeech.settings import Device

_FFT, _HOP = 400, 160
_SAMPLES_A_POSITION = 2 * _HOP
_POSITIONS = 1500
_MARGIN = 16
"""Positions of padding that are kept one for one after the clip."""
_STRIDE = 24
"""Beyond the margin, one position of padding stands for about this many."""
_UNSURE = -0.7

Tensors = dict[str, NDArray[np.generic]]


class OnnxWhisper:
    def __init__(self, weights: Weights, device: Device) -> None:
        require_whisper(weights)
        folder = weights.converted("int8-1", lambda target: _convert(weights, target))
        self._encoder, self._decoder = open_session(folder / "encoder.onnx"), open_session(folder / "decoder.onnx")
        self._filters = np.load(folder / "mel_filters.npy")
        self._vocabulary = Vocabulary(folder)
        self._heard_names = [output.name for output in self._encoder.get_outputs()]
        self._nothing_said = {
            given.name: np.zeros([0 if size == "said" else size for size in given.shape], np.float32)
            for given in self._decoder.get_inputs()
            if given.name.startswith("said")
        }

    def listen(self, windows: Sequence[Speech]) -> list[Heard]:
        return [self._hear(window) for window in windows]

    def _hear(self, window: Speech) -> Heard:
        heard = self._decode(window, self._encode(window.sound.samples, _STRIDE))
        if heard.looped:
            return self._decode(window, self._encode(window.sound.samples, 1))
        return heard

    def _encode(self, samples: Samples, stride: int) -> Tensors:
        """Whisper expects 30 seconds, and loops when the padding is simply left off.

        So a sample of the padding stays, each position weighted in attention by the number that it stands for.
        """
        whole = min(len(samples) // _SAMPLES_A_POSITION + _MARGIN, _POSITIONS)
        edges = np.linspace(whole, _POSITIONS, -((whole - _POSITIONS) // stride) + 1).round().astype(np.int64)
        positions = np.concatenate([np.arange(whole), (edges[:-1] + edges[1:]) // 2])
        bias = np.concatenate([np.zeros(whole), np.log(np.diff(edges))]).astype(np.float32)
        features = log_mel(samples, min(whole + 2, _POSITIONS) * _SAMPLES_A_POSITION, self._filters)
        feed = {"features": features[None], "rows": np.minimum(positions, whole), "positions": positions, "bias": bias}
        return {"bias": bias, **dict(zip(self._heard_names, self._encoder.run(None, feed), strict=True))}

    def _decode(self, window: Speech, encoded: Tensors) -> Heard:
        vocabulary, state = self._vocabulary, encoded | self._nothing_said
        opening = [self._step(state, token, at) for at, token in enumerate(vocabulary.opening(window.language))]
        no_speech = float(np.exp(_log_softmax(opening[0])[vocabulary.no_speech]))
        logits = opening[-1]
        logits[vocabulary.never_first] = -np.inf
        tokens, log_probabilities = [], []
        for position in range(len(opening), len(opening) + token_budget(window.sound.seconds)):
            logits[vocabulary.never] = -np.inf
            chances = _log_softmax(logits[: vocabulary.end + 1])
            tokens.append(int(chances.argmax()))
            log_probabilities.append(float(chances.max()))
            if tokens[-1] == vocabulary.end:
                break
            logits = self._step(state, tokens[-1], position)
        return vocabulary.heard(tokens, log_probabilities, no_speech)

    def _step(self, state: Tensors, token: int, position: int) -> NDArray[np.float32]:
        feed = state | {"token": np.array([token], np.int64), "position": np.array([position], np.int64)}
        logits, *said = self._decoder.run(["logits", *(f"next_{name}" for name in self._nothing_said)], feed)
        state.update(zip(self._nothing_said, said, strict=True))
        return np.asarray(logits[0])


def log_mel(samples: Samples, length: int, filters: NDArray[np.float32]) -> NDArray[np.float32]:
    """Whisper's features of the samples padded to `length`, as (band, frame)."""
    padded = np.pad(np.pad(samples, (0, length - len(samples))), _FFT // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FFT)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FFT + 1)[:-1].astype(np.float32))) ** 2
    # `@` would leave BLAS threads spinning on the cores that the encoder is about to need.
    levels = np.log10(np.maximum(np.einsum("fb,tf->bt", filters, power), 1e-10))
    return np.ascontiguousarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)


def _log_softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    shifted = logits - logits.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()))


def _convert(weights: Weights, target: Path) -> None:
    from kspeech.audio.recognition.onnx_graphs import write_whisper

    write_whisper(weights, target)
