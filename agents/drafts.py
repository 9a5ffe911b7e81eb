"""The Draft that waits for a person, and the Decision that a person makes about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from pydantic import Field

from kspeech.records import Check, Item, Language, Outcome, Provenance, Record

if TYPE_CHECKING:
    from kspeech.runtime.text_models import TextModel

Kind = Literal["transfer", "question", "written", "constraints", "tag", "clip", "rule", "suspect"]
"""An English item adapted to Korean; a KMMAU question by an agent; one that a person writes after listening;
constraints recovered from a Korean instruction; a proposed tag; a clip that failed its check; a proposed rule;
twins that models get right in one language only."""

State = Literal["waiting", "disputed", "sent-back", "approved", "rejected", "dropped", "failed"]
"""People reject; agents and rules drop. `failed` means that the model or its server did."""

Action = Literal["approve", "reject", "edit", "send-back", "settle", "confirm", "undo"]
Flag = Literal["corrected", "doubted", "swapped", "redesigned", "flagged", "retried", "edited", "unchecked"]
"""The gold answer was corrected, or one auditor doubted it; the content was swapped or redesigned; the spoken
form has flags; the agent needed more than one attempt; a person edited it; a critic gave no usable reply,
or objected to text that was then edited."""

type Fields = dict[str, str]
"""Text by field name. A field that holds a list, such as `choices`, has one entry on each line."""

SHAPE = "shape"
"""The gate that no one can overrule: a draft that fails it cannot be made into an Item."""
CRITIQUES = ("similar", "meaning", "solver")
"""The results in `gates` that come from a model and not from code, and so are not made again after an edit."""
SEPARATOR = "; "
"""Between several findings about one clip."""


class GateResult(Record):
    """The result of one gate or critic."""

    name: str
    passed: bool
    reason: str = ""


def gate(name: str, problem: str | None) -> GateResult:
    return GateResult(name=name, passed=not problem, reason=problem or "")


class DraftClip(Record):
    """A clip for the reviewer to hear."""

    path: str
    """Inside the bench folder."""
    language: Language
    role: Literal["draft", "twin", "source"]
    text: str = ""
    """What it should say."""
    check: Check | None = None
    requested: dict[str, str] = Field(default_factory=dict)
    """The emotion and accent that the voice was asked for, which only a listener can confirm."""
    outcomes: dict[str, Outcome] = Field(default_factory=dict)


class ReviewStatus(NamedTuple):
    """What the decisions about one version of a draft add up to."""

    state: State
    review: Literal["none", "bulk", "individual"] = "none"
    approved_by: Sequence[str] = ()
    rejected_by: Sequence[str] = ()
    comment: str = ""


class Draft(Record):
    """What an agent, or a person's edit, puts before the reviewers, and where it stands."""

    id: str
    kind: Kind
    task: str
    source: Fields = Field(default_factory=dict)
    """Shown beside the draft, read-only."""
    fields: Fields = Field(default_factory=dict)
    """What a reviewer may edit. `spoken`, where there is one, is the spoken form."""
    spoken_flags: list[str] = Field(default_factory=list)
    gates: list[GateResult] = Field(default_factory=list)
    back_translation: Fields = Field(default_factory=dict)
    similarity: float | None = None
    """The Korean text put back into English, and the cosine of the twins' embeddings. Both go when the text changes."""
    reasons: Fields = Field(default_factory=dict)
    """What each agent said: `reviewer`, `meta-reviewer`, `correction`, `agent`; and why it is `unchecked`."""
    rules: list[str] = Field(default_factory=list)
    """Ids of the rules that the agent cited or was given."""
    marks: list[Flag] = Field(default_factory=list)
    clips: list[DraftClip] = Field(default_factory=list)
    parent: str | None = None
    """For a clip: the draft that it was rendered from."""

    drafted_by: str = ""
    model_version: str = ""
    """Tells apart models that were served under one name. Drafts of kspeech 0.2 have none."""
    model_written: bool = True
    comments: list[str] = Field(default_factory=list)
    """What reviewers asked for when they sent earlier revisions back."""
    caught: list[GateResult] = Field(default_factory=list)
    """Gates that failed the agent's earlier attempts."""
    stopped: Literal["dropped", "failed"] | None = None
    stage: str = ""
    problem: str = ""
    """Where and why it was dropped or failed."""

    item: Item | None = None
    """The source item, for the gates and the recipe."""
    source_key: str = ""
    rules_key: str = ""
    """Hashes of the source and of the rules that applied, which tell a build what to draft again."""
    notes: dict[str, Any] = Field(default_factory=dict, exclude=True)
    """What one node leaves for a later one. Never stored."""

    revision: int = 0
    """Rises whenever the text or the state changes. A decision names the one that was shown."""
    version: int = 0
    """Names the text alone. Later text, of any draft, has a higher version."""
    state: State = "waiting"
    review: Literal["none", "bulk", "individual"] = "none"
    approved_by: list[str] = Field(default_factory=list)
    rejected_by: list[str] = Field(default_factory=list)
    comment: str = ""
    """Why it was rejected or sent back."""

    def having(self, **values: object) -> Self:
        return self.model_copy(update=values)

    def by(self, model: TextModel) -> Self:
        return self.having(drafted_by=model.name, model_version=model.version, model_written=True)

    def marked(self, mark: Flag, holds: bool = True) -> Self:
        others = [other for other in self.marks if other != mark]
        return self.having(marks=[*others, mark] if holds else others)

    def without_critiques(self) -> Self:
        """What critics said of a text does not hold for another."""
        gates = [result for result in self.gates if result.name not in CRITIQUES]
        reasons = {who: said for who, said in self.reasons.items() if who != "unchecked"}
        return self.having(gates=gates, reasons=reasons, back_translation={}, similarity=None).marked(
            "unchecked", False
        )

    def dropped(self, stage: str, problem: str) -> Self:
        return self.having(stopped="dropped", stage=stage, problem=problem)

    @property
    def source_item(self) -> Item:
        assert self.item is not None, f"a {self.kind} draft has no source item"
        return self.item

    @property
    def provenance(self) -> Provenance:
        return Provenance(
            drafted_by=self.drafted_by,
            model_written=self.model_written,
            review=self.review,
            approved_by=self.approved_by if self.state == "approved" else [],
            rules=self.rules,
        )

    @property
    def passed(self) -> bool:
        return not self.stopped and not self.failures and "unchecked" not in self.marks

    @property
    def failures(self) -> list[GateResult]:
        return [result for result in self.gates if not result.passed]

    @property
    def risk(self) -> float:
        """From 0 to 1: an order for the queue, not a probability."""
        weights = [0.7 for _ in self.failures] + [_MARK_RISKS[mark] for mark in self.marks]
        weights += [_KIND_RISKS.get(self.kind, 0.0), min(sum(map(len, self.fields.values())) / 10_000, 0.1)]
        weights += [] if self.similarity is None else [(1 - self.similarity) / 2]
        safe = 1.0
        for weight in weights:
            safe *= 1 - weight
        return round(1 - safe, 4)


