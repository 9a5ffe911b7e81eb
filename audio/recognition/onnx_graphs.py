"""Whisper's encoder and decoder as int8 ONNX graphs."""

import shutil
from pathlib import Path

import numpy as np
from transformers.audio_utils import mel_filter_bank

from kspeech.runtime.local.checkpoint import Checkpoint, Floats
from kspeech.runtime.local.graph import Graph, Int8Rows, Value
from kspeech.runtime.local.weights import Weights


def write_whisper(weights: Weights, target: Path) -> None:
    config, tensors = weights.config, Checkpoint(weights.folder)
    for part, write in (("encoder", _Writer.encoder), ("decoder", _Writer.decoder)):
        with Graph(target / f"{part}.onnx") as graph:
            write(_Writer(graph, tensors, config))
    filters = mel_filter_bank(201, config["num_mel_bins"], 0, 8000, 16_000, norm="slaney", mel_scale="slaney")
    np.save(target / "mel_filters.npy", filters.astype(np.float32))
    for name in ("tokenizer.json", "generation_config.json"):
        shutil.copyfile(weights.folder / name, target / name)


class _Writer:
    """Rows are positions. Keys are (head, channel, position); queries and values are (head, position, channel)."""

    def __init__(self, graph: Graph, tensors: Checkpoint, config: dict[str, int]) -> None:
        self._graph, self._op, self._tensors, self._config = graph, graph.op, tensors, config
        self._width, self._heads = config["d_model"], config["encoder_attention_heads"]
        self._head_width = self._width // self._heads

    def encoder(self) -> None:
        """Row i is the convolutions' row `rows[i]`, put at `positions[i]`; `bias[i]` adds to the attention on it."""
        graph, op = self._graph, self._op
        x = graph.input("features", np.float32, [1, self._config["num_mel_bins"], "frames"])
        rows, positions = (graph.input(name, np.int64, ["heard"]) for name in ("rows", "positions"))
        bias = graph.input("bias", np.float32, ["heard"])
        for stride in (1, 2):
            kernel = self._weight_and_bias(f"model.encoder.conv{stride}")
            x = op("Gelu", op("Conv", x, *kernel, pads=[1, 1], strides=[stride]))
        x = op("Gather", op("Transpose", op("Squeeze", x, [0])), rows)
        x = op("Add", x, op("Gather", self._tensors.floats("model.encoder.embed_positions.weight"), positions))
        for index in range(self._config["encoder_layers"]):
            layer = f"model.encoder.layers.{index}"
            normed = self._normed(x, f"{layer}.self_attn_layer_norm")
            keys, values = self._keys_and_values(normed, f"{layer}.self_attn")
            self._give("inner", index, keys, values)
            x = op("Add", x, self._attention(normed, keys, values, bias, f"{layer}.self_attn"))
            x = op("Add", x, self._feed_forward(x, layer))
        heard = self._normed(x, "model.encoder.layer_norm")
        for index in range(self._config["decoder_layers"]):
            self._give("heard", index, *self._keys_and_values(heard, f"model.decoder.layers.{index}.encoder_attn"))

    def decoder(self) -> None:
        """One token in; the logits of the next, and each layer's keys and values so far, out."""
        graph, op, embeddings = self._graph, self._op, self._tensors["model.decoder.embed_tokens.weight"]
        token, position = (graph.input(name, np.int64, [1]) for name in ("token", "position"))
        bias = graph.input("bias", np.float32, ["heard"])
        x = op("Gather", self._tensors.floats("model.decoder.embed_positions.weight"), position)
        x = op("Add", x, graph.embedding(embeddings, token))
        for index in range(self._config["decoder_layers"]):
            layer = f"model.decoder.layers.{index}"
            normed = self._normed(x, f"{layer}.self_attn_layer_norm")
            key, value = self._keys_and_values(normed, f"{layer}.self_attn")
            keys, values = self._given("said", index)
            keys, values = op("Concat", keys, key, axis=2), op("Concat", values, value, axis=1)
            self._give("next_said", index, keys, values)
            x = op("Add", x, self._attention(normed, keys, values, None, f"{layer}.self_attn"))
            normed = self._normed(x, f"{layer}.encoder_attn_layer_norm")
            x = op("Add", x, self._attention(normed, *self._given("heard", index), bias, f"{layer}.encoder_attn"))
            x = op("Add", x, self._feed_forward(x, layer))
        graph.output("logits", graph.linear(self._normed(x, "model.decoder.layer_norm"), embeddings))

    def _given(self, kind: str, index: int) -> tuple[Value, Value]:
        return (
            self._graph.input(f"{kind}_keys{index}", np.float32, [self._heads, self._head_width, kind]),
            self._graph.input(f"{kind}_values{index}", np.float32, [self._heads, kind, self._head_width]),
        )

    def _give(self, kind: str, index: int, keys: Value, values: Value) -> None:
        self._graph.output(f"{kind}_keys{index}", keys)
        self._graph.output(f"{kind}_values{index}", values)

    def _attention(self, normed: Int8Rows, keys: Value, values: Value, bias: Value | None, name: str) -> Value:
        op = self._op
        weight, query_bias = (part * self._head_width**-0.5 for part in self._weight_and_bias(f"{name}.q_proj"))
        scores = op("MatMul", self._by_head(self._graph.linear(normed, weight, query_bias), [1, 0, 2]), keys)
        mixed = op("MatMul", op("Softmax", op("Add", scores, bias) if bias else scores), values)
        joined = op("Reshape", op("Transpose", mixed, perm=[1, 0, 2]), [-1, self._width])
        return self._graph.linear(joined, *self._weight_and_bias(f"{name}.out_proj"))

    def _keys_and_values(self, normed: Int8Rows, name: str) -> tuple[Value, Value]:
        keys = self._graph.linear(normed, self._tensors[f"{name}.k_proj.weight"])
        values = self._graph.linear(normed, *self._weight_and_bias(f"{name}.v_proj"))
        return self._by_head(keys, [1, 2, 0]), self._by_head(values, [1, 0, 2])

    def _feed_forward(self, x: Value, layer: str) -> Value:
        wide = self._graph.linear(self._normed(x, f"{layer}.final_layer_norm"), *self._weight_and_bias(f"{layer}.fc1"))
        return self._graph.linear(self._op("Gelu", wide), *self._weight_and_bias(f"{layer}.fc2"))

    def _by_head(self, x: Value, order: list[int]) -> Value:
        return self._op("Transpose", self._op("Reshape", x, [-1, self._heads, self._head_width]), perm=order)

    def _normed(self, x: Value, name: str) -> Int8Rows:
        return self._graph.int8_rows(self._op("LayerNormalization", x, *self._weight_and_bias(name)), self._width)

    def _weight_and_bias(self, name: str) -> tuple[Floats, Floats]:
        return self._tensors.floats(f"{name}.weight"), self._tensors.floats(f"{name}.bias")
