"""The hub's ONNX graph, cut in two so that timing and pitch can be changed before the sound is made."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kspeech.errors import BadInput, needs_extra
from kspeech.files.tables import read_json
from kspeech.runtime.local.sessions import open_session
from kspeech.runtime.local.weights import Weights

type Floats = NDArray[np.float32]

SAMPLE_RATE = 24_000
FRAMES_PER_SECOND = 40
MAX_SYMBOLS = 510
EMBEDDING_SIZE = 512

MODEL_FILES = ("onnx/model.onnx", "tokenizer.json")

_ALIGNMENT, _PITCH, _ENERGY = "/encoder/Cast_4_output_0", "/encoder/Reshape_output_0", "/encoder/Reshape_1_output_0"
_EMBEDDED = "/encoder/text_encoder/embedding/Gather_output_0"


@dataclass(frozen=True)
class Prosody:
    frames: NDArray[np.int64]
    """How long each symbol lasts."""
    pitch: Floats
    """In Hz, two values a frame; near zero where there is no voice."""
    energy: Floats


class Graphs:
    """Each call uses one thread, so that the bytes do not depend on the number of cores. Clips run side by side."""

    def __init__(self, weights: Weights) -> None:
        self.folder = weights.converted("cut2", lambda target: _cut(weights.folder, target))
        with needs_extra("cpu", "The embedded voice"):
            self._prosody = open_session(self.folder / "prosody.onnx", threads=1)
            self._sound = open_session(self.folder / "sound.onnx", threads=1)
        self._vocabulary: dict[str, int] = read_json(self.folder / "tokenizer.json")["model"]["vocab"]
        self.symbols = "".join(self._vocabulary)

    def ids(self, symbols: str) -> NDArray[np.int64]:
        return np.array([[self._vocabulary[symbol] for symbol in symbols]])

    def prosody(self, symbols: str, style: Floats, speeds: ArrayLike) -> Prosody:
        inputs = {"input_ids": self.ids(symbols), "style": style[None], "speed": np.asarray(speeds, np.float32)}
        alignment, pitch, energy = self._prosody.run(None, inputs)
        return Prosody(alignment.sum(axis=-1).astype(np.int64).ravel(), pitch[0], energy[0])

    def sound(self, symbols: str, style: Floats, offsets: Floats, prosody: Prosody) -> Floats:
        """`offsets` moves the embedding of each symbol, and so how it is pronounced."""
        inputs = {
            "input_ids": self.ids(symbols),
            "style": style[None],
            "offsets": offsets,
            _ALIGNMENT: np.repeat(np.eye(len(symbols), dtype=np.float32), prosody.frames, axis=1),
            _PITCH: prosody.pitch[None],
            _ENERGY: prosody.energy[None],
        }
        samples: Floats = self._sound.run(None, inputs)[0].ravel()
        return samples


def _cut(source: Path, target: Path) -> None:
    with needs_extra("cpu", "The embedded voice"):
        import onnx

        from kspeech.audio.voices.kokoro.convolutions import with_fast_convolutions

    whole, tokenizer = (source / name for name in MODEL_FILES)
    shutil.copyfile(tokenizer, target / tokenizer.name)
    model = onnx.load(whole)
    makers = {name: node for node in model.graph.node for name in node.output}
    if not {_ALIGNMENT, _PITCH, _ENERGY, _EMBEDDED} <= makers.keys():
        raise BadInput("this is not the graph of onnx-community/Kokoro-82M-v1.0-ONNX.", whole)
    makers[_EMBEDDED].output[0] = "embedded"
    shifted = onnx.helper.make_node("Add", ["embedded", "offsets"], [_EMBEDDED])
    nodes = [part for node in model.graph.node for part in ([node, shifted] if "embedded" in node.output else [node])]
    nodes = list(with_fast_convolutions(nodes, {weight.name: weight for weight in model.graph.initializer}))
    between = [_ALIGNMENT, _PITCH, _ENERGY]
    for name, inputs, outputs in (
        ("prosody.onnx", ["input_ids", "style", "speed"], between),
        ("sound.onnx", ["input_ids", "style", "offsets", *between], ["waveform"]),
    ):
        onnx.save(_part(model, nodes, inputs, outputs), target / name)


def _part(model: Any, nodes: list[Any], inputs: list[str], outputs: list[str]) -> Any:
    """The nodes that lead from `inputs` to `outputs`, as a model."""
    from onnx import TensorProto, helper

    needed, kept = set(outputs), []
    for node in reversed(nodes):
        if needed.intersection(node.output).difference(inputs):
            needed.update(node.input)
            kept.append(node)

    def declared(names: list[str]) -> list[Any]:
        kinds = (TensorProto.INT64 if name == "input_ids" else TensorProto.FLOAT for name in names)
        return [helper.make_tensor_value_info(name, kind, None) for name, kind in zip(names, kinds, strict=True)]

    weights = [weight for weight in model.graph.initializer if weight.name in needed]
    graph = helper.make_graph(kept[::-1], "kokoro", declared(inputs), declared(outputs), weights)
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
