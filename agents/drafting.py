"""Running the graph over many items: only those with work to do, several at once, each failing alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Self

from kspeech.agents.agent import Agent, MalformedReply
from kspeech.agents.authors import Author
from kspeech.agents.drafts import Content, Draft
from kspeech.agents.store import Entry, Store
from kspeech.calls import in_parallel
from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.progress import say, tracked

if TYPE_CHECKING:
    from kspeech.agents.graph import Graph


@dataclass(frozen=True)
class Job:
    """One draft that a build asks for."""

    id: str
    source_key: str
    start: Callable[[], Content]
    """The content before any agent has seen it. Called only if the item has to be drafted."""
    rules_key: str = ""


class Drafting:
    def __init__(self, store: Store) -> None:
        self.store = store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_graph" in vars(self):
            self._graph.close()

    @cached_property
    def _graph(self) -> Graph:
        # LangGraph takes seconds to import, which a build with nothing to do should not spend.
        from kspeech.agents.graph import Graph

        return Graph(self.store)

    def draft(self, author: Author, jobs: Sequence[Job], what: str = "Drafting") -> list[str]:
        """Bring each job as far as review. Returns a line for each that the model or its server failed on."""
        entries = self.store.entries()
        due = {job.id: job for job in jobs if _is_due(job, entries.get(job.id))}
        others = self._by_other_models(author.agent, [job.id for job in jobs if job.id not in due])
        stale = {job.id: job for job in jobs if job.id in others and not entries[job.id].touched}
        if kept := [name for draft_id, name in others.items() if draft_id not in stale]:
            say(f"Drafts by an earlier model ({_listed(kept)}) that reviewers have worked on are kept: {len(kept):,}.")
        failures = self._run_all(author, list(due.values()), entries, what)
        if stale:
            earlier, model = [others[draft_id] for draft_id in stale], author.agent.model
            say(f"Drafts by an earlier model ({_listed(earlier)}) to draft again with {model.version}: {len(stale):,}.")
            try:
                failures += self._run_all(author, list(stale.values()), entries, what)
            except ModelUnavailable as error:
                # A server that is off cannot say which model it has, and is not needed to render what it drafted.
                if model.name not in ("default", *earlier):
                    raise
                say(f"{error} The earlier drafts are kept.", style="yellow")
        return sorted(failures)

    def _by_other_models(self, agent: Agent, ids: Sequence[str]) -> dict[str, str]:
        """Those of these drafts that another model wrote, with its name."""
        models = self.store.models()
        written = {draft_id: models[draft_id] for draft_id in ids if draft_id in models}

        @cache
        def is_current(name: str, version: str | None) -> bool:
            if name != agent.model.name:
                return False
            # A draft that names no version is taken for the work of the first model seen under that name.
            return (version or self.store.first_value(f"version of {name}", agent.model.version)) == agent.model.version

        return {draft_id: name for draft_id, (name, version) in written.items() if not is_current(name, version)}

    def _run_all(self, author: Author, due: list[Job], entries: Mapping[str, Entry], what: str) -> list[str]:
        if not due:
            return []
        # Items that failed before go last, where they cannot pass for a model that is down.
        due.sort(key=lambda job: job.id in entries and entries[job.id].standing.state == "failed")
        graph, concurrency = self._graph, author.agent.model.concurrency

        def run(job: Job) -> str | None:
            return self._run(graph, author, job, entries.get(job.id))

        outcomes = tracked(in_parallel(run, due, concurrency), what, len(due))
        return [f"{job.id}: {problem}" for job, problem in outcomes if problem]

    def finish(self, author: Author, draft: Draft, render: Callable[[], None], check: Callable[[], None]) -> None:
        """Take an accepted draft's thread through its render and check steps."""
        from kspeech.agents.graph import Work

        self._graph.resume(Work(draft, author, render=render, check=check), "approved")

    def _run(self, graph: Graph, author: Author, job: Job, entry: Entry | None) -> str | None:
        from kspeech.agents.graph import Work

        same_source = entry is not None and entry.source_key == job.source_key
        sent_back = entry if entry and same_source and entry.standing.state == "sent-back" else None
        start = self._start(job, entry if same_source else None)

        def submit(content: Content) -> bool:
            if sent_back:
                return self.store.put(content, over=sent_back.revision)
            if entry and same_source:
                return self.store.put_unless_judged(content, over=entry.revision)
            # Whatever was decided meanwhile was decided about another source item.
            with self.store.db.transaction():
                return self.store.put(content, over=self.store.get(job.id).revision if entry else None)

        work = Work(start.having(source_key=job.source_key, rules_key=job.rules_key), author, submit)
        try:
            graph.resume(work, "sent-back") if sent_back else graph.start(work)
        except CallFailed as error:
            failed_before = entry is not None and same_source and entry.standing.state == "failed"
            if not same_source or failed_before:
                submit(work.content.having(stopped="failed", stage=work.stage, problem=str(error)))
            # Only failures that may mean a dead server count towards giving up on the rest.
            if not (isinstance(error, MalformedReply) or failed_before):
                raise
            return str(error)
        return None

    def _start(self, job: Job, entry: Entry | None) -> Content:
        """Afresh, unless reviewers have sent the draft back: what they asked for holds for every later attempt."""
        if entry is None:
            return job.start()
        last = self.store.content(entry.version)
        comments = [*last.comments, entry.standing.comment] if entry.standing.state == "sent-back" else last.comments
        if not comments:
            return job.start()
        return last.having(comments=comments, stopped=None, stage="", problem="", caught=[]).marked("retried", False)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(sorted(set(names)))


def _is_due(job: Job, entry: Entry | None) -> bool:
    if entry is None or entry.source_key != job.source_key or entry.standing.state in ("failed", "sent-back"):
        return True
    return entry.rules_key != job.rules_key and not entry.touched
