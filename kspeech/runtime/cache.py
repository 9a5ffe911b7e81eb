"""The cache folder, and results stored in it under a hash of everything that made them."""

import hashlib
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import orjson
import platformdirs

from kspeech.progress import say

_opening = threading.Lock()
_SLOW_TO_READ_BYTES = 2**31
_SETTLED_SECONDS = 2
"""Some file systems keep times so coarsely that a file can change again within this without showing it."""


def cache_folder(*parts: str) -> Path:
    folder = Path(os.environ.get("KSPEECH_CACHE") or platformdirs.user_cache_dir("kspeech"), *parts)
    folder = folder.expanduser().absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def content_key(*parts: object) -> str:
    """The one key: a hash of JSON values, dataclasses and records, the same in every process.

    A Path stands for its file's content.
    """
    return digest_of(orjson.dumps(parts, _as_json, orjson.OPT_SORT_KEYS))


def _as_json(value: Any) -> object:
    return file_digests([value])[0] if isinstance(value, Path) else value.model_dump(exclude_defaults=True)


def cached_file(name: str, key: str, suffix: str) -> Path:
    """The place of a result that others need as a file, such as a clip. It is there once it has been made."""
    return cache_folder(name) / key[:2] / f"{key}{suffix}"


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def file_digests(paths: Iterable[Path]) -> list[str | None]:
    """Each file's digest, or None where there is no file. Only those that are new or changed are read."""
    known = FileFacts("digests", _announced_digest)

    def digest(path: Path) -> str | None:
        try:
            return known.of(path).decode()
        except FileNotFoundError, NotADirectoryError:
            return None

    digests = list(map(digest, paths))
    known.save()
    return digests


def _announced_digest(path: Path) -> bytes:
    if path.stat().st_size > _SLOW_TO_READ_BYTES:
        say(f"Reading {path} to identify it. This is repeated only when the file changes.")
    return file_digest(path).encode()


class FileFacts:
    """What `measure` found in a file, remembered until the file changes, so that gigabytes are not read again."""

    def __init__(self, name: str, measure: Callable[[Path], bytes]) -> None:
        self._cache, self._measure = Cache(name), measure
        self._fresh: dict[str, bytes] = {}

    def of(self, path: Path) -> bytes:
        """Raises OSError."""
        status = path.stat()
        # Unlike the modification time, the change time cannot be set back by a copying tool.
        state = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {str(path)!r}"
        if known := self._fresh.get(state) or self._cache.get(state):
            return known
        settled = status.st_ctime < time.time() - _SETTLED_SECONDS
        found = self._measure(path)
        if settled:
            self._fresh[state] = found
        return found

    def save(self) -> None:
        self._cache.put_all(self._fresh.items())
        self._fresh.clear()


class Cache:
    """Bytes by key in one SQLite file. Safe across threads, processes and kill -9. Without a name, it is temporary."""

    def __init__(self, name: str | None, folder: Path | None = None) -> None:
        self._lock = threading.Lock()
        path = (folder or cache_folder()) / f"{name}.sqlite" if name else ""
        self._db = sqlite3.connect(path, timeout=60, check_same_thread=False)
        # SQLite refuses, without waiting, one of two connections that switch a new file to WAL together.
        with _opening:
            self._db.executescript(
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
                "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB NOT NULL)"
            )

    def get(self, key: str) -> bytes | None:
        with self._lock:
            row = self._db.execute("SELECT value FROM entries WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def put(self, key: str, value: bytes) -> None:
        self.put_all([(key, value)])

    def put_all(self, entries: Iterable[tuple[str, bytes]]) -> None:
        with self._lock, self._db:
            self._db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", entries)
