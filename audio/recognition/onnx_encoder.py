"""Whisper's encoder, at a cost that follows the clip's length instead of filling 30 seconds.

Whisper loops or invents text when the padding is simply left off, because it uses certain padded positions as
attention sinks. Most padded positions are near copies of one another, though. So a few of them stay as stand-ins,
each weighted in attention by the number of positions that it stands for.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kspeech.audio.sound import Samples
from kspeech.runtime.local.sessions import open_session

type Tensors = dict[str, NDArray[Any]]

_FFT, _HOP = 400, 160
_SAMPLES_A_POSITION = 2 * _HOP
_POSITIONS = 1500
_MARGIN = 12
"""Positions of padding that are kept one for one after the clip."""
_STAND_INS = 120
"""For the whole window. A clip needs only those after its end."""
_USUAL_PADDING_LEVEL = -0.6


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "encoder.onnx")
        self._filters = np.load(folder / "mel_filters.npy")
        with np.load(folder / "stand_ins.npz") as saved:
            self._stand_ins, self._distances = saved["positions"], saved["distances"]

    def encode(self, samples: Samples, *, full_window: bool = False) -> Tensors:
        """What the decoder attends to."""
        kept = _POSITIONS if full_window else min(len(samples) // _SAMPLES_A_POSITION + _MARGIN, _POSITIONS)
        positions, counts = np.arange(kept), np.ones(kept)
        if kept < _POSITIONS:
            usable = self._stand_ins >= kept
            nearest = self._distances[kept:, usable].argmin(axis=1)
            used, stood_for = np.unique(self._stand_ins[usable][nearest], return_counts=True)
            positions, counts = np.append(positions, used), np.append(counts, stood_for)
        bias = np.log(counts).astype(np.float32)
        features = log_mel(samples, min(kept + 2, _POSITIONS) * _SAMPLES_A_POSITION, self._filters)
        feed = {"features": features[None], "rows": np.minimum(positions, kept), "positions": positions, "bias": bias}
        return {"bias": bias, **_run(self._session, "heard", feed)}


def log_mel(samples: Samples, length: int, filters: NDArray[np.float32]) -> NDArray[np.float32]:
    """Whisper's features of the samples padded to `length`, as (band, frame)."""
    padded = np.pad(np.pad(samples, (0, length - len(samples))), _FFT // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FFT)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FFT + 1)[:-1].astype(np.float32))) ** 2
    # `@` would leave BLAS threads spinning on the cores that the encoder is about to need.
    levels = np.log10(np.maximum(np.einsum("fb,tf->bt", filters, power), 1e-10))
    return np.ascontiguousarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)


def choose_stand_ins(folder: Path, bands: int) -> None:
    """Save the positions that best represent all others in a silent window: greedy k-medoids on keys and values."""
    distances = _distances_in_silence(folder, bands)
    chosen = [_POSITIONS - 1]
    nearest = distances[chosen[0]]
    while len(chosen) < _STAND_INS:
        chosen.append(int(np.minimum(distances, nearest).sum(axis=1).argmin()))
        nearest = np.minimum(nearest, distances[chosen[-1]])
    np.savez(folder / "stand_ins.npz", positions=np.array(chosen, np.int64), distances=distances[:, chosen])


def _distances_in_silence(folder: Path, bands: int) -> NDArray[np.float32]:
    everywhere = np.arange(_POSITIONS)
    features = np.full((1, bands, 2 * _POSITIONS), _USUAL_PADDING_LEVEL, np.float32)
    bias = np.zeros(_POSITIONS, np.float32)
    feed: Tensors = {"features": features, "rows": everywhere, "positions": everywhere, "bias": bias}
    similarity = np.zeros((_POSITIONS, _POSITIONS), np.float32)
    for name, tensor in _run(open_session(folder / "encoder.onnx"), "inner", feed).items():
        rows = np.moveaxis(tensor, 2 if "keys" in name else 1, 0).reshape(_POSITIONS, -1)
        centred = rows - rows.mean(axis=0)
        similarity += centred @ centred.T / np.square(centred).sum()
    return np.asarray(similarity.diagonal()[:, None] + similarity.diagonal() - 2 * similarity)


def _run(session: Any, kind: str, feed: Tensors) -> Tensors:
    names = [output.name for output in session.get_outputs() if output.name.startswith(kind)]
    return dict(zip(names, session.run(names, feed), strict=True))
