"""Many calls to one model: at once, each failing alone, and given up when none succeeds."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

from kspeech.errors import CallFailed, ModelUnavailable

_FAILURES_FROM_THE_START = 8
_FAILURES_IN_A_ROW = 48


def in_parallel[Job, Result](
    call: Callable[[Job], Result], jobs: Iterable[Job], concurrency: int
) -> Iterator[tuple[Job, Result | CallFailed]]:
    """Each job with its result or failure, as they finish. A job is drawn only when there is room for it.

    Raises ModelUnavailable after the first jobs, or a long stretch of later ones, have all failed.
    """
    waiting: queue.SimpleQueue[tuple[int, Job] | None] = queue.SimpleQueue()
    finished: queue.SimpleQueue[tuple[int, Job, Result | BaseException]] = queue.SimpleQueue()

    def work() -> None:
        for position, job in iter(waiting.get, None):
            try:
                finished.put((position, job, call(job)))
            except BaseException as error:
                finished.put((position, job, error))

    numbered, failed, threads = enumerate(jobs), set[int](), 0
    try:
        for first in islice(numbered, concurrency):
            # Daemon threads, unlike an executor's, let Ctrl-C end a call that hangs.
            threading.Thread(target=work, daemon=True).start()
            threads += 1
            waiting.put(first)
        while threads:
            position, job, outcome = finished.get()
            if isinstance(outcome, BaseException) and not isinstance(outcome, CallFailed):
                raise outcome
            yield job, outcome
            if isinstance(outcome, CallFailed):
                _count_failure(failed, position, outcome)
            waiting.put(upcoming := next(numbered, None))
            threads -= upcoming is None
    finally:
        for _ in range(threads):
            waiting.put(None)


def in_order[Job, Result](
    call: Callable[[Job], Result], jobs: Iterable[Job], threads: int, ahead: int = 0
) -> Iterator[Result]:
    """Like `map`, on other threads, which work at most `ahead` jobs beyond their own number ahead of the caller."""
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(call, jobs, buffersize=threads + (ahead or threads))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _count_failure(failed: set[int], position: int, failure: CallFailed) -> None:
    """Counts by the order of asking, because failures come back sooner than successes."""
    failed.add(position)
    before, after = (next(at for at in count(position, step) if at not in failed) for step in (-1, 1))
    if (length := after - before - 1) >= (_FAILURES_FROM_THE_START if before < 0 else _FAILURES_IN_A_ROW):
        raise ModelUnavailable(f"Stopped after {length} calls in a row failed: {failure}")
