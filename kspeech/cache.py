"""The cache folder, and results stored in it under a hash of everything that made them."""

import hashlib
import os
import sqlite3
import threading
from collections.abc import Iterable
from pathlib import Path

import orjson
import platformdirs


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
