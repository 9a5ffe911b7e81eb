"""Everything that a reviewer can do. The web app and the spreadsheet call this, and decide nothing themselves."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any, Literal

from kspeech.agents.database import as_json
from kspeech.agents.drafts import SHAPE, Action, Decision, Draft, Filter
from kspeech.agents.standing import in_force, person
from kspeech.agents.store import Store, voter_key
from kspeech.agreement import cohens_kappa
from kspeech.errors import BadInput
from kspeech.records import composed

MAX_FIELD_CHARACTERS = 20_000
MAX_NAME_CHARACTERS = 80
_CLAIM_SECONDS = 300

Why = Literal[
    "stale", "gates", "shape", "state", "name", "comment", "field", "too-long", "clip", "nothing-to-undo", "built-on"
]


class Refused(BadInput):
    """A decision that was not recorded. `why` lets an interface say so in its own language."""

    def __init__(self, why: Why, problem: str) -> None:
        super().__init__(problem)
        self.why = why


@dataclass(frozen=True)
class Bulk:
    """What a bulk approval would do, for the reviewer to see before they agree to it."""

    approvable: int
    held_back: int
    """Drafts in the filter that need a look of their own: they fail a gate, or are clips or rules."""
    as_of: int
    """For `approve_all`, which leaves out whatever was drafted or edited after this count."""


@dataclass(frozen=True)
class Agreement:
    drafts: int
    """Drafts on which two people each gave a verdict, not in bulk."""
    agreed: int
    kappa: float | None


class Desk:
    """Each decision names the revision that was shown, and returns the draft as it then stands."""

    def __init__(self, store: Store) -> None:
        self.store, self._db = store, store.db

    def next_draft(self, reviewer: str, which: Filter | None = None, *, skip: Collection[str] = ()) -> Draft | None:
        """The riskiest draft that still needs this reviewer, passing over those that others are looking at."""
        name, which = _name(reviewer), which or Filter()
        where, values = self._still_needs(name, which) if which.state == "waiting" else self.store.condition(which)
        query = f"SELECT id FROM drafts WHERE {where} AND id NOT IN (SELECT value FROM json_each(?))"
        query += " ORDER BY risk DESC, id LIMIT 1"
        with self._db.transaction():
            claims = self._db.rows(
                "SELECT draft FROM claims WHERE person != ? AND until > ?", (person(name), time.time())
            )
            found = self._db.value(query, [*values, as_json([*skip, *(draft for (draft,) in claims)])])
            if found is None and claims:
                found = self._db.value(query, [*values, as_json(skip)])
            if found is None:
                return None
            claim = (person(name), found, time.time() + _CLAIM_SECONDS)
            self._db.rows("INSERT OR REPLACE INTO claims VALUES (?, ?, ?)", claim)
            return self.store.get(found)

    def left_for(self, reviewer: str, which: Filter | None = None) -> int:
        """How many drafts in the filter have no verdict from this reviewer."""
        where, values = self._still_needs(_name(reviewer), which or Filter())
        return int(self._db.value(f"SELECT count(*) FROM drafts WHERE {where}", values))

    def approve(
        self, draft_id: str, revision: int, reviewer: str, *, comment: str = "", despite_gates: bool = False
    ) -> Draft:
        """A draft that fails a gate needs `despite_gates`. Approving a clip accepts it as it sounds."""
        with self._shown(draft_id, revision) as draft:
            return self._record(draft, reviewer, "approve", comment, _overruled(draft, despite_gates))

    def reject(self, draft_id: str, revision: int, reviewer: str, *, comment: str = "") -> Draft:
        with self._shown(draft_id, revision) as draft:
            _require_content(draft)
            return self._record(draft, reviewer, "reject", comment)

    def send_back(self, draft_id: str, revision: int, reviewer: str, *, comment: str) -> Draft:
        """The next build drafts it again with this comment, also if it was dropped. A clip gets another voice."""
        with self._shown(draft_id, revision) as draft:
            if draft.kind == "rule" or draft.state == "failed":
                raise Refused("state", "A rule, or a draft that the model failed on, cannot be sent back.")
            if not comment.strip() and draft.kind != "clip":
                raise Refused("comment", "Say what the agent should change.")
            return self._record(draft, reviewer, "send-back", comment)

    def settle(
        self,
        draft_id: str,
        revision: int,
        reviewer: str,
        *,
        approve: bool,
        comment: str = "",
        despite_gates: bool = False,
    ) -> Draft:
        """The last word on a draft that reviewers disagree about. Their verdicts still count towards κ."""
        with self._shown(draft_id, revision) as draft:
            if draft.state != "disputed":
                raise Refused("state", f"Only a disputed draft can be settled; this one is {draft.state}.")
            details = {"approve": approve, **(_overruled(draft, despite_gates) if approve else {})}
            return self._record(draft, reviewer, "settle", comment, details)

    def edit(
        self, draft_id: str, revision: int, reviewer: str, changes: Mapping[str, str], *, comment: str = ""
    ) -> Draft:
        """Change fields and run the gates again. The result is kept even if it fails them, and needs approval."""
        from kspeech.agents.kinds import edited

        with self._shown(draft_id, revision) as draft:
            _require_content(draft)
        after = changed_fields(draft, changes)
        if not after:
            return draft
        # The gates may load a dictionary, so they run while others can still write.
        content = edited(draft, after, _name(reviewer), self.store)
        with self._shown(draft_id, revision):
            self.store.put(content, over=revision)
            before = {name: draft.fields[name] for name in after}
            details = {"before": before, "after": after, "made": self.store.get(draft_id).version}
            return self._record(draft, reviewer, "edit", comment, details)

    def confirm(self, draft_id: str, revision: int, reviewer: str, *, clip: str, attribute: str, heard: bool) -> Draft:
        """Say whether the clip with this path has the `emotion` or `accent` that the voice was asked for."""
        with self._shown(draft_id, revision) as draft:
            if not any(known.path == clip and attribute in known.requested for known in draft.clips):
                raise Refused("clip", f"This draft has no such clip with a requested {attribute!r:.40}.")
            details = {"clip": clip, "attribute": attribute, "outcome": "kept" if heard else "changed"}
            return self._record(draft, reviewer, "confirm", "", details)

    def bulk(self, reviewer: str, which: Filter) -> Bulk:
        with self._db.transaction():
            as_of = self.store.newest_version()
            approvable = len(self._approvable(_name(reviewer), which, as_of))
            return Bulk(approvable, self.left_for(reviewer, which) - approvable, as_of)

    def approve_all(self, reviewer: str, which: Filter, *, as_of: int | None = None) -> int:
        """Approve the filter's waiting drafts that pass their gates, recorded as bulk. Returns how many."""
        name = _name(reviewer)
        details = {"filter": {key: value for key, value in asdict(which).items() if value is not None}}
        with self._db.transaction():
            batch, rows = self.store.next_decision_id(), self._approvable(name, which, as_of)
            shared: dict[str, Any] = {"reviewer": name, "action": "approve", "bulk": batch, "details": details}
            for draft_id, revision, version in rows:
                self.store.record(Decision(draft=draft_id, revision=revision, version=version, **shared))
        return len(rows)

    def undo(self, reviewer: str, draft_id: str | None = None) -> list[str]:
        """Take back this reviewer's last decision (all of a bulk approval), or their last about one draft.

        Returns the ids of the drafts that changed. Repeating it goes further back.
        """
        name = _name(reviewer)
        with self._db.transaction():
            last = self._undoable(name, "(?2 IS NULL OR decisions.draft = ?2)", draft_id, limit=1)
            if not last:
                raise Refused("nothing-to-undo", f"{name} has no decision that can be undone.")
            if last[0].bulk and draft_id is None:
                last = self._undoable(name, "bulk = ?2", last[0].bulk)
            for decision in last:
                draft = self.store.get(decision.draft)
                if decision.action == "edit" and (draft.approved_by or draft.rejected_by or draft.state != "waiting"):
                    raise Refused("built-on", "Someone has since decided on this edit. Edit the draft instead.")
                self.store.record(
                    Decision(
                        draft=draft.id,
                        revision=draft.revision,
                        version=decision.version,
                        reviewer=name,
                        action="undo",
                        undoes=decision.id,
                    ),
                    restoring=decision.version if decision.action == "edit" else None,
                )
        return [decision.draft for decision in last]

    def agreement(self) -> Agreement:
        """Cohen's κ between the first two people to judge the same content: fit as it stands, or not."""
        verdicts: dict[int, dict[str, bool]] = defaultdict(dict)
        for decision in in_force(self.store.decisions(actions=["approve", "reject", "edit", "send-back"])):
            if decision.bulk is None:
                verdicts[decision.version].setdefault(person(decision.reviewer), decision.action == "approve")
        # In order of name, so that with two reviewers each of κ's raters is one person.
        pairs = [sorted(list(given.items())[:2]) for given in verdicts.values() if len(given) > 1]
        first, second = ([pair[side][1] for pair in pairs] for side in (0, 1))
        return Agreement(len(pairs), sum(pair[0][1] == pair[1][1] for pair in pairs), cohens_kappa(first, second))

    @contextmanager
    def _shown(self, draft_id: str, revision: int) -> Iterator[Draft]:
        with self._db.transaction():
            draft = self.store.get(draft_id)
            if draft.revision != revision:
                raise Refused(
                    "stale",
                    f"{draft_id} has changed since revision {revision} was shown: it is now {draft.state}, "
                    f"at revision {draft.revision}. Look at it again.",
                )
            yield draft

    def _record(
        self, draft: Draft, reviewer: str, action: Action, comment: str, details: dict[str, Any] | None = None
    ) -> Draft:
        self.store.record(
            Decision(
                draft=draft.id,
                revision=draft.revision,
                version=draft.version,
                reviewer=_name(reviewer),
                action=action,
                comment=_clean(comment),
                details=details or {},
            )
        )
        return self.store.get(draft.id)

    def _still_needs(self, name: str, which: Filter) -> tuple[str, list[object]]:
        where, values = self.store.condition(which)
        return f"{where} AND NOT instr(voters, ?)", [*values, voter_key(name)]

    def _approvable(self, name: str, which: Filter, as_of: int | None) -> list[tuple[str, int, int]]:
        where, values = self._still_needs(name, which)
        return self._db.rows(
            f"SELECT id, revision, version FROM drafts WHERE {where} AND state = 'waiting' AND passed"
            " AND kind NOT IN ('clip', 'rule') AND version <= coalesce(?, version)",
            [*values, as_of],
        )

    def _undoable(self, name: str, test: str, value: object, limit: int = -1) -> list[Decision]:
        """Decisions in force about content that is still the draft's, the latest first."""
        rows = self._db.rows(
            "SELECT record FROM decisions JOIN drafts ON drafts.id = decisions.draft"
            f" WHERE person = ?1 AND {test} AND action != 'undo'"
            " AND drafts.version = coalesce(json_extract(record, '$.details.made'), decisions.version)"
            " AND NOT EXISTS (SELECT 1 FROM decisions AS later WHERE later.undoes = decisions.id)"
            " ORDER BY decisions.id DESC LIMIT ?3",
            (person(name), value, limit),
        )
        return [Decision.model_validate_json(record) for (record,) in rows]


