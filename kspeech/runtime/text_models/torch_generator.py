"""Greedy generation through transformers, a batch at a time: for CUDA, and for any architecture on the CPU."""

from collections import deque
from collections.abc import Sequence

import torch
import transformers

from kspeech.errors import CallFailed
from kspeech.records import Device
from kspeech.runtime.local.batches import in_batches
from kspeech.runtime.local.continuous import gathered
from kspeech.runtime.local.torch_models import load_model
from kspeech.runtime.local.weights import Weights
from kspeech.runtime.text_models.prompts import Turn


class TorchGenerator:
    def __init__(self, weights: Weights, device: Device, batch_size: int) -> None:
        self._model = load_model(transformers.AutoModelForCausalLM, weights, device)
        self.context: int = self._model.config.get_text_config().max_position_embeddings
        self._batch_size = batch_size

    def step(self, waiting: deque[Turn]) -> None:
        turns = sorted(gathered(waiting), key=lambda turn: len(turn.prompt))
        try:
            for turn, outcome in in_batches(self._generate, turns, self._batch_size):
                if isinstance(outcome, CallFailed):
                    turn.failure = outcome
        except Exception as error:
            for turn in turns:
                if not turn.done:
                    turn.failure = CallFailed(f"The text model failed: {error}")

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _generate(self, batch: Sequence[Turn]) -> Sequence[Turn]:
        """After running out of memory, a turn continues from its reply so far."""
        turns, device = [turn for turn in batch if not turn.done], self._model.device
        rows = [turn.prompt + turn.reply for turn in turns]
        width = max(map(len, rows), default=0)
        tokens = torch.tensor([[0] * (width - len(row)) + row for row in rows], device=device)
        mask = torch.tensor([[0] * (width - len(row)) + [1] * len(row) for row in rows], device=device)
        memory = None
        while not all(turn.done for turn in turns):
            positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
            output = self._model(
                tokens, attention_mask=mask, position_ids=positions, cache=memory, use_cache=True, logits_to_keep=1
            )
            memory, tokens = output.cache, _choose(turns, output.logits[:, -1])
            mask = torch.nn.functional.pad(mask, (0, 1), value=1)
        return batch


def _choose(turns: Sequence[Turn], logits: torch.Tensor) -> torch.Tensor:
    for turn, row in zip(turns, logits, strict=True):
        if turn.matcher is not None and not turn.done:
            row.masked_fill_(~torch.from_numpy(turn.allowed(len(row))).to(row.device), -torch.inf)
    chosen = logits.argmax(dim=1)
    for turn, token in zip(turns, chosen.tolist(), strict=True):
        if not turn.done:
            turn.add(token)
    return chosen[:, None]
