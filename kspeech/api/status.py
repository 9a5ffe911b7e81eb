"""Where a bench stands: what is drafted, waiting, left out and done."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from kspeech.agents.desk import Agreement, Desk
from kspeech.agents.drafting import left_out
from kspeech.agents.drafts import Filter, Kind, State
from kspeech.agents.store import Store, has_store
from kspeech.bench import LeftOut, is_bench, open_bench
from kspeech.errors import BadInput
from kspeech.records import Language

_MAKE_ITEMS: tuple[Kind, ...] = ("transfer", "question", "written", "constraints")
_LEFT_OUT: tuple[State, ...] = ("rejected", "dropped", "failed")


@dataclass
class Status:
    folder: Path
    items: Counter[tuple[str, Language]] = field(default_factory=Counter)
    """In the bench as last written, by task and language."""
    review: Counter[str] = field(default_factory=Counter)
    """The model-written items among them, by how they were reviewed: `individual`, `bulk` or `none`."""
    drafts: dict[tuple[Kind, str], Counter[State]] = field(default_factory=dict)
    """By kind and task, as of now."""
    rendered: Counter[str] = field(default_factory=Counter)
    """Drafts whose clips are made, by task."""
    approvals: Counter[str] = field(default_factory=Counter)
    """Approved drafts: `individual` or `bulk`."""
    failing: Counter[str] = field(default_factory=Counter)
    """Waiting drafts, by the gate that they fail."""
    left_out: list[LeftOut] = field(default_factory=list)
    decisions: Counter[str] = field(default_factory=Counter)
    """By reviewer, without those that were undone."""
    agreement: Agreement | None = None

    def count(self, *states: State) -> int:
        return sum(counts[state] for counts in self.drafts.values() for state in states)


def status(folder: str | Path) -> Status:
    """`kspeech status`. Takes no lock, so it also works while a build runs."""
    found = Status(Path(folder))
    if not (is_bench(found.folder) or has_store(found.folder)):
        raise BadInput("this is not a bench, and no build has drafted anything here.", found.folder)
    if is_bench(found.folder):
        bench = open_bench(found.folder)
        found.items.update((item.task, item.language) for item in bench.items)
        found.review.update(made.review for item in bench.items if (made := item.provenance) and made.model_written)
        found.left_out = list(bench.manifest.left_out) if bench.manifest else []
    if has_store(found.folder):
        with Store(found.folder) as store:
            _add_drafts(found, store)
    return found


def _add_drafts(found: Status, store: Store) -> None:
    drafts: dict[tuple[Kind, str], Counter[State]] = defaultdict(Counter)
    for (kind, task, state), count in store.counts().items():
        drafts[kind, task][state] = count
    found.drafts, entries = dict(drafts), store.entries()
    found.rendered.update(store.rendered_by_task())
    found.approvals.update(store.approvals())
    failing = store.drafts(Filter(passed=False))
    found.failing.update(failure.name for draft in failing for failure in draft.failures)
    # The store knows of decisions that no build has written to the manifest yet.
    found.left_out = [entry for entry in found.left_out if entry.id not in entries or entry.stage == "check"]
    for kind, state in product(_MAKE_ITEMS, _LEFT_OUT):
        found.left_out += map(left_out, store.drafts(Filter(state, kind)))
    found.decisions.update(decision.reviewer for decision in store.in_force())
    found.agreement = Desk(store).agreement()
