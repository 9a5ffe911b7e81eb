"""A Llama, Granite or Qwen2 text model as an int8 ONNX graph."""

from pathlib import Path
from typing import Any

import numpy as np

from kspeech.errors import BadInput
from kspeech.runtime.local.checkpoint import Checkpoint
from kspeech.runtime.local.graph import Graph, Int8Rows, Value
from kspeech.runtime.local.weights import Weights

_ARCHITECTURES = ("llama", "granite", "qwen2")
_LONGEST_CONTEXT = 16_384
"""Two cores need several minutes to read this much."""


class Layout:
    def __init__(self, weights: Weights) -> None:
        config = weights.config
        rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
        if (
            config.get("model_type") not in _ARCHITECTURES
            or rope.get("rope_type", rope.get("type", "default")) != "default"
            or config.get("hidden_act") != "silu"
            or config.get("use_sliding_window")
            or config.get("quantization_config")
        ):
            raise BadInput(
                f"The 'onnx' engine cannot run {weights.name!r}: it takes unquantized {', '.join(_ARCHITECTURES)} "
                "models without RoPE scaling or a sliding window. Use `engine: transformers` in the profile."
            )
        self.config: dict[str, Any] = config
        self.layers: int = config["num_hidden_layers"]
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.key_heads: int = config.get("num_key_value_heads") or self.heads
        self.head_width: int = config.get("head_dim") or self.width // self.heads
        self.context: int = min(config["max_position_embeddings"], _LONGEST_CONTEXT)
        self.rope_base: float = rope.get("rope_theta") or config.get("rope_theta", 10_000)


def write_text_model(weights: Weights, target: Path) -> None:
    tensors = Checkpoint(weights.folder)
    with Graph(target / "model.onnx") as graph:
        _Writer(graph, tensors, Layout(weights)).write()


class _Writer:
    def __init__(self, graph: Graph, tensors: Checkpoint, layout: Layout) -> None:
        self._graph, self._op, self._tensors, self._layout = graph, graph.op, tensors, layout
        self._tokens = graph.input("tokens", np.int64, ["batch", "new"])
        self._lengths = graph.input("last_positions", np.int32, ["batch"]), graph.input("longest", np.int32, [])
        self._batch_shape = graph.op("Concat", graph.op("Shape", self._tokens), [-1], axis=0)
        frequencies = layout.rope_base ** -(np.arange(0, layout.head_width, 2) / layout.head_width)
        angles = np.outer(np.arange(layout.context), frequencies)
        self._rope = [graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]
        # Granite scales each layer's output; scaling the stream the other way, once, is the same to RMS norm.
        self._stream = 1 / layout.config.get("residual_multiplier", 1)
        self._epsilon = layout.config["rms_norm_eps"] * self._stream**2

    def write(self) -> None:
        """New tokens in; each sequence's next logits out, up to a positive factor. Keys and values grow in place."""
        op, config, embeddings = self._op, self._layout.config, self._tensors["model.embed_tokens.weight"]
        x = self._graph.embedding(embeddings, op("Reshape", self._tokens, [-1]))
        x = op("Mul", x, np.float32(config.get("embedding_multiplier", 1) * self._stream))
        for index in range(self._layout.layers):
            layer = f"model.layers.{index}"
            x = op("Add", x, self._attention(self._normed(x, f"{layer}.input_layernorm"), f"{layer}.self_attn", index))
            x = op("Add", x, self._feed_forward(self._normed(x, f"{layer}.post_attention_layernorm"), f"{layer}.mlp"))
        last = op("Gather", op("Reshape", x, self._batch_shape), -1, axis=1)
        head = embeddings if config.get("tie_word_embeddings") else self._tensors["lm_head.weight"]
        self._graph.output("logits", self._graph.linear(self._normed(last, "model.norm"), head))

    def _attention(self, normed: Int8Rows, name: str, index: int) -> Value:
        layout, kinds = self._layout, ("keys", "values")
        shape: list[int | str] = ["batch", layout.key_heads, "capacity", layout.head_width]
        past = [self._graph.input(f"{kind}{index}", np.float32, shape) for kind in kinds]
        present = [f"next_{name}" for name in past]
        packed = self._linear(normed, f"{name}.q_proj", f"{name}.k_proj", f"{name}.v_proj")
        mixed = self._op(
            "com.microsoft.GroupQueryAttention",
            *(self._op("Reshape", packed, self._batch_shape), "", "", *past, *self._lengths, *self._rope),
            also=present,
            num_heads=layout.heads,
            kv_num_heads=layout.key_heads,
            scale=float(layout.config.get("attention_multiplier", layout.head_width**-0.5)),
            do_rotary=1,
        )
        for output in present:
            self._graph.output(output, output)
        return self._linear(self._op("Reshape", mixed, [-1, layout.heads * layout.head_width]), f"{name}.o_proj")

    def _feed_forward(self, normed: Int8Rows, name: str) -> Value:
        gate = self._op("com.microsoft.QuickGelu", self._linear(normed, f"{name}.gate_proj"), alpha=1.0)  # SiLU
        return self._linear(self._op("Mul", gate, self._linear(normed, f"{name}.up_proj")), f"{name}.down_proj")

    def _linear(self, rows: Int8Rows | Value, *names: str) -> Value:
        weight = np.concatenate([self._tensors[f"{name}.weight"] for name in names])
        biases = [self._tensors.floats(f"{name}.bias") for name in names if f"{name}.bias" in self._tensors]
        return self._graph.linear(rows, weight, np.concatenate(biases) if biases else None)

    def _normed(self, x: Value, name: str) -> Int8Rows:
        gain = self._tensors.floats(f"{name}.weight")
        return self._graph.int8_rows(
            self._op("SimplifiedLayerNormalization", x, gain, epsilon=self._epsilon), len(gain)
        )
