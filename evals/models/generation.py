"""Questions to tensors, and tensors to replies, through transformers."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image

from kspeech.errors import BadInput, CallFailed, ModelUnavailable, unknown_name
from kspeech.evals.models.families import FAMILIES, Family
from kspeech.evals.models.interface import ModelEntry
from kspeech.records import Device
from kspeech.runtime.local.batches import is_out_of_memory
from kspeech.runtime.local.weights import Weights
from kspeech.runtime.text_models import Completion, Request

_PER_TOKEN = ("input_ids", "attention_mask", "token_type_ids", "mm_token_type_ids")
_SHORTEST_SECONDS = 0.1


@dataclass(frozen=True)
class Encoded:
    request: Request
    tensors: dict[str, torch.Tensor]

    @property
    def tokens(self) -> int:
        return int(self.tensors["input_ids"].shape[1])


class LoadedModel:
    def __init__(self, entry: ModelEntry, weights: Weights, device: Device, *, trust_remote_code: bool) -> None:
        self._name, self._device = entry.name, device
        family = FAMILIES.get(weights.config.get("model_type", ""), Family)
        try:
            self._family = family(weights, trust_remote_code=trust_remote_code)
        except (OSError, ValueError, AttributeError) as error:
            raise BadInput(f"{weights.name} has no audio processor that transformers can load: {error}") from error
        self._tokenizer, self._tokenizer_lock = self._family.processor.tokenizer, threading.Lock()
        self._ends = weights.end_tokens(self._tokenizer)
        self._decoding = _decoding(entry, self._ends)
        self._model: Any = None
        self._has_vision = self._watches_audio = self._audio_arrived = False

    def load(self, *, vision: bool) -> None:
        if self._model is not None and (self._has_vision or not vision):
            return
        self._model = None  # Frees the earlier copy first.
        self._model, self._has_vision = self._family.load_model(self._device, vision=vision), vision
        # A checkpoint's own settings often sample, or penalize repetition.
        self._model.generation_config = self._decoding
        torch.manual_seed(0)
        self._context: int = self._model.config.get_text_config().max_position_embeddings
        # Assisted generation checks several positions in one pass.
        if hasattr(self._model, "lm_head") and self._decoding.get_generation_mode() != "assisted_generation":
            self._model.lm_head.register_forward_pre_hook(_last_position)
        for name, module in self._model.named_modules():
            if name.endswith("audio_tower"):
                self._watches_audio = True
                module.register_forward_pre_hook(self._note_audio)

    def encode(self, request: Request) -> Encoded:
        """Each question alone, so that its features cannot depend on its batch."""
        sound = request.sound().at_rate(self._family.rate) if request.sound else None
        longest = self._family.longest_seconds
        if sound and not _SHORTEST_SECONDS <= sound.seconds <= longest:
            limit = f"less than {_SHORTEST_SECONDS}" if sound.seconds < 1 else f"more than {longest:g}"
            raise CallFailed(f"The clip lasts {sound.seconds:.2f} s, and {self._name} cannot hear {limit} s.")
        images = [_read_image(path) for path in request.images]
        try:
            with self._tokenizer_lock:
                encoded = Encoded(request, self._family.encode(request, sound, images))
        except Exception as error:
            raise CallFailed(f"{self._name} cannot take this question: {type(error).__name__}: {error}") from error
        if sound:
            self._require_audio(encoded)
        if encoded.tokens >= self._context:
            raise CallFailed(
                f"A prompt of {encoded.tokens:,} tokens and a reply "
                f"do not fit the {self._context:,} tokens that {self._name} can take."
            )
        return encoded

    def reply(self, batch: Sequence[Encoded]) -> list[Completion | CallFailed]:
        """Out of memory is raised. After any other error the requests are asked singly, so that one fails alone."""
        try:
            return list(self._generate(batch))
        except (RuntimeError, ValueError, IndexError) as error:
            if is_out_of_memory(error):
                raise
            failure = CallFailed(f"{self._name} failed: {type(error).__name__}: {error}")
        return [failure] if len(batch) == 1 else [outcome for job in batch for outcome in self.reply([job])]

    def _generate(self, batch: Sequence[Encoded]) -> list[Completion]:
        started, model, request = time.monotonic(), self._model, batch[0].request
        inputs = transformers.BatchFeature(_joined(batch, min(self._ends))).to(model.device, dtype=model.dtype)
        self._audio_arrived = False
        budget = max(map(self._budget, batch))
        rows = model.generate(**inputs, max_new_tokens=budget)[:, inputs["input_ids"].shape[1] :].tolist()
        if request.sound and self._watches_audio and not self._audio_arrived:
            raise ModelUnavailable(f"{self._name} replied without running its audio encoder, so it heard nothing.")
        seconds = round(time.monotonic() - started, 3)
        return [self._completion(job, row[: self._budget(job)], seconds) for job, row in zip(batch, rows, strict=True)]

    def _budget(self, job: Encoded) -> int:
        """The end of the context cuts a reply as its budget does."""
        return min(job.request.max_tokens, self._context - job.tokens)

    def _completion(self, job: Encoded, row: list[int], seconds: float) -> Completion:
        end = next((at for at, token in enumerate(row) if token in self._ends), None)
        with self._tokenizer_lock:
            text = self._tokenizer.decode(row[:end], skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return Completion(
            text.strip(), "cut" if end is None else "whole", job.tokens, len(row) if end is None else end + 1, seconds
        )

    def _require_audio(self, encoded: Encoded) -> None:
        """A processor that ignores its audio only warns, and the model then answers without listening."""
        marker = getattr(self._family.processor, "audio_token_id", None)
        has_features = any(name.startswith(("input_features", "input_values", "audio")) for name in encoded.tensors)
        if not has_features or (marker is not None and marker not in encoded.tensors["input_ids"]):
            raise ModelUnavailable(f"The processor of {self._name} left the audio out of the prompt.")

    def _note_audio(self, *_: object) -> None:
        self._audio_arrived = True


def _last_position(head: Any, arguments: tuple[torch.Tensor]) -> tuple[torch.Tensor]:
    """Some models compute logits for every position of the prompt, which takes gigabytes. Only the last are used."""
    return (arguments[0][:, -1:],)


def _decoding(entry: ModelEntry, ends: frozenset[int]) -> Any:
    known = {name for name in vars(transformers.GenerationConfig()) if name not in ("max_length", "max_new_tokens")}
    for name in entry.decoding.keys() - known:
        raise unknown_name("`decoding` setting", name, known)
    try:
        greedy = {"do_sample": False, "eos_token_id": sorted(ends), "pad_token_id": min(ends)}
        return transformers.GenerationConfig(**greedy | entry.decoding)
    except (ValueError, TypeError) as error:
        raise BadInput(f"The `decoding` of model '{entry.name}' is not valid: {error}") from error


def _joined(batch: Sequence[Encoded], padding_token: int) -> dict[str, torch.Tensor]:
    """Tokens are padded on the left, where generation needs it; audio features on the right, where masks expect it."""
    joined = {}
    for name in batch[0].tensors:
        tensors = [job.tensors[name] for job in batch]
        largest = [max(sizes) for sizes in zip(*(tensor.shape[1:] for tensor in tensors), strict=True)]
        padded = []
        for tensor in tensors:
            lacking = [wanted - size for wanted, size in zip(largest, tensor.shape[1:], strict=True)]
            sides = [side for count in reversed(lacking) for side in ((count, 0) if name in _PER_TOKEN else (0, count))]
            padded.append(torch.nn.functional.pad(tensor, sides, value=padding_token if name == "input_ids" else 0))
        joined[name] = torch.cat(padded)
    return joined


def _read_image(path: Path) -> Image.Image:
    try:
        with Image.open(path) as image:
            # Transparent areas would turn black, and hide black text.
            return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    except (OSError, Image.DecompressionBombError) as error:
        raise CallFailed(f"{path}: the image cannot be read: {error}") from error
