"""The cache folder, and results stored in it under a hash of everything that made them."""

import hashlib
import os
import sqlite3
import threading
import time
from collections.abc import Iterable
from pathlib import Path

import orjson
import platformdirs

_SETTLED_SECONDS = 2
"""Some file systems keep times so coarsely that a file can change again within this without showing it."""


def cache_folder(*parts: str) -> Path:
    folder = Path(os.environ.get("KSPEECH_CACHE") or platformdirs.user_cache_dir("kspeech"), *parts)
    folder = folder.expanduser().absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def content_key(*parts: object) -> str:
    """A hash of JSON values and dataclasses, the same in every process."""
    return hashlib.sha256(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def file_state(path: Path | str) -> str:
    """Changes when the file does. Raises OSError."""
    status = os.stat(path)  # noqa: PTH116
    # Unlike the modification time, the change time cannot be set back by a copying tool.
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {os.fspath(path)!r}"


def file_digests(paths: Iterable[Path]) -> list[str | None]:
    """Each file's digest, or None where there is no file. Only those that are new or changed are read."""
    cache, settled = Cache("digests"), time.time() - _SETTLED_SECONDS
    fresh: dict[str, bytes] = {}

    def digest(path: Path) -> str | None:
        try:
            state = file_state(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        if known := fresh.get(state) or cache.get(state):
            return known.decode()
        found = file_digest(path)
        if path.stat().st_ctime < settled:
            fresh[state] = found.encode()
        return found

    digests = list(map(digest, paths))
    cache.put_all(fresh.items())
    return digests


class Cache:
    """Bytes by key in one SQLite file. Safe across threads, processes and kill -9."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect((folder or cache_folder()) / f"{name}.sqlite", timeout=60, check_same_thread=False)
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
