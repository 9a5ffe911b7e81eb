"""Loading a transformers model for inference."""

from functools import partial
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from kspeech.errors import BadInput
from kspeech.local.weights import Weights
from kspeech.settings import Device

_BLOCK, _LARGE = 128, 2**18


def load_model(model_class: Any, weights: Weights, device: Device, **loading: Any) -> Any:
    """In bf16 on CUDA, spread over the visible GPUs if one is too small; in float32 on the CPU."""
    if device == "cuda" and not torch.cuda.is_available():
        raise BadInput("The profile asks for CUDA, but torch finds no GPU. Use --profile cpu.")
    place = (
        {"dtype": torch.bfloat16, "device_map": _device_map(weights)} if device == "cuda" else {"dtype": torch.float32}
    )
    # Its report of the tensors that go unused, such as a speech decoder's, runs to pages.
    transformers.logging.set_verbosity_error()
    try:
        model, report = model_class.from_pretrained(
            weights.folder, output_loading_info=True, **{"trust_remote_code": False, **place, **loading}
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise BadInput(f"{weights.name} cannot be loaded: {error}") from error
    # transformers fills what is missing with random numbers, and the model then answers anyway.
    if missing := sorted(report["missing_keys"]):
        raise BadInput(f"{weights.name} lacks {len(missing)} tensors of {type(model).__name__}, such as {missing[0]}.")
    if device == "cpu":
        for module in model.modules():
            if type(module) is torch.nn.Linear and module.weight.numel() >= _LARGE and not module.out_features % _BLOCK:
                module.forward = partial(_in_blocks, module)
    return model.eval()


def _in_blocks(layer: Any, x: Any) -> Any:
    """For a few rows, as in a batch's next tokens, MKL is up to three times as fast on blocks of a weight."""
    rows = x.numel() // layer.in_features
    if not 1 < rows <= _BLOCK:
        return torch.nn.functional.linear(x, layer.weight, layer.bias)
    blocks = layer.weight.reshape(-1, _BLOCK, layer.in_features)
    products = torch.bmm(x.reshape(rows, -1).expand(len(blocks), -1, -1), blocks.mT)
    y = products.transpose(0, 1).reshape(*x.shape[:-1], -1)
    return y if layer.bias is None else y + layer.bias


def _device_map(weights: Weights) -> str:
    size = sum(path.stat().st_size for path in weights.folder.glob("*.safetensors"))
    free, _ = torch.cuda.mem_get_info()
    return "cuda" if size < 0.8 * free else "auto"
