"""A trial of the gates and critics on twins that are known to be right or wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kspeech.agents.drafts import CRITIQUES, Draft
from kspeech.agents.nodes import Context
from kspeech.agents.nodes.gates import gated
from kspeech.agents.nodes.meaning import CRITICS
from kspeech.errors import CallFailed
from kspeech.progress import tracked
from kspeech.runtime.calls import in_parallel

NO_FAULT = "no fault"
COLUMNS = ("twins", "gates", "embedding", "back-translation", "solver", "agent", "any", "unchecked")
"""Twins tried; those stopped by each check, by either of the agent model's, and by any; those with no usable reply."""
_COLUMN_OF = dict(zip(CRITIQUES, ("embedding", "back-translation", "solver"), strict=True))


class Case(NamedTuple):
    kind: str
    draft: Draft


class Outcome(NamedTuple):
    kind: str
    draft: Draft
    """With the back-translation, and every gate's and critic's result."""

    @property
    def columns(self) -> set[str]:
        found = {_COLUMN_OF.get(failure.name, "gates") for failure in self.draft.failures}
        held = {
            "agent": found & {"back-translation", "solver"},
            "any": found,
            "unchecked": "unchecked" in self.draft.marks,
        }
        return {"twins", *found, *(column for column, holds in held.items() if holds)}


@dataclass
class Trial:
    model: str
    outcomes: list[Outcome] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    """One line for each case that the server failed on, which no count includes."""

    @property
    def embedded(self) -> bool:
        return any(outcome.draft.similarity is not None for outcome in self.outcomes)

    @property
    def counts(self) -> dict[str, Counter[str]]:
        """By kind of fault, and then by the names in `COLUMNS`. Under `no fault`, each stop is a false alarm."""
        counts = defaultdict[str, Counter[str]](Counter)
        for outcome in sorted(self.outcomes, key=lambda outcome: (outcome.kind == NO_FAULT, outcome.kind)):
            counts[outcome.kind].update(outcome.columns)
        return dict(counts)


def try_critics(cases: Sequence[Case], context: Context) -> Iterator[Outcome | str]:
    """Every check sees every case, whatever the others found. A server's failure comes as a line of text."""

    def run(case: Case) -> Draft:
        draft = case.draft.without_critiques().having(gates=[])
        for critic in CRITICS:
            draft = critic(draft, context)
        return gated(draft)

    outcomes = in_parallel(run, cases, context.agent.model.concurrency)
    for case, draft in tracked(outcomes, "Trying the critics", len(cases)):
        yield f"{case.draft.id}: {draft}" if isinstance(draft, CallFailed) else Outcome(case.kind, draft)
