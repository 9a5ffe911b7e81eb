"""Code of the user's own, named as `module:name` or `file.py:name`."""

import importlib
import inspect
import sys
import traceback
from functools import cache, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from kspeech.cache import content_key, file_digest
from kspeech.errors import BadInput


def load_named(reference: str, folder: Path = Path()) -> tuple[Any, Path]:
    """What the reference names, and its file, by which its results are keyed. Files are looked for in `folder`."""
    place, _, name = reference.rpartition(":")
    file = code_file(reference, folder)
    try:
        module = _run_file(file, file_digest(file)) if file else importlib.import_module(place)
        found = reduce(getattr, name.split("."), module)
        # A package often only passes on what another of its files defines.
        return found, Path((inspect.getmodule(found) or module).__file__ or sys.executable)
    except Exception as error:  # Importing runs the user's code.
        raise BadInput(f"{reference!r} cannot be loaded: {described(error, file)}.") from error


def code_file(reference: str, folder: Path = Path()) -> Path | None:
    """The file that the reference means, unless it means an installed module."""
    place = reference.rpartition(":")[0]
    file = (folder / (place if place.endswith(".py") else f"{place.replace('.', '/')}.py")).resolve()
    return file if place.endswith(".py") or (not place.startswith("kspeech.") and file.is_file()) else None


def described(error: Exception, source: Path | None) -> str:
    """In place of a traceback: the error, and the last line of the user's file that it passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(source)]
    return f"{type(error).__name__}: {error}" + (f" ({source.name}, line {lines[-1]})" if source and lines else "")


@cache
def _run_file(path: Path, digest: str) -> ModuleType:
    """Once for each content, from the source: compiled copies miss an edit of the same size within a second."""
    module = ModuleType(f"kspeech_user_{path.stem}_{content_key(str(path))[:8]}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    # As when the file is run as a script, it can import its neighbours.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
