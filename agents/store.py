"""A bench's Drafts and Decisions, in one SQLite file in its `review` folder. What people may decide is in `Desk`."""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import orjson
from pydantic import TypeAdapter

from kspeech.agents.drafts import Decision, Draft, DraftClip, Filter, Kind, ReviewStatus, State, person
from kspeech.errors import BadInput, KspeechError
from kspeech.files import is_file, replacing
from kspeech.records import Item, composed

REVIEW_FOLDER = "review"
STORE_FILE = f"{REVIEW_FOLDER}/drafts.sqlite"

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

_ITEMS = TypeAdapter(list[Item])
_NOT_IN_A_VERSION = {"version", "revision", *ReviewStatus._fields}
_VERSIONS_AT_ONCE = 2000
_AMONG = "IN (SELECT value FROM json_each(?))"
_IN_FORCE = "action != 'undo' AND NOT EXISTS (SELECT 1 FROM decisions AS later WHERE later.undoes = decisions.id)"


class StoreFailed(KspeechError):
    """The disk, or another writer, kept a statement from running. Its whole transaction is undone."""


class Entry(NamedTuple):
    """Where a draft stands, without its text."""

    version: int
    revision: int
    status: ReviewStatus
    passed: bool
    touched: bool
    """A person has edited it or given a verdict on it."""
    kind: Kind
    source_key: str
    rules_key: str
    unchecked: bool


def has_store(folder: Path) -> bool:
    return is_file(folder / STORE_FILE)


