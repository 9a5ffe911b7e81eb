"""Loading a transformers model for inference."""

import os
from functools import partial
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from kspeech.errors import BadInput
from kspeech.records import Device
from kspeech.runtime.local.weights import Weights

# Huge pages spare a batch on the CPU a third of its time. torch reads this when it makes its first tensor.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")


def load_model(model_class: Any, weights: Weights, device: Device, **loading: Any) -> Any:
    """In bf16 on CUDA, spread over the visible GPUs if one is too small; in float32 on the CPU."""
    if device == "cuda" and not torch.cuda.is_available():
        raise BadInput("The profile asks for CUDA, but torch finds no GPU. Use --profile cpu.")
    place = (
        {"dtype": torch.bfloat16, "device_map": _device_map(weights)} if device == "cuda" else {"dtype": torch.float32}
    )
    # Its report of the tensors that go unused, such as a speech decoder's, runs to pages.
    transformers.logging.set_verbosity_error()
    # By default it would download kernels for the GPU from the hub, and run them.
    settings = {"trust_remote_code": False, "use_kernels": False, **place, **loading}
    try:
        model, report = model_class.from_pretrained(weights.folder, output_loading_info=True, **settings)
    except (OSError, ValueError, SafetensorError) as error:
        raise BadInput(f"{weights.name} cannot be loaded: {error}") from error
    # transformers fills what is missing with random numbers, and the model then answers anyway.
    if missing := sorted(report["missing_keys"]):
        raise BadInput(f"{weights.name} lacks {len(missing)} tensors of {type(model).__name__}, such as {missing[0]}.")
    if device == "cpu" and torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available():
        for module in model.modules():
            if type(module) is torch.nn.Linear and module.weight.dtype == torch.float32:
                module.forward = partial(_through_onednn, module)
    return model.eval()


def _through_onednn(layer: Any, x: Any) -> Any:
    """torch's default, MKL, takes up to three times as long on a few rows, and twice as long on AMD's AVX-512."""
    return torch.nn.functional.linear(x.to_mkldnn() if x.numel() else x, layer.weight, layer.bias).to_dense()


def _device_map(weights: Weights) -> str:
    size = sum(path.stat().st_size for path in weights.folder.glob("model*.safetensors"))
    free, _ = torch.cuda.mem_get_info()
    return "cuda" if size < 0.8 * free else "auto"
