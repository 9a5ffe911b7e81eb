"""The SQLite file behind the store: its tables, its format version and its transactions."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from kspeech.errors import BadInput, KspeechError

# One script for each format version. Released scripts never change: a later format appends its own.
_MIGRATIONS = (
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL);
    CREATE TABLE versions (version INTEGER PRIMARY KEY, draft TEXT NOT NULL, content TEXT NOT NULL, words TEXT);
    CREATE TABLE drafts (
        id TEXT PRIMARY KEY, kind TEXT NOT NULL, task TEXT NOT NULL, version INTEGER NOT NULL,
        revision INTEGER NOT NULL, state TEXT NOT NULL, standing TEXT NOT NULL, voters TEXT NOT NULL,
        risk REAL NOT NULL, passed INTEGER NOT NULL, labels TEXT NOT NULL,
        source_key TEXT NOT NULL, rules_key TEXT NOT NULL, shelved INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX queue ON drafts (state, shelved, risk DESC, id);
    CREATE TABLE decisions (
        id INTEGER PRIMARY KEY, draft TEXT NOT NULL, version INTEGER NOT NULL, person TEXT NOT NULL,
        action TEXT NOT NULL, bulk INTEGER, undoes INTEGER, record TEXT NOT NULL
    );
    CREATE INDEX decisions_by_draft ON decisions (draft);
    CREATE INDEX decisions_by_person ON decisions (person);
    CREATE INDEX decisions_by_action ON decisions (action);
    CREATE INDEX decisions_undone ON decisions (undoes);
    CREATE TRIGGER decisions_are_not_changed BEFORE UPDATE ON decisions
        BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;
    CREATE TRIGGER decisions_are_not_deleted BEFORE DELETE ON decisions
        BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;
    CREATE TABLE claims (person TEXT PRIMARY KEY, draft TEXT NOT NULL, until REAL NOT NULL);
    CREATE TABLE clips (version INTEGER PRIMARY KEY, clips BLOB NOT NULL);
    CREATE TABLE finished (
        draft TEXT PRIMARY KEY, version INTEGER NOT NULL, key TEXT NOT NULL, audio TEXT NOT NULL, items BLOB NOT NULL
    )
    """,
)
FORMAT_VERSION = len(_MIGRATIONS)


class StoreFailed(KspeechError):
    """The disk, or another writer, kept a statement from running. Its whole transaction is undone."""

    def __init__(self, path: Path, cause: sqlite3.Error) -> None:
        advice = "If the disk is full, make room and try again."
        super().__init__(f"{path}: the review store failed ({cause}), and nothing more was saved. {advice}")


class Database:
    """Safe to share between threads, and to open in several processes at once."""

    def __init__(self, path: Path, *, durable: bool) -> None:
        """A `durable` transaction survives a power cut; any transaction survives the end of the process."""
        self._path, self._lock = path, threading.RLock()
        try:
            self._db = sqlite3.connect(path, timeout=60, check_same_thread=False, isolation_level=None)
            self._db.execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
            if self._format() != FORMAT_VERSION:
                self._migrate()
        except sqlite3.DatabaseError as error:
            advice = " Even reading it needs a little free disk space." * isinstance(error, sqlite3.OperationalError)
            raise BadInput(f"the review store cannot be opened: {error}.{advice}", path) from error

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            with self._lock:
                return self._db.execute(query, values).fetchall()
        except sqlite3.OperationalError as error:
            raise StoreFailed(self._path, error) from error

    def value(self, query: str, values: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """No one else writes between what this reads and what it writes. Nested ones join the outermost."""
        with self._lock:
            if self._db.in_transaction:
                yield
                return
            try:
                self.rows("BEGIN IMMEDIATE")
                yield
                self.rows("COMMIT")
            finally:
                self._db.rollback()

    def _format(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def _migrate(self) -> None:
        if self._format() > FORMAT_VERSION:
            raise BadInput(f"format {self._format()} is from a later kspeech. Upgrade to open it.", self._path)
        self._db.execute("PRAGMA journal_mode=WAL")
        with self.transaction():
            for script in _MIGRATIONS[self._format() :]:
                # `executescript` would commit, and let a second process run the same script.
                for statement in script.split(";\n"):
                    self._db.execute(statement)
            self._db.execute(f"PRAGMA user_version={FORMAT_VERSION}")


def as_json(values: Iterable[object]) -> str:
    """A list as one value, for a column or for `json_each`."""
    return orjson.dumps(list(values)).decode()
