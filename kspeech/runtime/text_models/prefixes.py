"""The keys and values of recent prompts, so that a shared opening, such as a rulebook, is read once."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from kspeech.runtime.cache import content_key

_BLOCK_TOKENS = 8

type Memory = NDArray[np.float32]
"""One sequence's keys and values, with positions on the last axis but one."""


class Prefixes:
    def __init__(self, most_tokens: int) -> None:
        self._most_blocks = most_tokens // _BLOCK_TOKENS
        self._blocks: OrderedDict[str, Memory] = OrderedDict()

    def restore(self, tokens: Sequence[int], memory: Memory) -> int:
        """Copy in what is known of these tokens' opening, and return its length."""
        known = 0
        for key, span in _blocks_of(tokens):
            if key not in self._blocks:
                break
            memory[..., span, :], known = self._blocks[key], span.stop
        return known

    def remember(self, tokens: Sequence[int], memory: Memory) -> None:
        # Backwards, so that a prompt's end is forgotten before its opening.
        for key, span in reversed(list(_blocks_of(tokens))[: self._most_blocks]):
            if key not in self._blocks:
                self._blocks[key] = memory[..., span, :].copy()
            self._blocks.move_to_end(key)
        while len(self._blocks) > self._most_blocks:
            self._blocks.popitem(last=False)


def _blocks_of(tokens: Sequence[int]) -> Iterator[tuple[str, slice]]:
    """Each block under a key that covers everything up to its end."""
    key = ""
    for end in range(_BLOCK_TOKENS, len(tokens) + 1, _BLOCK_TOKENS):
        span = slice(end - _BLOCK_TOKENS, end)
        key = content_key(key, tokens[span])
        yield key, span
