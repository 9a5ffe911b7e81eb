"""A job and its outcome on their way between machines, which need not share a disk."""

import io
import pickle
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from kspeech.errors import KspeechError


def packed(job: object) -> bytes:
    """With the content of every file that the job names."""
    files: dict[Path, bytes] = {}

    class Packer(pickle.Pickler):
        def persistent_id(self, value: object) -> str | None:
            if not isinstance(value, Path):
                return None
            if (path := value.resolve()) not in files:
                # Where it cannot be read, the job finds the file missing, and fails as it would have here.
                with suppress(OSError):
                    files[path] = path.read_bytes()
            return str(path)

    Packer(buffer := io.BytesIO()).dump(job)
    return pickle.dumps((buffer.getvalue(), files))


def carried_out(parcel: bytes, work: Callable[[Any], object]) -> bytes:
    """Unpack the job beside copies of its files, do it, and pack the outcome."""
    job, files = pickle.loads(parcel)
    with tempfile.TemporaryDirectory(prefix="kspeech-") as scratch:

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, original: str) -> Path:
                path = Path(original)
                copy = Path(scratch, path.relative_to(path.anchor))
                if (content := files.pop(path, None)) is not None:
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(content)
                return copy

        class Packer(pickle.Pickler):
            def reducer_override(self, value: object) -> Any:
                """A message names the user's file, not the copy."""
                if isinstance(value, KspeechError):
                    return type(value), (str(value).replace(scratch, ""),)
                return NotImplemented

        try:
            outcome: object = work(Unpacker(io.BytesIO(job)).load())
        except (KspeechError, OSError) as error:
            outcome = error
        Packer(buffer := io.BytesIO()).dump(outcome)
    return buffer.getvalue()


def outcome_of(parcel: bytes) -> Any:
    if isinstance(outcome := pickle.loads(parcel), Exception):
        raise outcome
    return outcome
