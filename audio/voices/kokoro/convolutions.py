"""The vocoder's long convolutions as products of spectra: the same sound from about a third of the arithmetic."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import helper, numpy_helper

_FRAME = 32
_SHORTEST_KERNEL = 7
_FEWEST_CHANNELS = 64


def with_fast_convolutions(nodes: Iterable[Any], weights: dict[str, Any]) -> Iterator[Any]:
    """The nodes, with each convolution that gains from it replaced. `weights` are the initializers by name."""
    for node in nodes:
        settings = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
        if node.op_type == "Conv" and len(node.input) == 3 and _gains(weights.get(node.input[1]), settings):
            kernel, bias = (numpy_helper.to_array(weights[name]) for name in node.input[1:])
            yield from _by_frames(node, kernel, bias, settings["dilations"][0])
        else:
            yield node


def _gains(kernel: Any, settings: dict[str, Any]) -> bool:
    if kernel is None or len(kernel.dims) != 3 or (settings["strides"], settings["group"]) != ([1], 1):
        return False
    outputs, inputs, taps = kernel.dims
    keeps_length = settings["pads"] == [settings["dilations"][0] * (taps - 1) / 2] * 2
    return bool(keeps_length and _SHORTEST_KERNEL <= taps <= _FRAME // 2 and min(inputs, outputs) >= _FEWEST_CHANNELS)


def _by_frames(convolution: Any, kernel: NDArray[Any], bias: NDArray[Any], dilation: int) -> list[Any]:
    """Overlap-save. A dilated convolution is a plain one on each of the interleaved sequences."""
    nodes: list[Any] = []

    def op(kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [
            each if isinstance(each, str) else op("Constant", value=numpy_helper.from_array(np.asarray(each)))
            for each in inputs
        ]
        nodes.append(helper.make_node(kind, names, [name := f"{convolution.name}/{len(nodes)}"], **attributes))
        return name

    outputs, inputs, taps = kernel.shape
    hop, x = _FRAME - taps + 1, convolution.input[0]
    analysis, spectra, synthesis = _transforms(kernel)
    length, before, block = op("Shape", x, start=2), dilation * (taps - 1) // 2, [hop * dilation]
    after = op("Add", op("Mod", op("Neg", length), block), [hop * dilation - before])
    x = op("Pad", x, op("Concat", [before], after, axis=0), "", [2])
    if dilation > 1:
        x = op("Transpose", op("Reshape", x, [inputs, -1, dilation]), perm=[0, 2, 1])
    x = op("Reshape", x, [inputs * dilation, -1, hop])
    overlaps = op("Slice", x, [1, 0], [2**62, taps - 1], [1, 2])
    frames = op("Reshape", op("Concat", op("Slice", x, [0], [-1], [1]), overlaps, axis=2), [-1, _FRAME])
    x = op("Reshape", op("Gemm", analysis, frames, transB=1), [len(analysis), inputs, -1])
    x = op("Reshape", op("MatMul", spectra, x), [len(analysis), -1])
    x = op("Gemm", x, synthesis, transA=1)
    if dilation > 1:
        x = op("Transpose", op("Reshape", x, [outputs, dilation, -1]), perm=[0, 2, 1])
    x = op("Slice", op("Reshape", x, [1, outputs, -1]), [0], length, [2])
    op("Add", x, bias[:, None])
    nodes[-1].output[0] = convolution.output[0]
    return nodes


def _transforms(kernel: NDArray[Any]) -> list[NDArray[np.float32]]:
    """Into real factors, the kernel's own factors, and back. A complex product takes three real ones, by Gauss."""
    hop, inner = _FRAME - kernel.shape[2] + 1, slice(1, -1)
    signal = np.fft.rfft(np.eye(_FRAME)).T
    filters = np.moveaxis(np.fft.rfft(kernel.astype(np.float64), _FRAME).conj(), 2, 0)
    from_real, from_imaginary = (np.fft.irfft(np.eye(len(signal)) * unit)[:, :hop] for unit in (1, 1j))
    factors = (
        (signal.real + signal.imag, signal.real[inner], signal.imag[inner]),
        (filters.real, (filters.imag - filters.real)[inner], (filters.real + filters.imag)[inner]),
        (from_real + from_imaginary, from_imaginary[inner], -from_real[inner]),
    )
    return [np.concatenate(parts).astype(np.float32) for parts in factors]
