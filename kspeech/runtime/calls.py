"""Many calls to one model: at once, each failing alone, and given up when none succeeds."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from kspeech.errors import CallFailed, ModelUnavailable

_FAILURES_FROM_THE_START = 8
_FAILURES_IN_A_ROW = 48


def in_parallel[Job, Result](
    call: Callable[[Job], Result], jobs: Iterable[Job], concurrency: int
) -> Iterator[tuple[Job, Result | CallFailed]]:
    """Each job with its result or failure, as they finish. Only one job is drawn before a thread is free.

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

    numbered, failures = enumerate(jobs), _FailureStretches()
    threads = running = 0
    try:
        upcoming = next(numbered, None)
        while True:
            while running < concurrency and upcoming:
                waiting.put(upcoming)
                running += 1
                if threads < running:
                    # Daemon threads, unlike an executor's, let Ctrl-C end a call that hangs.
                    threading.Thread(target=work, daemon=True).start()
                    threads += 1
                upcoming = next(numbered, None)
            if not running:
                return
            position, job, outcome = finished.get()
            running -= 1
            if isinstance(outcome, BaseException) and not isinstance(outcome, CallFailed):
                raise outcome
            yield job, outcome
            if isinstance(outcome, CallFailed):
                failures.add(position, outcome)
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


class _FailureStretches:
    """Counts by the order of asking, because failures come back sooner than successes."""

    def __init__(self) -> None:
        self._failed: set[int] = set()

    def add(self, position: int, failure: CallFailed) -> None:
        self._failed.add(position)
        first = last = position
        while first - 1 in self._failed:
            first -= 1
        while last + 1 in self._failed:
            last += 1
        length = last - first + 1
        if length >= (_FAILURES_IN_A_ROW if first else _FAILURES_FROM_THE_START):
            raise ModelUnavailable(f"Stopped after {length} calls in a row failed: {failure}")
