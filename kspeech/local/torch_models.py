"""Loading a transformers model, and making it decode greedily."""

from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from kspeech.errors import BadInput
from kspeech.local.weights import Weights
from kspeech.settings import Device


def load_model(model_class: Any, weights: Weights, device: Device, *, trust_remote_code: bool = False) -> Any:
    """In bf16 on CUDA, spread over the visible GPUs if one is too small; in float32 on the CPU."""
    if device == "cuda" and not torch.cuda.is_available():
        raise BadInput("The profile asks for CUDA, but torch finds no GPU. Use --profile cpu.")
    place = (
        {"dtype": torch.bfloat16, "device_map": _device_map(weights)} if device == "cuda" else {"dtype": torch.float32}
    )
    try:
        model, report = model_class.from_pretrained(
            weights.folder, trust_remote_code=trust_remote_code, output_loading_info=True, **place
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise BadInput(f"{weights.name} cannot be loaded: {error}") from error
    # transformers fills what is missing with random numbers, and the model then answers anyway.
    if missing := sorted(report["missing_keys"]):
        raise BadInput(f"{weights.name} lacks {len(missing)} tensors of {type(model).__name__}, such as {missing[0]}.")
    return model.eval()


def decode_greedily(model: Any, ends: frozenset[int], **overrides: Any) -> None:
    """Replace the checkpoint's own settings, which often sample or penalize repetition."""
    settings = {"do_sample": False, "eos_token_id": sorted(ends), "pad_token_id": min(ends), **overrides}
    model.generation_config = transformers.GenerationConfig(**settings)


def _device_map(weights: Weights) -> str:
    size = sum(path.stat().st_size for path in weights.folder.glob("*.safetensors"))
    free, _ = torch.cuda.mem_get_info()
    return "cuda" if size < 0.8 * free else "auto"
