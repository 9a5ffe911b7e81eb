"""Batches that are halved and tried again when they run out of memory."""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from kspeech.errors import CallFailed
from kspeech.progress import say


def in_batches[Job, Result](
    call: Callable[[Sequence[Job]], Sequence[Result]], jobs: Iterable[Job], size: int
) -> Iterator[tuple[Job, Result | CallFailed]]:
    """Give the shortest jobs first, so that the size falls only as they outgrow it. One too large alone fails."""
    remaining = iter(jobs)
    while batch := list(islice(remaining, size)):
        results = _unless_out_of_memory(call, batch)
        if results is not None:
            yield from zip(batch, results, strict=True)
        elif len(batch) == 1:
            yield batch[0], CallFailed("The model ran out of memory on this item alone.")
        else:
            size = len(batch) // 2
            say(f"A batch of {len(batch)} ran out of memory. Continuing with batches of {size}.")
            remaining = chain(batch, remaining)


def _unless_out_of_memory[Job, Result](
    call: Callable[[Sequence[Job]], Sequence[Result]], batch: list[Job]
) -> Sequence[Result] | None:
    try:
        return call(batch)
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
    # Only here, once the traceback is gone, can the failed batch's tensors be freed.
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        gc.collect()
        torch.cuda.empty_cache()
    return None


def is_out_of_memory(error: BaseException) -> bool:
    signs = ("out of memory", "can't allocate memory", "_alloc_failed")
    return isinstance(error, MemoryError) or any(sign in str(error).lower() for sign in signs)
