"""A model that the user wrote: a Python class with a `reply(question)` method."""

import inspect
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any, Literal

from kspeech.cache import file_digest
from kspeech.calls import in_parallel
from kspeech.errors import BadInput, CallFailed, KspeechError, ModelUnavailable, unknown_name
from kspeech.evals.models.interface import Access, Answered, ModelEntry
from kspeech.files import status_of
from kspeech.local.weights import version_of
from kspeech.settings import validated
from kspeech.text_models import Completion, Request
from kspeech.user_code import code_file, described, load_named


def entry_for_class(reference: str) -> ModelEntry:
    named = {"name": _load_class(reference)[0].__name__, "backend": "python", "model": reference}
    return validated(ModelEntry, stated_by_class(reference) | named, reference)


def stated_by_class(reference: str) -> dict[str, Any]:
    """The keys of an entry that the class states itself."""
    cls, _ = _load_class(reference)
    return {name: getattr(cls, name) for name in ("max_seconds", "vision") if hasattr(cls, name)}


class PythonModel:
    order: Literal["shuffled"] = "shuffled"

    def __init__(self, entry: ModelEntry, access: Access) -> None:
        (self._class, self._source), self._options = _load_class(entry.model or ""), entry.options
        _require_fitting(self._class, self._options)
        self.identity = {"source": file_digest(self._source), "version": str(getattr(self._class, "version", ""))}
        # Any other value, such as a hub id, is known by its text in the entry.
        weights = self._options.get("weights")
        if weights and isinstance(weights, str) and status_of(path := Path(weights).expanduser()):
            self.identity["weights"] = version_of(path)
        self.concurrency = _concurrency_of(self._class)
        self._model: Any = None
        self._loading = threading.Lock()

    def ask(self, requests: Iterable[Request]) -> Iterator[Answered]:
        with self._loading:
            if self._model is None:
                try:
                    self._model = self._class(**self._options)
                except KspeechError:
                    raise
                except Exception as error:
                    cause = described(error, self._source)
                    raise ModelUnavailable(f"The class {self._class.__name__} could not start: {cause}") from error
        return in_parallel(partial(_reply, self._model), requests, _concurrency_of(self._model))

    def batches(self, requests: Iterable[Request]) -> Iterator[Sequence[Request]]:
        return batched(requests, 1)


def _require_fitting(cls: type, options: dict[str, Any]) -> None:
    signature = inspect.signature(cls)
    if not any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values()):
        for name in sorted(options.keys() - signature.parameters.keys()):
            if name == "weights":
                raise BadInput(
                    f"The class {cls.__name__} takes no --weights: its `__init__` has no argument `weights`."
                )
            if signature.parameters:
                raise unknown_name(f"option of {cls.__name__}", name, signature.parameters)
    try:
        signature.bind(**options)
    except TypeError as error:
        raise BadInput(
            f"The arguments of the class {cls.__name__} do not fit: {error}. "
            "They come from --weights and the `options` of a YAML entry."
        ) from error


def _concurrency_of(model: Any) -> int:
    threads = getattr(model, "concurrency", 1)
    if not isinstance(threads, int) or threads < 1:
        raise BadInput(f"The `concurrency` of a class must be a whole number from 1 up, not {threads!r}.")
    return threads


def _reply(model: Any, request: Request) -> Completion:
    started = time.monotonic()
    try:
        reply = model.reply(request)
    except KspeechError:
        raise
    except Exception as error:
        raise CallFailed(f"{type(error).__name__}: {error}") from error
    if isinstance(reply, Completion):
        return reply
    if not isinstance(reply, str):
        raise CallFailed(f"`reply` returned {type(reply).__name__}, not text")
    return Completion(reply, seconds=round(time.monotonic() - started, 3))


def _load_class(reference: str) -> tuple[Any, Path]:
    try:
        cls, source = load_named(reference)
    except BadInput as error:
        hint = "" if code_file(reference) else " A name that a server knows needs --base-url."
        raise BadInput(f"The class {error}{hint}") from error
    if not (inspect.isclass(cls) and hasattr(cls, "reply")):
        raise BadInput(f"{reference!r} must be a class with a `reply(self, question)` method.")
    return cls, source
