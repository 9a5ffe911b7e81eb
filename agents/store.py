"""A bench's Drafts and Decisions, kept in its `review` folder. What people may decide is in `Desk`."""

import os
import shutil
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self

import orjson

from kspeech.agents.database import Database, as_json
from kspeech.agents.drafts import Content, Decision, Draft, DraftClip, Filter, Kind, State
from kspeech.agents.filters import Filters
from kspeech.agents.standing import Standing, in_force, person, standing
from kspeech.errors import BadInput
from kspeech.files import is_file, replacing

REVIEW_FOLDER = "review"
STORE_FILE = f"{REVIEW_FOLDER}/drafts.sqlite"

_DRAFTS = (
    "SELECT content, drafts.version, revision, standing, clips FROM drafts"
    " JOIN versions ON versions.version = drafts.version LEFT JOIN clips ON clips.version = drafts.version"
)


class Entry(NamedTuple):
    """What a build needs to know about every draft, without reading its content."""

    version: int
    revision: int
    standing: Standing
    passed: bool
    touched: bool
    """A person has edited it or given a verdict on it."""
    source_key: str
    rules_key: str


def has_store(folder: Path) -> bool:
    return is_file(folder / STORE_FILE)


class Store:
    """Takes no folder lock: reviewers and a running build use it at the same time."""

    def __init__(self, folder: Path, *, building: bool = False) -> None:
        """A build creates the store. It does not wait for the disk, since it can replay what it wrote."""
        if building:
            (folder / REVIEW_FOLDER).mkdir(exist_ok=True)
        elif not has_store(folder):
            raise BadInput("there are no drafts here. `kspeech build` and `kspeech tag` write them.", folder)
        self.folder = folder.resolve()
        self.db = Database(self.folder / STORE_FILE, durable=not building)
        self.condition = Filters(self.db).as_sql

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def setting(self, name: str, default: Any = None) -> Any:
        stored = self.db.value("SELECT value FROM settings WHERE name = ?", (name,))
        return default if stored is None else orjson.loads(stored)

    def remember(self, name: str, value: object) -> None:
        self.db.rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, orjson.dumps(value)))

    def first_value(self, name: str, value: str) -> str:
        """The value that this setting was first given, which is `value` the first time."""
        if (first := self.setting(name)) is None:
            self.remember(name, value)
        return str(first or value)

    @property
    def reviewers(self) -> int:
        """How many people must agree about a draft."""
        return int(self.setting("reviewers", 1))

    def require_reviewers(self, count: int) -> None:
        with self.db.transaction():
            if count != self.reviewers:
                self.remember("reviewers", count)
                for (draft_id,) in self.db.rows("SELECT DISTINCT draft FROM decisions"):
                    self._restate(draft_id)

    def find(self, draft_id: str) -> Draft | None:
        return next(iter(self._drafts("id = ?", [draft_id])), None)

    def get(self, draft_id: str) -> Draft:
        if (draft := self.find(draft_id)) is None:
            raise BadInput(f"There is no draft {draft_id!r:.100}.")
        return draft

    def drafts(self, which: Filter, *, limit: int = -1, offset: int = 0) -> list[Draft]:
        """The riskiest first."""
        where, values = self.condition(which)
        page = f"SELECT id FROM drafts WHERE {where} ORDER BY risk DESC, id LIMIT ? OFFSET ?"
        return self._drafts(f"id IN ({page}) ORDER BY risk DESC, id", [*values, limit, offset])

    def each(self, which: Filter) -> Iterator[Draft]:
        """The same, without holding them all in memory."""
        where, values = self.condition(which)
        ids = self.db.rows(f"SELECT id FROM drafts WHERE {where} ORDER BY risk DESC, id", values)
        return (self.get(draft_id) for (draft_id,) in ids)

    def count(self, which: Filter) -> int:
        where, values = self.condition(which)
        return int(self.db.value(f"SELECT count(*) FROM drafts WHERE {where}", values))

    def counts(self) -> dict[tuple[Kind, str, State], int]:
        """By kind, task and state."""
        rows = self.db.rows("SELECT kind, task, state, count(*) FROM drafts WHERE NOT shelved GROUP BY 1, 2, 3")
        return {(kind, task, state): count for kind, task, state, count in rows}

    def approvals(self) -> dict[str, int]:
        """Approved drafts, by whether they were looked at one by one (`individual`) or not (`bulk`)."""
        query = "SELECT json_extract(standing, '$[1]'), count(*) FROM drafts WHERE state = 'approved' AND NOT shelved"
        return dict(self.db.rows(f"{query} GROUP BY 1"))

    def rendered_by_task(self) -> dict[str, int]:
        query = "SELECT task, count(*) FROM drafts JOIN finished USING (version)"
        return dict(self.db.rows(f"{query} WHERE NOT shelved GROUP BY 1"))

    def entries(self) -> dict[str, Entry]:
        rows = self.db.rows(
            "SELECT id, version, revision, standing, passed, voters != '' OR instr(labels, ' edited '), source_key,"
            " rules_key FROM drafts"
        )
        return {
            draft_id: Entry(version, revision, Standing(*orjson.loads(stands)), bool(passed), bool(touched), *keys)
            for draft_id, version, revision, stands, passed, touched, *keys in rows
        }

    def models(self) -> dict[str, tuple[str, str | None]]:
        """For each draft that is a model's work, the model's name and version."""
        rows = self.db.rows(
            "SELECT id, json_extract(content, '$.drafted_by') AS name, json_extract(content, '$.model_version')"
            " FROM drafts JOIN versions USING (version)"
            " WHERE name IS NOT NULL AND json_extract(content, '$.model_written') IS NULL"
        )
        return {draft_id: (name, version) for draft_id, name, version in rows}

    def content(self, version: int) -> Content:
        return Content.model_validate_json(self.db.value("SELECT content FROM versions WHERE version = ?", (version,)))

    def put(self, content: Content, *, over: int | None) -> bool:
        """Make this the draft's content, unless the draft has moved on from revision `over` (None: is new)."""
        words = "\n".join([content.id, *content.source.values(), *content.fields.values()]).casefold()
        stored = content.model_dump_json(include=set(Content.model_fields), exclude_defaults=True)
        with self.db.transaction():
            if self.db.value("SELECT revision FROM drafts WHERE id = ?", (content.id,)) != over:
                return False
            version = self.db.value(
                "INSERT INTO versions VALUES (NULL, ?, ?, ?) RETURNING version", (content.id, stored, words)
            )
            self._show(content, version, (over or 0) + 1, Standing(content.stopped or "waiting"))
        return True

    def put_unless_judged(self, content: Content, *, over: int) -> bool:
        """The same, but never over a person's verdict: the first of two approvals leaves the revision as it was."""
        with self.db.transaction():
            judged = self.db.value("SELECT voters FROM drafts WHERE id = ?", (content.id,))
            return not judged and self.put(content, over=over)

    def newest_version(self) -> int:
        return int(self.db.value("SELECT coalesce(max(version), 0) FROM versions"))

    def newest(self) -> list[int]:
        """Changes with every draft and every decision."""
        return [self.newest_version(), self.next_decision_id()]

    def shelve_all_but(self, kinds: Sequence[Kind], ids: Collection[str]) -> None:
        """Drafts that the build no longer asks for leave the queue, and keep their decisions for a later one."""
        outside = "(id NOT IN (SELECT value FROM json_each(?1)))"
        self.db.rows(
            f"UPDATE drafts SET shelved = {outside}"
            f" WHERE kind IN (SELECT value FROM json_each(?2)) AND shelved != {outside}",
            [as_json(ids), as_json(kinds)],
        )

    def show_clips(self, version: int, clips: Sequence[DraftClip]) -> None:
        stored = orjson.dumps([clip.model_dump(exclude_defaults=True) for clip in clips])
        self.db.rows("INSERT OR REPLACE INTO clips VALUES (?, ?)", (version, stored))

    def held_audio(self) -> frozenset[str]:
        """The clips in the review folder, by the paths that they have in the bench once their items are accepted."""
        return _audio_in(self.folder / REVIEW_FOLDER)

    def release_audio(self, names: Collection[str]) -> None:
        """Put these held clips in the bench, and take the other held ones out of it."""
        present = _audio_in(self.folder)
        for name in present.intersection(self.held_audio()).difference(names):
            (self.folder / name).unlink()
        for name in frozenset(names) - present:
            with replacing(self.folder / name) as partial:
                try:
                    partial.hardlink_to(self.folder / REVIEW_FOLDER / name)
                except OSError:
                    shutil.copyfile(self.folder / REVIEW_FOLDER / name, partial)

    def decisions(self, draft_id: str | None = None, *, actions: Sequence[str] = ()) -> list[Decision]:
        """Oldest first, undone ones too. With `actions`, those and every undo."""
        where, values = ["1"], []
        if draft_id is not None:
            where.append("draft = ?")
            values.append(draft_id)
        if actions:
            where.append("action IN (SELECT value FROM json_each(?))")
            values.append(as_json([*actions, "undo"]))
        rows = self.db.rows(f"SELECT record FROM decisions WHERE {' AND '.join(where)} ORDER BY id", values)
        return [Decision.model_validate_json(record) for (record,) in rows]

    def next_decision_id(self) -> int:
        return int(self.db.value("SELECT coalesce(max(id), 0) + 1 FROM decisions"))

    def record(self, decision: Decision, *, restoring: int | None = None) -> None:
        """Append a decision, and bring its draft up to date, going back to version `restoring` if one is given."""
        with self.db.transaction():
            at = datetime.now(UTC).isoformat(timespec="seconds")
            decision = decision.model_copy(update={"id": self.next_decision_id(), "at": at})
            keys = (decision.id, decision.draft, decision.version, person(decision.reviewer), decision.action)
            self.db.rows(
                "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (*keys, decision.bulk, decision.undoes, decision.model_dump_json(exclude_defaults=True)),
            )
            self._restate(decision.draft, restoring)

    def _restate(self, draft_id: str, restoring: int | None = None) -> None:
        ((shown, revision, state),) = self.db.rows(
            "SELECT version, revision, state FROM drafts WHERE id = ?", (draft_id,)
        )
        version = restoring or shown
        stopped = self.db.value("SELECT json_extract(content, '$.stopped') FROM versions WHERE version = ?", (version,))
        decisions = [decision for decision in self.decisions(draft_id) if decision.version == version]
        stands = standing(decisions, stopped or "waiting", self.reviewers)
        if version != shown:
            self._show(self.content(version), version, revision + 1, stands)
        else:
            self.db.rows(
                "UPDATE drafts SET revision = ?, state = ?, standing = ?, voters = ? WHERE id = ?",
                (revision + (stands.state != state), stands.state, as_json(stands), _voters(stands), draft_id),
            )

    def _show(self, content: Content, version: int, revision: int, stands: Standing) -> None:
        labels = " ".join(["", *content.marks, *(f"gate:{gate.name}" for gate in content.failures), ""])
        self.db.rows(
            "INSERT OR REPLACE INTO drafts VALUES (?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
            " coalesce((SELECT shelved FROM drafts WHERE id = ?1), 0))",
            (
                *(content.id, content.kind, content.task, version, revision, stands.state, as_json(stands)),
                *(_voters(stands), content.risk, content.passed, labels, content.source_key, content.rules_key),
            ),
        )

    def _drafts(self, where: str, values: Sequence[object]) -> list[Draft]:
        drafts = []
        for content, version, revision, stands, clips in self.db.rows(f"{_DRAFTS} WHERE {where}", values):
            draft = orjson.loads(content) | dict(zip(Standing._fields, orjson.loads(stands), strict=True))
            if clips:
                draft["clips"] = self._confirmed(draft["id"], orjson.loads(clips)) + draft.get("clips", [])
            drafts.append(Draft.model_validate(draft | {"version": version, "revision": revision}))
        return drafts

    def _confirmed(self, draft_id: str, clips: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if any(clip.get("requested") for clip in clips):
            for decision in in_force(self.decisions(draft_id, actions=["confirm"])):
                for clip in clips:
                    if clip["path"] == decision.details["clip"]:
                        clip.setdefault("outcomes", {})[decision.details["attribute"]] = decision.details["outcome"]
        return clips


def _audio_in(folder: Path) -> frozenset[str]:
    audio = folder / "audio"
    return frozenset(f"audio/{entry.name}" for entry in os.scandir(audio)) if audio.is_dir() else frozenset()


def _voters(stands: Standing) -> str:
    return "".join(voter_key(name) for name in (*stands.approved_by, *stands.rejected_by))


def voter_key(reviewer: str) -> str:
    return f"\n{person(reviewer)}\n"