def changed_fields(draft: Draft, fields: Mapping[str, str]) -> dict[str, str]:
    """Those that differ from the draft's by more than line ends, outer spaces or how Hangul is encoded."""
    for name in fields:
        if name not in draft.fields:
            raise Refused("field", f"{name!r:.40} cannot be edited. Fields: {', '.join(draft.fields) or 'none'}.")
    return {name: text for name, given in fields.items() if (text := _clean(given)) != _clean(draft.fields[name])}


def _require_content(draft: Draft) -> None:
    if draft.stopped:
        raise Refused("state", f"There is nothing to decide: this draft {_STOPPED[draft.stopped]}")


_STOPPED = {"dropped": "was dropped. Send it back to have it drafted.", "failed": "failed. Repeat the build."}


def _overruled(draft: Draft, despite_gates: bool) -> dict[str, Any]:
    """Refuses what may not be approved, and otherwise gives what the record should say about the gates."""
    _require_content(draft)
    reasons = " ".join(gate.reason for gate in draft.failures)
    if any(gate.name == SHAPE for gate in draft.failures):
        raise Refused("shape", f"This cannot be approved as it is. {reasons}")
    if not draft.failures or draft.kind == "clip":
        return {}
    if not despite_gates:
        raise Refused("gates", f"This draft fails a gate. Edit it, or approve it despite the gates. {reasons}")
    return {"despite_gates": [gate.name for gate in draft.failures]}


def _name(reviewer: str) -> str:
    name = " ".join(composed(reviewer).split())
    if not name or len(name) > MAX_NAME_CHARACTERS or not name.isprintable():
        raise Refused("name", f"Give the reviewer's name, in at most {MAX_NAME_CHARACTERS} characters.")
    return name


def _clean(text: str) -> str:
    if len(text) > MAX_FIELD_CHARACTERS:
        raise Refused("too-long", f"A field or comment holds at most {MAX_FIELD_CHARACTERS:,} characters.")
    # A browser can send half of a surrogate pair, which cannot be stored.
    return composed("\n".join(text.encode(errors="replace").decode().splitlines())).strip()
