"""Running the graph over many drafts: only those that the store lacks, several at once, each failing alone."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from kspeech.agents.agent import Agent
from kspeech.agents.desk import Desk
from kspeech.agents.drafts import Draft, Filter
from kspeech.agents.nodes import Context
from kspeech.agents.store import REVIEW_FOLDER, Entry, Store
from kspeech.bench import LeftOut
from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.progress import say, tracked
from kspeech.records import Item
from kspeech.runtime.calls import in_parallel
from kspeech.runtime.text_models import TextModel, open_text_model
from kspeech.settings import Engine, Profile

_UNNAMED = "default"


@dataclass(frozen=True)
class DraftOptions:
    profile: Callable[[], Profile]
    """Called only when its text model or its voice is needed."""
    base_url: str | None = None
    agent_model: str | None = None
    concurrency: int | None = None
    review: Literal["human", "none"] = "human"
    reviewers: int | None = None
    """Approvals that a draft needs. None keeps the folder's number."""

    def open_model(self) -> TextModel:
        """The served model if there is a base URL, for which no profile is needed; otherwise the profile's."""
        served = Engine(engine="served", model=_UNNAMED, base_url=self.base_url)
        engine = served if self.base_url else self.profile().text_model
        limit = {"concurrency": self.concurrency} if self.concurrency and engine.engine == "served" else {}
        engine = engine.model_copy(
            update={"model": self.agent_model or engine.model, "options": engine.options | limit}
        )
        if self.base_url:
            return open_text_model(engine)
        return open_text_model(engine, self.profile().device, self.profile().workers)


@dataclass
class Reviewed:
    accepted: dict[str, Entry] = field(default_factory=dict)
    """`Store.as_of` gives each draft as it was accepted."""
    waiting: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


@contextmanager
def open_drafter(folder: Path, options: DraftOptions) -> Iterator[Drafter]:
    with Store(folder, building=True) as store:
        Desk(store).require_reviewers(options.reviewers or store.reviewers)
        yield Drafter(Agent(options.open_model, store.folder / REVIEW_FOLDER), store, options.review)


class Drafter(Context):
    def draft(self, wanted: Iterable[Draft], what: str = "Drafting") -> list[str]:
        """Bring each blank draft as far as review. Returns a line for each that the model or its server failed on."""
        entries, models, is_current = self.store.entries(), self.store.models(), cache(self._is_current)
        due, outdated, kept = [], [], Counter[str]()
        for draft in wanted:
            if _is_due(draft, entries.get(draft.id)):
                due.append(draft)
            elif draft.id in models and not is_current(*models[draft.id]):
                if entries[draft.id].touched:
                    kept[models[draft.id][0]] += 1
                else:
                    outdated.append(draft)
        for name, count in kept.items():
            say(f"Drafts by an earlier model ({name}) that reviewers have worked on are kept: {count:,}.")
        failures = self._run(due, entries, what)
        if outdated:
            earlier, model = sorted({models[draft.id][0] for draft in outdated}), self.agent.model
            say(f"Drafts by an earlier model ({', '.join(earlier)}) to redo with {model.version}: {len(outdated):,}.")
            try:
                failures += self._run(outdated, entries, what)
            except ModelUnavailable as error:
                # A server that is off cannot say which model it has, and is not needed to render what it drafted.
                if model.name not in (_UNNAMED, *earlier):
                    raise
                say(f"{error} The earlier drafts are kept.", style="yellow")
        if (due or outdated) and (unchecked := self.store.count(Filter(mark="unchecked"))):
            say(f"Drafts whose meaning is unchecked, and which wait for a person: {unchecked:,}.", style="yellow")
        return sorted(failures)

    def reviewed(self, ids: Iterable[str]) -> Reviewed:
        """Without review, a draft is accepted unless it fails a gate or someone has spoken against it."""
        entries, drafts = self.store.entries(), Reviewed()
        for name in ids:
            entry, status = entries[name], entries[name].status
            unreviewed = self.review == "none" and status.state == "waiting" and not status.rejected_by
            if status.state == "approved" or (unreviewed and entry.passed):
                drafts.accepted[name] = entry
            elif status.state in ("rejected", "dropped", "failed"):
                drafts.left_out.append(left_out(self.store.as_of(entry)))
            else:
                drafts.waiting.append(name)
                if unreviewed:
                    failed = ", ".join(failure.name for failure in self.store.as_of(entry).failures)
                    reason = f"waits for a person; {f'fails {failed}' if failed else 'its meaning is unchecked'}"
                    drafts.left_out.append(LeftOut(id=name, stage="gates", reason=reason))
        return drafts

    def _is_current(self, name: str, version: str | None) -> bool:
        model = self.agent.model
        if name != model.name:
            return False
        # A draft that names no version is taken for the work of the first model seen under that name.
        return (version or self.store.first_value(f"version of {name}", model.version)) == model.version

    def _run(self, drafts: list[Draft], entries: Mapping[str, Entry], what: str) -> list[str]:
        if not drafts:
            return []
        # LangGraph takes seconds to import, which a build with nothing to do should not spend.
        from kspeech.agents.graph import Threads

        def run(blank: Draft) -> str | None:
            entry = entries.get(blank.id)
            draft = self._with_comments(blank, entry)
            sent_back = entry and entry.status.state == "sent-back" and draft.comments
            state = threads.send_back(draft) if sent_back else threads.start(draft)
            # Only failures that may mean a dead server count towards giving up on the rest.
            if state.get("unanswered") and blank.id not in failed_before:
                raise CallFailed(state["draft"].problem)
            return state["draft"].problem if state["draft"].stopped == "failed" else None

        failed_before = {name for name, entry in entries.items() if entry.status.state == "failed"}
        # They go last, where they cannot pass for a model that is down.
        drafts.sort(key=lambda draft: draft.id in failed_before)
        with closing(Threads(self)) as threads:
            outcomes = tracked(in_parallel(run, drafts, self.agent.model.concurrency), what, len(drafts))
            return [f"{draft.id}: {problem}" for draft, problem in outcomes if problem]

    def _with_comments(self, blank: Draft, entry: Entry | None) -> Draft:
        """Once reviewers have sent a draft back, work goes on from it, and what they asked for holds ever after."""
        if entry is None or entry.source_key != blank.source_key:
            return blank
        last = self.store.version(entry.version)
        if comments := last.comments + [entry.status.comment] * (entry.status.state == "sent-back"):
            last = last.having(comments=comments, stopped=None, stage="", problem="", caught=[])
            blank = last.having(source=blank.source, rules_key=blank.rules_key).marked("retried", False)
        return blank.having(revision=entry.revision)


def _is_due(draft: Draft, entry: Entry | None) -> bool:
    if entry is None or entry.source_key != draft.source_key or entry.status.state in ("failed", "sent-back"):
        return True
    return (entry.rules_key != draft.rules_key or entry.unchecked) and not entry.touched


def left_out(draft: Draft) -> LeftOut:
    """Of a draft that was rejected or dropped, or that failed."""
    if draft.state == "rejected":
        return LeftOut(id=draft.id, stage="review", reason=draft.comment or "rejected by a reviewer")
    return LeftOut(id=draft.id, stage=draft.stage, reason=draft.problem)


def agent_models(items: Iterable[Item]) -> dict[str, str]:
    """The manifest's `agent`: every model that wrote one of the items."""
    names = sorted({item.provenance.drafted_by for item in items if item.provenance and item.provenance.model_written})
    return {"agent": ", ".join(names)} if names else {}
