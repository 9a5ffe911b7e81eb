"""Everything that a reviewer can do. The web app and the spreadsheet call this, and decide nothing themselves."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any, Literal

from kspeech.agents.drafts import SHAPE, Action, Decision, Draft, Filter, ReviewStatus, State, person
from kspeech.agents.nodes.gates import gated
from kspeech.agents.store import Entry, Store
from kspeech.agents.transfer.rulebook import open_rulebook
from kspeech.errors import BadInput
from kspeech.records import composed
from kspeech.scorers.agreement import cohens_kappa

MAX_FIELD_CHARACTERS = 20_000
MAX_NAME_CHARACTERS = 80
_CLAIM_SECONDS = 300

Verdict = Literal["approve", "reject", "send-back"]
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
    """Drafts in the filter that need a look of their own: they fail a gate, or are clips, rules or suspects."""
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
        self.store = store

    def require_reviewers(self, count: int) -> None:
        """How many people must agree about each draft, also about those that are decided."""
        with self.store.transaction():
            if count != self.store.reviewers:
                self.store.remember("reviewers", count)
                for draft_id in {decision.draft for decision in self.store.decisions()}:
                    self._restate(draft_id, self.store.get(draft_id).version)

    def next_draft(self, reviewer: str, which: Filter | None = None, *, skip: Collection[str] = ()) -> Draft | None:
        """The riskiest draft that still needs this reviewer, passing over those that others are looking at."""
        name, which = _name(reviewer), which or Filter()
        needing = name if which.state == "waiting" else None
        with self.store.transaction():
            claimed = self.store.claimed_by_others(name)
            found = self.store.matching(which, needing=needing, skip=[*skip, *claimed], limit=1)
            if claimed and not found:
                found = self.store.matching(which, needing=needing, skip=skip, limit=1)
            for draft_id, entry in found.items():
                self.store.claim(draft_id, name, _CLAIM_SECONDS)
                return self.store.as_of(entry)
        return None

    def left_for(self, reviewer: str, which: Filter | None = None) -> int:
        """How many drafts in the filter have no verdict from this reviewer."""
        return self.store.count(which or Filter(), needing=_name(reviewer))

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
            if draft.kind == "suspect":
                raise Refused("state", "Suspect twins are kept or rejected, and cannot be sent back.")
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

    def decide(
        self, draft_id: str, revision: int, reviewer: str, verdict: Verdict, comment: str, *, despite_gates: bool
    ) -> Draft:
        """As the page decides: approving or rejecting a disputed draft settles it."""
        shown = (draft_id, revision, reviewer)
        if verdict == "send-back":
            return self.send_back(*shown, comment=comment)
        if self.store.get(draft_id).state == "disputed":
            return self.settle(*shown, approve=verdict == "approve", comment=comment, despite_gates=despite_gates)
        if verdict == "approve":
            return self.approve(*shown, comment=comment, despite_gates=despite_gates)
        return self.reject(*shown, comment=comment)

    def history(self, draft: Draft, reviewer: str) -> list[Decision]:
        """Without others' verdicts while the draft waits: κ means something only if each reviewer decides alone."""
        return [
            decision
            for decision in self.store.decisions(draft.id)
            if draft.state != "waiting"
            or decision.version != draft.version
            or person(decision.reviewer) == person(reviewer)
        ]

    def edit(
        self, draft_id: str, revision: int, reviewer: str, changes: Mapping[str, str], *, comment: str = ""
    ) -> Draft:
        """Change fields and run the gates again. The result is kept even if it fails them, and needs approval."""
        with self._shown(draft_id, revision) as draft:
            _require_content(draft)
        after = changed_fields(draft, changes)
        if not after:
            return draft
        # The gates may load a dictionary, so they run while others can still write.
        edited = self._edited(draft, after, _name(reviewer))
        with self._shown(draft_id, revision):
            before = {name: draft.fields[name] for name in after}
            details = {"before": before, "after": after, "made": self.store.put(edited)}
            return self._record(draft, reviewer, "edit", comment, details)

    def confirm(self, draft_id: str, revision: int, reviewer: str, *, clip: str, attribute: str, heard: bool) -> Draft:
        """Say whether the clip with this path has the `emotion` or `accent` that the voice was asked for."""
        with self._shown(draft_id, revision) as draft:
            if not any(known.path == clip and attribute in known.requested for known in draft.clips):
                raise Refused("clip", f"This draft has no such clip with a requested {attribute!r:.40}.")
            details = {"clip": clip, "attribute": attribute, "outcome": "kept" if heard else "changed"}
            return self._record(draft, reviewer, "confirm", "", details)

    def bulk(self, reviewer: str, which: Filter) -> Bulk:
        with self.store.transaction():
            as_of = self.store.newest_version()
            approvable = len(self._approvable(_name(reviewer), which, as_of))
            return Bulk(approvable, self.left_for(reviewer, which) - approvable, as_of)

    def approve_all(self, reviewer: str, which: Filter, *, as_of: int | None = None) -> int:
        """Approve the filter's waiting drafts that pass their gates, recorded as bulk. Returns how many."""
        name = _name(reviewer)
        details = {"filter": {key: value for key, value in asdict(which).items() if value is not None}}
        with self.store.transaction():
            batch, entries = self.store.next_decision_id(), self._approvable(name, which, as_of)
            shared: dict[str, Any] = {"reviewer": name, "action": "approve", "bulk": batch, "details": details}
            for draft_id, entry in entries.items():
                self.store.append(Decision(draft=draft_id, revision=entry.revision, version=entry.version, **shared))
                self._restate(draft_id, entry.version)
        return len(entries)

    def undo(self, reviewer: str, draft_id: str | None = None) -> list[str]:
        """Take back this reviewer's last decision (all of a bulk approval), or their last about one draft.

        Returns the ids of the drafts that changed. Repeating it goes further back.
        """
        name = _name(reviewer)
        with self.store.transaction():
            last = self.store.undoable(name, draft_id=draft_id)
            if not last:
                raise Refused("nothing-to-undo", f"{name} has no decision that can be undone.")
            if last[0].bulk and draft_id is None:
                last = self.store.undoable(name, bulk=last[0].bulk)
            for decision in last:
                draft = self.store.get(decision.draft)
                if decision.action == "edit" and (draft.approved_by or draft.rejected_by or draft.state != "waiting"):
                    raise Refused("built-on", "Someone has since decided on this edit. Edit the draft instead.")
                shown: dict[str, Any] = {"draft": draft.id, "revision": draft.revision, "version": decision.version}
                self.store.append(Decision(**shown, reviewer=name, action="undo", undoes=decision.id))
                self._restate(draft.id, decision.version)
        return [decision.draft for decision in last]

    def agreement(self) -> Agreement:
        """Cohen's κ between the first two people to judge the same content: fit as it stands, or not."""
        verdicts: dict[int, dict[str, bool]] = defaultdict(dict)
        for decision in self.store.in_force("approve", "reject", "edit", "send-back"):
            if decision.bulk is None:
                verdicts[decision.version].setdefault(person(decision.reviewer), decision.action == "approve")
        # In order of name, so that with two reviewers each of κ's raters is one person.
        pairs = [sorted(list(given.items())[:2]) for given in verdicts.values() if len(given) > 1]
        first, second = ([pair[side][1] for pair in pairs] for side in (0, 1))
        return Agreement(len(pairs), sum(pair[0][1] == pair[1][1] for pair in pairs), cohens_kappa(first, second))

    @contextmanager
    def _shown(self, draft_id: str, revision: int) -> Iterator[Draft]:
        with self.store.transaction():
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
        self.store.append(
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
        if action != "edit":
            self._restate(draft.id, draft.version)
        return self.store.get(draft.id)

    def _restate(self, draft_id: str, version: int) -> None:
        """Show this version of the draft, with what the decisions about it add up to."""
        draft = self.store.version(version)
        decisions = [decision for decision in self.store.in_force(draft_id=draft_id) if decision.version == version]
        self.store.show(draft, version, _status(decisions, draft.stopped or "waiting", self.store.reviewers))

    def _approvable(self, name: str, which: Filter, as_of: int | None) -> dict[str, Entry]:
        return {
            draft_id: entry
            for draft_id, entry in self.store.matching(which, needing=name).items()
            if entry.status.state == "waiting" and entry.passed and entry.kind not in ("clip", "rule", "suspect")
            if as_of is None or entry.version <= as_of
        }

    def _edited(self, draft: Draft, changes: dict[str, str], reviewer: str) -> Draft:
        before = self.store.version(draft.version)
        after = before.having(fields=before.fields | changes).marked("edited")
        if draft.kind == "transfer":
            from kspeech.agents.transfer.gates import after_edit

            after = after_edit(before, after, open_rulebook(self.store).readings)
        elif draft.kind == "written" and "question" in changes:
            after = after.having(drafted_by=reviewer, model_written=False)
        return gated(after)


def _status(decisions: Sequence[Decision], start: State, needed: int) -> ReviewStatus:
    """The outcome of the decisions in force about one version of a draft, which needs `needed` reviewers to agree."""
    votes: dict[str, Decision] = {}
    last = None
    for decision in decisions:
        if decision.action in ("approve", "reject", "settle"):
            votes[person(decision.reviewer)] = decision
        if decision.action not in ("edit", "confirm"):
            last = decision
    if last is None:
        return ReviewStatus(start)
    if last.action == "send-back":
        return ReviewStatus("sent-back", comment=last.comment)
    approvals = [vote for vote in votes.values() if _approves(vote)]
    rejections = [vote for vote in votes.values() if not _approves(vote)]
    state: State
    if last.action == "settle" or needed == 1 or (len(votes) >= needed and not (approvals and rejections)):
        state = "approved" if _approves(last) else "rejected"
    else:
        state = "disputed" if approvals and rejections else "waiting"
    looked = last.action == "settle" or sum(vote.bulk is None for vote in approvals) >= needed
    return ReviewStatus(
        state,
        "none" if state != "approved" else "individual" if looked else "bulk",
        [vote.reviewer for vote in approvals],
        [vote.reviewer for vote in rejections],
        "; ".join(vote.comment for vote in rejections if vote.comment),
    )


def _approves(vote: Decision) -> bool:
    return vote.action == "approve" or (vote.action == "settle" and bool(vote.details["approve"]))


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
