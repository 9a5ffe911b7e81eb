"""Kokoro's sound graph in torch, up to its vocoder, so that a loss can be followed back to the embeddings."""

from pathlib import Path

import onnx
import torch
from torch import Tensor
from torch.nn import functional

_ONNX_GATES_IN_TORCH_ORDER = [0, 2, 3, 1]


class Decoder:
    def __init__(self, sound_graph: Path) -> None:
        graph = onnx.load(sound_graph).graph
        self._weights = {weight.name: torch.tensor(onnx.numpy_helper.to_array(weight)) for weight in graph.initializer}
        self._nodes = {node.name: node for node in graph.node}
        self.embeddings = self._weights["encoder.text_encoder.embedding.weight"]
        self._lstm = self._text_lstm()

    def __call__(self, embedded: Tensor, frames: Tensor, pitch: Tensor, energy: Tensor, timbre: Tensor) -> Tensor:
        """512 channels at 80 steps a second, from one embedding and one duration for each symbol."""
        text = self._encoded(embedded).repeat_interleave(frames, dim=2)
        curves = [
            self._conv(f"/decoder/decoder/{name}/Conv", curve[None, None], stride=2)
            for name, curve in (("F0_conv", pitch), ("N_conv", energy))
        ]
        shortcut = self._conv("/decoder/decoder/asr_res/asr_res.0/Conv", text)
        x = self._block("encode", torch.cat([text, *curves], dim=1), timbre)
        for number in range(4):
            x = self._block(f"decode.{number}", torch.cat([x, shortcut, *curves], dim=1), timbre, doubles=number == 3)
        return x[0]

    def _of_node(self, name: str) -> list[Tensor]:
        return [self._weights[source] for source in self._nodes[name].input if source in self._weights]

    def _conv(self, name: str, x: Tensor, stride: int = 1) -> Tensor:
        weight, *bias = self._of_node(name)
        return functional.conv1d(x, weight, *bias, stride=stride, padding=weight.shape[-1] // 2)

    def _encoded(self, embedded: Tensor) -> Tensor:
        x = embedded.T[None]
        for layer in range(3):
            x = self._conv(f"/encoder/text_encoder/cnn.{layer}/cnn.{layer}.0/Conv", x)
            scale, shift = (self._weights[f"encoder.text_encoder.cnn.{layer}.1.{part}"] for part in ("gamma", "beta"))
            x = functional.leaky_relu(functional.layer_norm(x.mT, scale.shape, scale, shift).mT, 0.2)
        return self._lstm(x.mT)[0].mT

    def _text_lstm(self) -> torch.nn.LSTM:
        inputs, hidden, biases, *_ = self._of_node("/encoder/text_encoder/lstm/LSTM")
        parts = {"weight_ih": inputs, "weight_hh": hidden, "bias_ih": biases[:, :1024], "bias_hh": biases[:, 1024:]}
        lstm = torch.nn.LSTM(512, 256, batch_first=True, bidirectional=True)
        lstm.load_state_dict(
            {
                f"{name}_l0{suffix}": values[direction].unflatten(0, (4, -1))[_ONNX_GATES_IN_TORCH_ORDER].flatten(0, 1)
                for name, values in parts.items()
                for direction, suffix in enumerate(("", "_reverse"))
            }
        )
        return lstm.requires_grad_(False)

    def _block(self, name: str, x: Tensor, timbre: Tensor, doubles: bool = False) -> Tensor:
        node = f"/decoder/decoder/{name}"
        y, shortcut = self._styled(f"{name}.norm1", x, timbre), self._conv(f"{node}/conv1x1/Conv", x)
        if doubles:
            weight, bias = self._of_node(f"{node}/pool/ConvTranspose")
            y = functional.conv_transpose1d(y, weight, bias, stride=2, padding=1, output_padding=1, groups=len(weight))
            shortcut = shortcut.repeat_interleave(2, dim=2)
        y = self._styled(f"{name}.norm2", self._conv(f"{node}/conv1/Conv", y), timbre)
        return (self._conv(f"{node}/conv2/Conv", y) + shortcut) / 2**0.5

    def _styled(self, name: str, x: Tensor, timbre: Tensor) -> Tensor:
        weight, bias = (self._weights[f"decoder.decoder.{name}.fc.{part}"] for part in ("weight", "bias"))
        scale, shift = functional.linear(timbre, weight, bias).chunk(2)
        return functional.leaky_relu(functional.instance_norm(x, weight=1 + scale, bias=shift), 0.2)
