"""Reading users' text files, and writing files so that a crash loses nothing."""

import os
import re
import stat
import threading
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from kspeech.errors import BadInput

MAX_TEXT_BYTES = 2**31
_ENCODINGS = ("utf-8", "cp949", "utf-16le", "utf-16be")


def decode_text(data: bytes, origin: Path | str) -> str:
    """The text of a file saved as UTF-8, CP949 or UTF-16, with Unix line ends."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        # Importing this takes a tenth of a second, which every command would spend.
        from bs4.dammit import UnicodeDammit

        decoded = UnicodeDammit(data, user_encodings=["cp949"])
        if decoded.unicode_markup is None or decoded.original_encoding not in _ENCODINGS:
            line = data.count(b"\n", 0, error.start) + 1
            raise BadInput("this is not UTF-8, CP949 or UTF-16 text. Save it as UTF-8.", origin, line) from error
        text = decoded.unicode_markup
    return re.sub(r"\r(?:\r?\n)?", "\n", text)


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise BadInput(f"the file is over the limit of {MAX_TEXT_BYTES // 2**30} GiB. Split it.", path)
        return decode_text(path.read_bytes(), path)
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}.", path) from error


def status_of(path: Path) -> os.stat_result | None:
    """None where there is nothing. `Path.exists` and `is_file` say the same of a path that cannot be examined."""
    try:
        return path.stat()
    except FileNotFoundError, NotADirectoryError:
        return None
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}.", path) from error


def is_file(path: Path) -> bool:
    return (status := status_of(path)) is not None and stat.S_ISREG(status.st_mode)


def is_folder(path: Path) -> bool:
    return (status := status_of(path)) is not None and stat.S_ISDIR(status.st_mode)


def file_inside(folder: Path, name: str) -> Path:
    """The file that `name` means in `folder`, which must be resolved. It need not exist, but cannot lead out."""
    relative = name.replace("\\", "/")
    # An archive made on macOS spells its Hangul file names in jamo.
    spellings = (relative, unicodedata.normalize("NFC", relative), unicodedata.normalize("NFD", relative))
    paths = [folder / spelling for spelling in dict.fromkeys(spellings)]
    found = next(filter(Path.exists, paths), paths[0])
    if "\0" in name or not (real := found.resolve()).is_relative_to(folder) or real == folder:
        raise BadInput(f"the path {name!r} leads outside {folder}.")
    return real


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` only once it is written in full."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident()}-{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_records(path: Path, records: Iterable[BaseModel]) -> None:
    with replacing(path) as partial, partial.open("wb") as file:
        file.writelines(map(json_line, records))


def json_line(record: BaseModel) -> bytes:
    return record.model_dump_json(exclude_defaults=True).encode() + b"\n"


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """Create an output folder and keep other kspeech commands from writing to it."""
    import filelock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / ".lock", timeout=0).acquire()
    except filelock.Timeout as error:
        raise BadInput("another kspeech command is writing to this folder. Wait for it to end.", folder) from error
    except OSError as error:
        raise BadInput(f"cannot be used as an output folder: {error.strerror}.", folder) from error
    with lock:
        yield