class Store:
    """Takes no folder lock: threads, reviewers and a running build use it at the same time."""

    def __init__(self, folder: Path, *, building: bool = False) -> None:
        """A build creates the store. It does not wait for the disk, since it can replay what it wrote."""
        if building:
            (folder / REVIEW_FOLDER).mkdir(exist_ok=True)
        elif not has_store(folder):
            raise BadInput("there are no drafts here. `kspeech build` and `kspeech tag` write them.", folder)
        self.folder = folder.resolve()
        self._path, self._lock = self.folder / STORE_FILE, threading.RLock()
        self._searched = lru_cache(maxsize=512)(self._search)
        try:
            self._db = sqlite3.connect(self._path, timeout=60, check_same_thread=False, isolation_level=None)
            self._db.execute(f"PRAGMA synchronous={'NORMAL' if building else 'FULL'}")
            self._migrate()
        except sqlite3.DatabaseError as error:
            advice = " Even reading it needs a little free disk space." * isinstance(error, sqlite3.OperationalError)
            raise BadInput(f"the review store cannot be opened: {error}.{advice}", self._path) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """No one else writes between what this reads and what it writes. Nested ones join the outermost."""
        with self._lock:
            if self._db.in_transaction:
                yield
                return
            try:
                self._rows("BEGIN IMMEDIATE")
                yield
                self._rows("COMMIT")
            finally:
                self._db.rollback()

    def setting(self, name: str, default: Any = None) -> Any:
        stored = self._value("SELECT value FROM settings WHERE name = ?", name)
        return default if stored is None else orjson.loads(stored)

    def remember(self, name: str, value: object) -> None:
        self._rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, orjson.dumps(value))

    def first_value(self, name: str, value: str) -> str:
        """The value that this setting was first given, which is `value` the first time."""
        self._rows("INSERT OR IGNORE INTO settings VALUES (?, ?)", name, orjson.dumps(value))
        return str(self.setting(name))

    @property
    def reviewers(self) -> int:
        """How many people must agree about a draft."""
        return int(self.setting("reviewers", 1))

    # Drafts

    def find(self, draft_id: str) -> Draft | None:
        entry = self._entries("id = ?", draft_id).get(draft_id)
        return entry and self.as_of(entry)

    def get(self, draft_id: str) -> Draft:
        if (draft := self.find(draft_id)) is None:
            raise BadInput(f"There is no draft {draft_id!r:.100}.")
        return draft

    def as_of(self, entry: Entry) -> Draft:
        """The draft as it stood when the entry was read, with its rendered clips."""
        query = "SELECT content, clips FROM versions LEFT JOIN clips USING (version) WHERE version = ?"
        ((content, clips),) = self._rows(query, entry.version)
        draft = orjson.loads(content) | entry.status._asdict() | {"version": entry.version, "revision": entry.revision}
        if clips:
            draft["clips"] = self._confirmed(draft["id"], orjson.loads(clips)) + draft.get("clips", [])
        return Draft.model_validate(draft)

    def version(self, version: int) -> Draft:
        """As it was written, before any decision or rendering."""
        return Draft.model_validate_json(self._value("SELECT content FROM versions WHERE version = ?", version))

    def entries(self) -> dict[str, Entry]:
        """Every draft's, archived ones too."""
        return self._entries("1")

    def matching(
        self, which: Filter, *, needing: str | None = None, skip: Collection[str] = (), limit: int = -1
    ) -> dict[str, Entry]:
        """The riskiest first. `needing` leaves out those on which that reviewer has given a verdict."""
        where, values = self._where(which, needing)
        ordered = f"{where} AND id NOT {_AMONG} ORDER BY risk DESC, id LIMIT ?"
        return self._entries(ordered, *values, _json(skip), limit)

    def drafts(self, which: Filter, *, limit: int = -1) -> Iterator[Draft]:
        return map(self.as_of, self.matching(which, limit=limit).values())

    def count(self, which: Filter, *, needing: str | None = None) -> int:
        where, values = self._where(which, needing)
        return int(self._value(f"SELECT count(*) FROM drafts WHERE {where}", *values))

    def undecided(self, kind: Kind) -> int:
        return self.count(Filter("waiting", kind)) + self.count(Filter("disputed", kind))

    def counts(self) -> dict[tuple[Kind, str, State], int]:
        """By kind, task and state."""
        rows = self._rows("SELECT kind, task, state, count(*) FROM drafts WHERE NOT shelved GROUP BY 1, 2, 3")
        return {(kind, task, state): count for kind, task, state, count in rows}

    def approvals(self) -> dict[str, int]:
        """Approved drafts, by whether they were looked at one by one (`individual`) or not (`bulk`)."""
        query = "SELECT json_extract(standing, '$[1]'), count(*) FROM drafts WHERE state = 'approved' AND NOT shelved"
        return dict(self._rows(f"{query} GROUP BY 1"))

    def models(self) -> dict[str, tuple[str, str | None]]:
        """For each draft that is a model's work, the model's name and version."""
        rows = self._rows(
            "SELECT id, json_extract(content, '$.drafted_by') AS name, json_extract(content, '$.model_version')"
            " FROM drafts JOIN versions USING (version)"
            " WHERE name IS NOT NULL AND json_extract(content, '$.model_written') IS NULL"
        )
        return {draft_id: (name, version) for draft_id, name, version in rows}

    def put(self, draft: Draft) -> int:
        """Store a new version of the draft, on which no one has decided. Returns its number."""
        words = "\n".join([draft.id, *draft.source.values(), *draft.fields.values()]).casefold()
        stored = draft.model_dump_json(exclude=_NOT_IN_A_VERSION, exclude_defaults=True)
        with self.transaction():
            query = "INSERT INTO versions VALUES (NULL, ?, ?, ?) RETURNING version"
            version = int(self._value(query, draft.id, stored, words))
            self.show(draft, version, ReviewStatus(draft.stopped or "waiting"))
        return version

    def submit(self, draft: Draft) -> None:
        """`put` for an agent, whose work on `draft.revision` is discarded if a reviewer was there in the meantime."""
        with self.transaction():
            entry = self._entries("id = ?", draft.id).get(draft.id)
            # What was decided about another source item does not count.
            if entry and entry.source_key == draft.source_key:
                # The first of two approvals leaves the revision as it was.
                if entry.revision != draft.revision or entry.status.approved_by or entry.status.rejected_by:
                    return
                # A failure to draft it again leaves the earlier draft.
                if draft.stopped == "failed" and entry.status.state != "failed":
                    return
            self.put(draft)

    def show(self, draft: Draft, version: int, status: ReviewStatus) -> None:
        """Make this version the draft's current one. The revision rises if the version or the state changes."""
        labels = " ".join(["", *draft.marks, *(f"gate:{gate.name}" for gate in draft.failures), ""])
        voters = "".join(map(_voter, (*status.approved_by, *status.rejected_by)))
        self._rows(
            "INSERT OR REPLACE INTO drafts VALUES (?1, ?2, ?3, ?4,"
            " coalesce((SELECT revision + (version != ?4 OR state != ?5) FROM drafts WHERE id = ?1), 1),"
            " ?5, ?, ?, ?, ?, ?, ?, ?, coalesce((SELECT shelved FROM drafts WHERE id = ?1), 0))",
            *(draft.id, draft.kind, draft.task, version, status.state, _json(status), voters),
            *(draft.risk, draft.passed, labels, draft.source_key, draft.rules_key),
        )

    def newest_version(self) -> int:
        return int(self._value("SELECT coalesce(max(version), 0) FROM versions"))

    def newest(self) -> list[int]:
        """Changes with every draft and every decision."""
        return [self.newest_version(), self.next_decision_id()]

    def archive_all_but(self, kinds: Sequence[Kind], ids: Iterable[str]) -> None:
        """Drafts that the build no longer asks for leave the queue, and keep their decisions for a later one."""
        outside = "(id NOT IN (SELECT value FROM json_each(?1)))"
        query = f"UPDATE drafts SET shelved = {outside} WHERE shelved != {outside} AND kind {_AMONG}"
        self._rows(query, _json(ids), _json(kinds))

    # Decisions

    def decisions(self, draft_id: str | None = None) -> list[Decision]:
        """Oldest first, undone ones too."""
        return self._decisions("1") if draft_id is None else self._decisions("draft = ?", draft_id)

    def in_force(self, *actions: str, draft_id: str | None = None) -> list[Decision]:
        """Oldest first: the decisions that were not undone, with one of these actions if any are given."""
        where, values = _all_of({f"action {_AMONG}": _json(actions) if actions else None, "draft = ?": draft_id})
        return self._decisions(f"{_IN_FORCE} AND {where}", *values)

    def undoable(self, reviewer: str, *, draft_id: str | None = None, bulk: int | None = None) -> list[Decision]:
        """The reviewer's latest decision in force about a current version, or all those of one bulk approval."""
        where, values = _all_of({"person = ?": person(reviewer), "draft = ?": draft_id, "bulk = ?": bulk})
        current = (
            "coalesce(json_extract(record, '$.details.made'), decisions.version)"
            " = (SELECT version FROM drafts WHERE drafts.id = decisions.draft)"
        )
        order = "id DESC" if bulk else "id DESC LIMIT 1"
        return self._decisions(f"{where} AND {_IN_FORCE} AND {current}", *values, order=order)

    def next_decision_id(self) -> int:
        return int(self._value("SELECT coalesce(max(id), 0) + 1 FROM decisions"))

    def append(self, decision: Decision) -> None:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        decision = decision.model_copy(update={"id": self.next_decision_id(), "at": at})
        self._rows(
            "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(decision.id, decision.draft, decision.version, person(decision.reviewer), decision.action),
            *(decision.bulk, decision.undoes, decision.model_dump_json(exclude_defaults=True)),
        )

    def claim(self, draft_id: str, reviewer: str, seconds: float) -> None:
        self._rows("INSERT OR REPLACE INTO claims VALUES (?, ?, ?)", person(reviewer), draft_id, time.time() + seconds)

    def claimed_by_others(self, reviewer: str) -> list[str]:
        rows = self._rows("SELECT draft FROM claims WHERE person != ? AND until > ?", person(reviewer), time.time())
        return [draft_id for (draft_id,) in rows]

    # Clips

    def show_clips(self, version: int, clips: Sequence[DraftClip]) -> None:
        stored = orjson.dumps([clip.model_dump(exclude_defaults=True) for clip in clips])
        self._rows("INSERT OR REPLACE INTO clips VALUES (?, ?)", version, stored)

    def put_rendered(self, draft: Draft, key: str, items: list[Item]) -> None:
        audio = " ".join(item.audio for item in items if item.audio)
        stored = _ITEMS.dump_json(items, exclude_defaults=True)
        self._rows(
            "INSERT OR REPLACE INTO finished VALUES (?, ?, ?, ?, ?)", draft.id, draft.version, key, audio, stored
        )

    def rendered(self, draft_id: str) -> list[Item]:
        """The draft's twins as last rendered, whatever their checks said."""
        return _ITEMS.validate_json(self._value("SELECT items FROM finished WHERE draft = ?", draft_id))

    def rendered_keys(self) -> dict[str, str]:
        """For the drafts whose clips are all still in the review folder."""
        held, rows = _audio_in(self.folder / REVIEW_FOLDER), self._rows("SELECT draft, key, audio FROM finished")
        return {draft_id: key for draft_id, key, audio in rows if held.issuperset(audio.split())}

    def rendered_by_task(self) -> dict[str, int]:
        query = "SELECT task, count(*) FROM drafts JOIN finished USING (version) WHERE NOT shelved GROUP BY 1"
        return dict(self._rows(query))

    def release_audio(self, names: Collection[str]) -> None:
        """Put these clips of the review folder in the bench, and take its other clips out of the bench."""
        present = _audio_in(self.folder)
        for name in present.intersection(_audio_in(self.folder / REVIEW_FOLDER)).difference(names):
            (self.folder / name).unlink()
        for name in frozenset(names) - present:
            with replacing(self.folder / name) as partial:
                try:
                    partial.hardlink_to(self.folder / REVIEW_FOLDER / name)
                except OSError:
                    shutil.copyfile(self.folder / REVIEW_FOLDER / name, partial)

    def _confirmed(self, draft_id: str, clips: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if any(clip.get("requested") for clip in clips):
            for decision in self.in_force("confirm", draft_id=draft_id):
                for clip in clips:
                    if clip["path"] == decision.details["clip"]:
                        clip.setdefault("outcomes", {})[decision.details["attribute"]] = decision.details["outcome"]
        return clips

    # Queries

    def _entries(self, where: str, *values: object) -> dict[str, Entry]:
        rows = self._rows(
            "SELECT id, version, revision, standing, passed, voters != '' OR instr(labels, ' edited '), kind,"
            f" source_key, rules_key, instr(labels, ' unchecked ') > 0 FROM drafts WHERE {where}",
            *values,
        )
        return {
            draft_id: Entry(version, revision, ReviewStatus(*orjson.loads(status)), bool(passed), bool(touched), *rest)
            for draft_id, version, revision, status, passed, touched, *rest in rows
        }

    def _decisions(self, where: str, *values: object, order: str = "id") -> list[Decision]:
        rows = self._rows(f"SELECT record FROM decisions WHERE {where} ORDER BY {order}", *values)
        return [Decision.model_validate_json(record) for (record,) in rows]

    def _where(self, which: Filter, needing: str | None) -> tuple[str, list[object]]:
        tests: dict[str, object] = {
            "shelved = ?": 0,
            "state = ?": which.state,
            "kind = ?": which.kind,
            "task = ?": which.task,
            "passed = ?": which.passed,
            "instr(labels, ' gate:' || ? || ' ')": which.gate,
            "instr(labels, ' ' || ? || ' ')": which.mark,
            "risk <= ?": which.max_risk,
            f"version {_AMONG}": self._versions_with(which.text) if which.text else None,
            "NOT instr(voters, ?)": needing and _voter(needing),
        }
        return _all_of(tests)

    def _versions_with(self, text: str) -> str:
        """The page repeats its search at every key. A version never changes, so only new ones are read again."""
        words, newest, found = composed(text).casefold(), self.newest_version(), []
        for after in range(0, newest, _VERSIONS_AT_ONCE):
            found += self._searched(words, after, min(after + _VERSIONS_AT_ONCE, newest))
        return _json(found)

    def _search(self, words: str, after: int, last: int) -> list[int]:
        query = "SELECT version FROM versions WHERE version > ? AND version <= ? AND instr(words, ?)"
        return [version for (version,) in self._rows(query, after, last, words)]

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._db.execute(query, values).fetchall()
        except sqlite3.OperationalError as error:
            raise StoreFailed(
                f"{self._path}: the review store failed ({error}), and nothing more was saved. "
                "If the disk is full, make room and try again."
            ) from error

    def _value(self, query: str, *values: object) -> Any:
        rows = self._rows(query, *values)
        return rows[0][0] if rows else None

    def _migrate(self) -> None:
        if (found := self._value("PRAGMA user_version")) > FORMAT_VERSION:
            raise BadInput(f"format {found} is from a later kspeech. Upgrade to open it.", self._path)
        if found == FORMAT_VERSION:
            return
        self._db.execute("PRAGMA journal_mode=WAL")
        with self.transaction():
            for script in _MIGRATIONS[self._value("PRAGMA user_version") :]:
                # `executescript` would commit, and let a second process run the same script.
                for statement in script.split(";\n"):
                    self._db.execute(statement)
            self._db.execute(f"PRAGMA user_version={FORMAT_VERSION}")


def _all_of(tests: dict[str, object]) -> tuple[str, list[object]]:
    """The tests whose value is not None, as one condition and its values."""
    used = {test: value for test, value in tests.items() if value is not None}
    return " AND ".join(used) or "1", list(used.values())


def _json(values: Iterable[object]) -> str:
    return orjson.dumps(list(values)).decode()


def _voter(reviewer: str) -> str:
    return f"\n{person(reviewer)}\n"


def _audio_in(folder: Path) -> frozenset[str]:
    audio = folder / "audio"
    return frozenset(f"audio/{entry.name}" for entry in os.scandir(audio)) if audio.is_dir() else frozenset()
