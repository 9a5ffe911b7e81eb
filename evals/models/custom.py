"""A model that the user wrote: a Python class with a `reply(question)` method."""

import importlib.util
import inspect
import pkgutil
import sys
import threading
import time
import traceback
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import batched
from pathlib import Path
from typing import Any, Literal

from kspeech.cache import file_digest
from kspeech.calls import in_parallel
from kspeech.errors import BadInput, CallFailed, KspeechError, ModelUnavailable, unknown_name
from kspeech.evals.models.interface import Access, Answered, ModelEntry, Question
from kspeech.files import status_of
from kspeech.local.weights import version_of
from kspeech.settings import validated
from kspeech.text_models import Completion


def entry_for_class(reference: str) -> ModelEntry:
    named = {"name": _load_class(reference).__name__, "backend": "python", "model": reference}
    return validated(ModelEntry, stated_by_class(reference) | named, reference)


def stated_by_class(reference: str) -> dict[str, Any]:
    """The keys of an entry that the class states itself."""
    cls = _load_class(reference)
    return {name: getattr(cls, name) for name in ("max_seconds", "vision") if hasattr(cls, name)}


class PythonModel:
    order: Literal["shuffled"] = "shuffled"

    def __init__(self, entry: ModelEntry, access: Access) -> None:
        self._class, self._options = _load_class(entry.model or ""), entry.options
        _require_fitting(self._class, self._options)
        self._source = Path(inspect.getfile(self._class))
        self.identity = {"source": file_digest(self._source), "version": str(getattr(self._class, "version", ""))}
        # Any other value, such as a hub id, is known by its text in the entry.
        weights = self._options.get("weights")
        if weights and isinstance(weights, str) and status_of(path := Path(weights).expanduser()):
            self.identity["weights"] = version_of(path)
        self.concurrency = _concurrency_of(self._class)
        self._model: Any = None
        self._loading = threading.Lock()

    def ask(self, questions: Iterable[Question]) -> Iterator[Answered]:
        with self._loading:
            if self._model is None:
                try:
                    self._model = self._class(**self._options)
                except KspeechError:
                    raise
                except Exception as error:
                    cause = _described(error, self._source)
                    raise ModelUnavailable(f"The class {self._class.__name__} could not start: {cause}") from error
        return in_parallel(partial(_reply, self._model), questions, _concurrency_of(self._model))

    def batches(self, questions: Iterable[Question]) -> Iterator[Sequence[Question]]:
        return batched(questions, 1)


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


def _described(error: Exception, source: Path) -> str:
    """In place of a traceback: the error, and the last line of the user's file that it passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(source)]
    return f"{type(error).__name__}: {error}" + (f" ({source.name}, line {lines[-1]})" if lines else "")


def _reply(model: Any, question: Question) -> Completion:
    started = time.monotonic()
    try:
        reply = model.reply(question)
    except KspeechError:
        raise
    except Exception as error:
        raise CallFailed(f"{type(error).__name__}: {error}") from error
    if isinstance(reply, Completion):
        return reply
    if not isinstance(reply, str):
        raise CallFailed(f"`reply` returned {type(reply).__name__}, not text")
    return Completion(reply, seconds=round(time.monotonic() - started, 3))


@cache
def _load_class(reference: str) -> Any:
    place, _, name = reference.rpartition(":")
    try:
        cls = getattr(_import_file(Path(place)), name) if place.endswith(".py") else pkgutil.resolve_name(reference)
    except Exception as error:  # Importing runs the user's code.
        hint = "" if place.endswith(".py") else " A name that a server knows needs --base-url."
        cause = _described(error, Path(place).resolve())
        raise BadInput(f"The class {reference!r} cannot be loaded: {cause}.{hint}") from error
    if not (inspect.isclass(cls) and hasattr(cls, "reply")):
        raise BadInput(f"{reference!r} must be a class with a `reply(self, question)` method.")
    return cls


def _import_file(path: Path) -> Any:
    spec = importlib.util.spec_from_file_location(f"kspeech_user_model_{path.stem}", path.resolve())
    if spec is None or spec.loader is None:
        raise ImportError(path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # As when the file is run as a script, it can import its neighbours.
    sys.path.append(str(path.resolve().parent))
    spec.loader.exec_module(module)
    return module
