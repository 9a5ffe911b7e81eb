"""Batches for a model on a GPU: of like lengths, and smaller after they run out of memory."""

import gc
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from kspeech.errors import CallFailed
from kspeech.progress import say

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_batches(
    call: Callable[[Sequence[Job]], Sequence[Result]], jobs: Sequence[Job], size: int, length: Callable[[Job], float]
) -> Iterator[tuple[Job, Result | CallFailed]]:
    """Shortest first, so the size is halved only as the jobs outgrow it. A job that does not fit alone fails."""
    remaining = deque(sorted(jobs, key=length))
    while remaining:
        batch = [remaining.popleft() for _ in range(min(size, len(remaining)))]
        results = _unless_out_of_memory(call, batch)
        if results is not None:
            yield from zip(batch, results, strict=True)
        elif len(batch) == 1:
            yield batch[0], CallFailed("The model ran out of memory on this item alone.")
        else:
            size = len(batch) // 2
            say(f"A batch of {len(batch)} ran out of memory. Continuing with batches of {size}.")
            remaining.extendleft(reversed(batch))


def _unless_out_of_memory(
    call: Callable[[Sequence[Job]], Sequence[Result]], batch: list[Job]
) -> Sequence[Result] | None:
    try:
        return call(batch)
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
    # Only here, once the traceback is gone, can the failed batch's tensors be freed.
    gc.collect()
    if torch := sys.modules.get("torch"):
        torch.cuda.empty_cache()
    return None


def is_out_of_memory(error: BaseException) -> bool:
    signs = ("out of memory", "can't allocate memory", "_alloc_failed")
    return isinstance(error, MemoryError) or any(sign in str(error).lower() for sign in signs)
