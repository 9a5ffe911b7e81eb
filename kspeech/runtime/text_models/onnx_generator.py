"""Greedy generation on the CPU. A turn joins the batch as soon as there is room, and leaves it when it is done."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kspeech.errors import CallFailed
from kspeech.records import Device
from kspeech.runtime.local.sessions import StoppedAtExit, open_session
from kspeech.runtime.local.weights import Weights
from kspeech.runtime.text_models.onnx_graph import Layout, write_text_model
from kspeech.runtime.text_models.prefixes import Prefixes
from kspeech.runtime.text_models.prompts import Turn

_BATCH_BYTES = 4 * 2**30
_PREFIX_BYTES = 3 * 2**29
_TOKENS_READ_AT_ONCE = 256
_CAPACITY_STEP = 256


class OnnxGenerator:
    def __init__(self, weights: Weights, device: Device, batch_size: int) -> None:
        layout = Layout(weights)
        folder = weights.converted("int8-v1", lambda target: write_text_model(weights, target))
        self._session, self._runs = open_session(folder / "model.onnx"), StoppedAtExit()
        self.context, self._batch_size = layout.context, batch_size
        self._names = [f"{kind}{index}" for index in range(layout.layers) for kind in ("keys", "values")]
        # (keys or values of a layer, place in the batch, head, position, channel)
        self._memory = np.zeros((len(self._names), 0, layout.key_heads, 0, layout.head_width), np.float32)
        token_bytes = len(self._names) * layout.key_heads * layout.head_width * self._memory.itemsize
        self._batch_tokens = _BATCH_BYTES // token_bytes
        self._prefixes = Prefixes(_PREFIX_BYTES // token_bytes)
        self._running: list[Turn] = []

    def step(self, waiting: deque[Turn]) -> None:
        try:
            if waiting and self._has_room_for(waiting[0]):
                self._running.append(waiting.popleft())
                self._read_prompt(len(self._running) - 1)
            else:
                self._next_tokens()
        except Exception as error:
            for turn in self._running:
                turn.failure = CallFailed(f"The text model failed: {error}")
        self._drop_finished()

    def _has_room_for(self, turn: Turn) -> bool:
        batch = [*self._running, turn]
        longest = max(len(turn.prompt) + turn.max_tokens for turn in batch)
        return len(batch) == 1 or len(batch) <= min(self._batch_size, self._batch_tokens // longest)

    def _read_prompt(self, place: int) -> None:
        turn = self._running[place]
        self._reserve()
        # A lone token takes a kernel that rounds differently, and a reply must not depend on what was remembered.
        known = self._prefixes.restore(turn.prompt[:-2], self._memory[:, place])
        unread = turn.prompt[known:]
        for tokens in np.array_split(unread, math.ceil(len(unread) / _TOKENS_READ_AT_ONCE)):
            known += len(tokens)
            logits = self._forward(place, [tokens.tolist()], [known])
        self._prefixes.remember(turn.prompt, self._memory[:, place])
        _choose(turn, logits[0])

    def _next_tokens(self) -> None:
        self._reserve()
        logits = self._forward(0, [turn.reply[-1:] for turn in self._running], list(map(_length, self._running)))
        for turn, row in zip(self._running, logits, strict=True):
            _choose(turn, row)

    def _forward(self, first_place: int, tokens: list[list[int]], lengths: Sequence[int]) -> NDArray[np.float32]:
        binding = self._session.io_binding()
        feed = {
            "tokens": np.array(tokens, np.int64),
            "last_positions": np.array(lengths, np.int32) - 1,
            "longest": np.array(max(lengths), np.int32),
        }
        for name, values in feed.items():
            binding.bind_cpu_input(name, values)
        binding.bind_output("logits")
        for name, memory in zip(self._names, self._memory[:, first_place : first_place + len(tokens)], strict=True):
            binding.bind_input(name, "cpu", 0, np.float32, memory.shape, memory.ctypes.data)
            binding.bind_output(f"next_{name}", "cpu", 0, np.float32, memory.shape, memory.ctypes.data)
        self._runs.run(self._session, binding)
        return np.array(binding.get_outputs()[0].numpy())

    def _reserve(self) -> None:
        """Make the memory large enough for every running turn's next step."""
        old, needed = self._memory, max(map(_length, self._running))
        if len(self._running) <= old.shape[1] and needed <= old.shape[3]:
            return
        capacity = (needed // _CAPACITY_STEP + 1) * _CAPACITY_STEP
        places = max(len(self._running), min(self._batch_size, self._batch_tokens // capacity))
        self._memory = np.zeros((old.shape[0], places, old.shape[2], capacity, old.shape[4]), np.float32)
        kept = np.s_[:, : min(len(self._running), old.shape[1]), :, : min(capacity, old.shape[3])]
        self._memory[kept] = old[kept]

    def _drop_finished(self) -> None:
        """The last turn takes a finished one's place, so that the batch stays one block of memory."""
        for place in reversed(range(len(self._running))):
            if self._running[place].done:
                last = self._running.pop()
                if place < len(self._running):
                    self._running[place], used = last, _length(last)
                    self._memory[:, place, :, :used] = self._memory[:, len(self._running), :, :used]


def _length(turn: Turn) -> int:
    return len(turn.prompt) + len(turn.reply)


def _choose(turn: Turn, logits: NDArray[np.float32]) -> None:
    if turn.matcher is not None:
        logits = np.where(turn.allowed(len(logits)), logits, -np.inf)
    turn.add(int(logits.argmax()))
