"""The failures that kspeech reports to its user, as opposed to its own faults."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class KspeechError(Exception):
    """A failure whose message is written for the user."""

    exit_status = 1


class BadInput(KspeechError):
    """A file, option or installation that the user has to correct."""

    exit_status = 2

    def __init__(self, problem: str, path: Path | str | None = None, line: int | None = None) -> None:
        place = f"{path}, line {line}" if line else path
        super().__init__(f"{place}: {problem}" if place else problem)


class CallFailed(KspeechError):
    """One call to a model failed. Other calls may still succeed."""


class ModelUnavailable(KspeechError):
    """No call to this model can succeed, so the work stops."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> BadInput:
    names = sorted(known)
    close = difflib.get_close_matches(name.lower(), names, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return BadInput(f"There is no {kind} named {name!r}.{hint} Known: {', '.join(names)}.")


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the imports of an optional part, so that a missing package names its cure."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BadInput(
            f"{purpose} needs the '{extra}' extra ({error.name} is not installed). "
            f'In a clone of kspeech, run: pip install ".[{extra}]"'
        ) from error
