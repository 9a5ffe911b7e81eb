"""What the recipes that use agents share: opening the store, and sorting drafts by where they stand."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from kspeech.agents.agent import Agent, agents_model
from kspeech.agents.drafting import Drafting
from kspeech.agents.drafts import Content
from kspeech.agents.store import REVIEW_FOLDER, Entry, Store
from kspeech.bench import LeftOut
from kspeech.builder.recipes.request import BuildRequest
from kspeech.records import Provenance


@contextmanager
def drafting_for(request: BuildRequest) -> Iterator[tuple[Drafting, Agent]]:
    with Store(request.out, building=True) as store, Drafting(store) as drafting:
        store.require_reviewers(request.reviewers or store.reviewers)
        store.remember("review", request.review)
        agent = Agent(
            lambda: agents_model(lambda: request.profile, request.base_url, request.agent_model, request.concurrency),
            store.folder / REVIEW_FOLDER,
        )
        yield drafting, agent


@dataclass
class Sorted:
    accepted: dict[str, Entry] = field(default_factory=dict)
    waiting: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


def sorted_drafts(store: Store, ids: Iterable[str], request: BuildRequest) -> Sorted:
    """Without review, a draft is accepted unless it fails a gate or someone has spoken against it."""
    entries, drafts = store.entries(), Sorted()
    for name in ids:
        entry = entries[name]
        stands = entry.standing
        unreviewed = request.review == "none" and stands.state == "waiting" and not stands.rejected_by
        if stands.state == "approved" or (unreviewed and entry.passed):
            drafts.accepted[name] = entry
        elif stands.state == "rejected":
            drafts.left_out.append(LeftOut(id=name, stage="review", reason=stands.comment or "rejected by a reviewer"))
        elif stands.state in ("dropped", "failed"):
            content = store.content(entry.version)
            drafts.left_out.append(LeftOut(id=name, stage=content.stage, reason=content.problem))
        else:
            drafts.waiting.append(name)
            if unreviewed:
                failed = ", ".join(failure.name for failure in store.content(entry.version).failures)
                drafts.left_out.append(LeftOut(id=name, stage="gates", reason=f"waits for a person; fails {failed}"))
    return drafts


def provenance_of(content: Content, entry: Entry) -> Provenance:
    approved = entry.standing.state == "approved"
    return Provenance(
        drafted_by=content.drafted_by,
        model_written=content.model_written,
        review=entry.standing.review,
        approved_by=list(entry.standing.approved_by) if approved else [],
        rules=content.rules,
    )


def agent_models(provenances: Iterable[Provenance | None]) -> dict[str, str]:
    """The manifest's `agent`: every model that wrote one of the items."""
    names = sorted({each.drafted_by for each in provenances if each and each.model_written})
    return {"agent": ", ".join(names)} if names else {}
