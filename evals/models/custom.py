"""A model that the user wrote: a Python class with a `reply(question)` method."""

import importlib.util
import inspect
import pkgutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import batched
from pathlib import Path
from typing import Any, Literal

from kspeech.cache import file_digest
from kspeech.calls import in_parallel
from kspeech.errors import BadInput, CallFailed, KspeechError
from kspeech.evals.models.interface import Access, Answered, ModelEntry, Question
from kspeech.settings import validated
from kspeech.text_models import Completion


def entry_for_class(reference: str) -> ModelEntry:
    """The class may state its own `max_seconds` and `vision`."""
    cls = _load_class(reference)
    stated = {name: getattr(cls, name) for name in ("max_seconds", "vision") if hasattr(cls, name)}
    return validated(ModelEntry, {"name": cls.__name__, "backend": "python", "model": reference, **stated}, reference)


class PythonModel:
    order: Literal["shuffled"] = "shuffled"

    def __init__(self, entry: ModelEntry, access: Access) -> None:
        self._class, self._options = _load_class(entry.model or ""), entry.options
        self.identity = {
            "source": file_digest(Path(inspect.getfile(self._class))),
            "version": str(getattr(self._class, "version", "")),
        }
        self.concurrency: int = getattr(self._class, "concurrency", 1)
        self._model: Any = None
        self._loading = threading.Lock()

    def ask(self, questions: Iterable[Question]) -> Iterator[Answered]:
        with self._loading:
            if self._model is None:
                self._model = self._class(**self._options)
        return in_parallel(partial(_reply, self._model), questions, getattr(self._model, "concurrency", 1))

    def batches(self, questions: Iterable[Question]) -> Iterator[Sequence[Question]]:
        return batched(questions, 1)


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
    except (OSError, ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise BadInput(
            f"The class {reference!r} cannot be loaded: {error}. A name that a server knows needs --base-url."
        ) from error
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
