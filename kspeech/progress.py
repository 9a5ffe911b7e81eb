"""What kspeech tells its user while it works. All of it goes to standard error."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LOG_LINE_SECONDS = 15


@cache
def _console() -> Console:
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def printable(text: str) -> str:
    """Text from a file or a model, unable to steer the terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def say(message: str, style: str | None = None) -> None:
    _console().print(printable(message), style=style)


@contextmanager
def progress(what: str, total: int) -> Iterator[Callable[[], None]]:
    """Show how far the work is and the time left; yields the function to call after each step."""
    if not (total and sys.stderr.isatty()):
        yield _LogLines(what, total)
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
    )
    # Local models finish in batches, so the estimate has to look further back than Rich's 30 s.
    with Progress(*columns, console=_console(), refresh_per_second=2, speed_estimate_period=600) as bar:
        task = bar.add_task(printable(what), total=total)
        yield lambda: bar.advance(task)


def tracked[T](steps: Iterable[T], what: str, total: int) -> Iterator[T]:
    with progress(what, total) as advance:
        for step in steps:
            yield step
            advance()


class _LogLines:
    """Progress as an occasional line, for log files and cluster jobs."""

    def __init__(self, what: str, total: int) -> None:
        self._what, self._total, self._done = what, total, 0
        self._started = self._shown = self._last_step = time.monotonic()

    def __call__(self) -> None:
        now = time.monotonic()
        if now - self._shown >= _LOG_LINE_SECONDS:
            self._shown = now
            say(f"{self._what}: {self._done + 1}/{self._total}{self._time_left(now)}")
        self._done, self._last_step = self._done + 1, now

    def _time_left(self, now: float) -> str:
        """At the pace up to the step before, since this one may be the first of a batch that is all done."""
        if not self._done:
            return ""
        left = (self._last_step - self._started) / self._done * self._total - (now - self._started)
        return f", {timedelta(seconds=round(left))} left" if left > 0 else ""
