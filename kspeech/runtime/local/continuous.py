"""Calls from many threads that share one model's forward passes."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Protocol

_GATHERING_SECONDS = 0.05
"""Callers that were answered together ask again together."""


class Finishable(Protocol):
    @property
    def done(self) -> bool: ...


class ContinuousBatcher[T: Finishable]:
    """The callers take the steps themselves, so no thread is left running when they have gone."""

    def __init__(self, step: Callable[[deque[T]], None]) -> None:
        """`step` takes turns from those that wait, as it has room, and advances some."""
        self._step, self._waiting = step, deque[T]()
        self._changed = threading.Condition()
        self._stepping = False

    def finish(self, turn: T) -> None:
        self._waiting.append(turn)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: not self._stepping or turn.done)
                if turn.done:
                    return
                self._stepping = True
            try:
                self._step(self._waiting)
            finally:
                with self._changed:
                    self._stepping = False
                    self._changed.notify_all()


def gathered[T: Finishable](waiting: deque[T]) -> list[T]:
    """Every turn that waits, or comes within a moment."""
    time.sleep(_GATHERING_SECONDS)
    return [waiting.popleft() for _ in range(len(waiting))]