_MARK_RISKS: dict[Flag, float] = {
    "corrected": 0.6,
    "unchecked": 0.5,
    "doubted": 0.4,
    "redesigned": 0.4,
    "swapped": 0.3,
    "flagged": 0.25,
    "retried": 0.2,
    "edited": 0.0,
}
# One rule changes many drafts, so it is worth deciding before them.
_KIND_RISKS: dict[Kind, float] = {"rule": 1.0, "suspect": 0.5, "written": 0.3}


class Decision(Record):
    """One row of the append-only record."""

    id: int = 0
    draft: str
    revision: int
    version: int
    reviewer: str
    action: Action
    comment: str = ""
    bulk: int | None = None
    """Shared by the approvals of one bulk action."""
    details: dict[str, Any] = Field(default_factory=dict)
    """An edit's `before` and `after`; a settlement's `approve`; `despite_gates`; what was confirmed."""
    undoes: int | None = None
    at: str = ""
    """UTC, ISO 8601."""


@dataclass(frozen=True)
class Filter:
    """Which drafts. None means any."""

    state: State | None = "waiting"
    kind: Kind | None = None
    task: str | None = None
    passed: bool | None = None
    gate: str | None = None
    """The name of a gate that failed."""
    mark: Flag | None = None
    max_risk: float | None = None
    text: str | None = None
    """Occurs in the id, the source or the fields, in any letter case."""


def person(reviewer: str) -> str:
    """`Kim` and `kim` are one reviewer."""
    return reviewer.casefold()


def lines_of(field: str) -> list[str]:
    return [line.strip() for line in field.split("\n") if line.strip()]


def as_lines(entries: list[str]) -> str:
    return "\n".join(" ".join(entry.split()) for entry in entries)
