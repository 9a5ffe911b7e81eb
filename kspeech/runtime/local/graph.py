"""ONNX graphs written straight from safetensors, with every large product in int8."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, reduce
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from kspeech.runtime.local.checkpoint import Floats

type Value = str
"""The name of a tensor in a graph."""

_BLOCK = 64
_CHANNELS_AT_ONCE = 64
"""Keeps the quantizer's passes inside the processor's cache."""
_LARGEST_INLINE_BYTES = 1024
_PAGE_BYTES = 4096


class Int8Rows(NamedTuple):
    values: Value
    scales: Value


class Graph:
    """Writes `path`, and its large tensors to a file beside it, as a `with` block builds it."""

    def __init__(self, path: Path) -> None:
        self._path, self._data_path = path, path.with_suffix(".data")
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def __enter__(self) -> Self:
        self._data = self._data_path.open("wb")
        return self

    def __exit__(self, *failure: object) -> None:
        self._data.close()
        graph = helper.make_graph(self._nodes, self._path.stem, self._inputs, self._outputs, self._constants)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=10), self._path)

    def input(self, name: str, dtype: type, shape: Sequence[int | str]) -> Value:
        self._inputs.append(
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)
        )
        return name

    def output(self, name: str, value: Value) -> None:
        if name != value:
            self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))

    def op(self, kind: str, *inputs: Any, also: Sequence[Value] = (), **attributes: Any) -> Value:
        """Add a node and return its first output; `also` names the others. `kind` may be `domain.Name`."""
        domain, _, name = kind.rpartition(".")
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        result = f"{name}{len(self._nodes)}"
        self._nodes.append(helper.make_node(name, names, [result, *also], domain=domain, **attributes))
        return result

    def constant(self, values: Any) -> Value:
        array, name = np.asarray(values, order="C"), f"constant{len(self._constants)}"
        if array.nbytes <= _LARGEST_INLINE_BYTES:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        offset = self._data.seek(-self._data.tell() % _PAGE_BYTES, 1)
        self._data.write(array.tobytes())
        tensor = onnx.TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
        tensor.data_location = onnx.TensorProto.EXTERNAL
        for key, value in {"location": self._data_path.name, "offset": offset, "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return name

    def embedding(self, table: NDArray[Any], ids: Value) -> Value:
        return self.op("Cast", self.op("Gather", table.astype(np.float16), ids), to=onnx.TensorProto.FLOAT)

    def int8_rows(self, rows: Value, width: int) -> Int8Rows:
        """Each row gets a scale of its own, so that no row's result depends on the rows beside it."""
        rotation = _rotation(width)
        blocks = self.op("MatMul", self.op("Reshape", rows, [-1, len(rotation)]), rotation)
        mixed = self.op("Reshape", blocks, [-1, width])
        top, bottom = self.op("ReduceMax", mixed, [1]), self.op("ReduceMin", mixed, [1])
        scales = self.op("Div", self.op("Max", top, self.op("Neg", bottom), np.float32(1e-20)), np.float32(127))
        flat = self.op("Reshape", scales, [-1])
        middle = self.op("Expand", np.uint8(128), self.op("Shape", flat))
        return Int8Rows(self.op("QuantizeLinear", mixed, flat, middle, axis=0), scales)

    def linear(self, rows: Int8Rows | Value, weight: NDArray[Any], bias: Floats | None = None) -> Value:
        """`rows @ weight.T + bias`."""
        if not isinstance(rows, Int8Rows):
            rows = self.int8_rows(rows, weight.shape[1])
        integers, scales = int8_weight(weight)
        product = self.op(
            "com.microsoft.MatMulIntegerToFloat", rows.values, integers, np.float32(1), scales, np.uint8(128)
        )
        scaled = self.op("Mul", product, rows.scales)
        return scaled if bias is None else self.op("Add", scaled, bias)


def int8_weight(weight: NDArray[Any]) -> tuple[NDArray[np.int8], Floats]:
    """A weight rotated like the rows that it multiplies, as (inputs, outputs), and a scale for each output."""
    parts = [weight[start : start + _CHANNELS_AT_ONCE] for start in range(0, len(weight), _CHANNELS_AT_ONCE)]
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        integers, scales = zip(*pool.map(_int8_channels, parts), strict=True)
    return np.concatenate(integers, axis=1), np.concatenate(scales)


def _int8_channels(weight: NDArray[Any]) -> tuple[NDArray[np.int8], Floats]:
    outputs, inputs = weight.shape
    rotation = _rotation(inputs)
    blocks = weight.astype(np.float32).reshape(outputs, -1, len(rotation)).transpose(1, 2, 0)
    mixed = (np.ascontiguousarray(rotation.T) @ blocks).reshape(inputs, outputs)
    # Without VNNI, x86 adds neighbouring products in 16 bits: two neighbours may sum to 128 at most.
    first, second = mixed[::2], mixed[1::2]
    largest = np.maximum(np.abs(first + second), np.maximum(np.abs(first), np.abs(second))).max(axis=0)
    scales = np.maximum(largest, 1e-20) / 127
    mixed /= scales
    return np.rint(mixed, out=mixed).astype(np.int8), scales


@cache
def _rotation(width: int) -> Floats:
    """A Hadamard matrix spreads a transformer's few huge channels over a block, where int8 can hold them."""
    size = math.gcd(width, _BLOCK)
    hadamard = reduce(np.kron, [np.array([[1, 1], [1, -1]])] * int(math.log2(size)))
    # Mixed signs keep a block's mean from piling up in one channel.
    signs = np.random.RandomState(0).choice([-1, 1], (size, 1))
    return np.asarray(signs * hadamard / math.sqrt(size), np.float32)
