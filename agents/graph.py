"""The LangGraph graph that every draft passes through, with a thread for each.

    audit → write → gates → probe → spoken form → submit → REVIEW → render → check
              ↑───────┘ failed, a few times                 │ ↑────────────────┘
              ↑─────────────────────────────────────────────┘ sent back

The store says where a draft stands, and a checkpoint only where its thread is parked. So a thread that a kill
left anywhere else is started again, which costs no model call, since `Agent` has the replies.
"""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt
from langsmith import tracing_context

from kspeech.agents.authors import MAX_ATTEMPTS, Author
from kspeech.agents.drafts import Content
from kspeech.agents.store import REVIEW_FOLDER, Store

Verdict = Literal["approved", "sent-back"]


class Thread(TypedDict):
    """All that is checkpointed."""

    draft: str
    attempts: int
    stored: bool
    """The draft is in the store already, and the thread has only to reach its review."""


@dataclass
class Work:
    """What one run of a thread works on. It is never checkpointed."""

    content: Content
    author: Author
    submit: Callable[[Content], bool] = lambda content: False
    render: Callable[[], None] = lambda: None
    check: Callable[[], None] = lambda: None
    stage: str = "audit"


class Graph:
    def __init__(self, store: Store) -> None:
        self._db = sqlite3.connect(store.folder / REVIEW_FOLDER / "checkpoints.sqlite", check_same_thread=False)
        self._db.execute("PRAGMA synchronous=NORMAL")
        self._checkpoints = SqliteSaver(self._db)
        self._graph = _graph().compile(self._checkpoints)

    def close(self) -> None:
        with self._checkpoints.lock:
            self._db.close()

    def start(self, work: Work, *, stored: bool = False) -> None:
        """Run a new thread until it waits for review, or its item is dropped."""
        self._checkpoints.delete_thread(work.content.id)
        self._run(Thread(draft=work.content.id, attempts=0, stored=stored), work)

    def resume(self, work: Work, verdict: Verdict) -> None:
        if not self._graph.get_state(_config(work)).interrupts:
            self.start(work, stored=True)
        self._run(Command(resume=verdict), work)

    def _run(self, given: Any, work: Work) -> None:
        # Variables left over from another project would otherwise send every item to LangSmith.
        with tracing_context(enabled=False):
            self._graph.invoke(given, _config(work), context=work, durability="exit")


def _config(work: Work) -> Any:
    return {"configurable": {"thread_id": work.content.id}, "recursion_limit": 2 * MAX_ATTEMPTS + 12}


def _graph() -> StateGraph[Thread, Work]:
    graph = StateGraph(Thread, context_schema=Work)
    for node in (audit, write, gates, probe, spoken_form, submit, review, render, check):
        graph.add_node(node)
    graph.add_conditional_edges(START, lambda thread: "review" if thread["stored"] else "audit")
    graph.add_edge("spoken_form", "submit")
    graph.add_edge("render", "check")
    # A finished item waits again, since its approval can be undone.
    graph.add_edge("check", "review")
    return graph


def audit(state: Thread, runtime: Runtime[Work]) -> Command[str]:
    work = runtime.context
    work.content = work.author.audit(work.content)
    return Command(goto="submit" if work.content.stopped else "write")


def write(state: Thread, runtime: Runtime[Work]) -> Command[str]:
    work = runtime.context
    work.stage = work.author.stage
    work.content = work.author.write(work.content)
    return Command(update={"attempts": state["attempts"] + 1}, goto="submit" if work.content.stopped else "gates")


def gates(state: Thread, runtime: Runtime[Work]) -> Command[str]:
    work = runtime.context
    work.content = content = work.author.gated(work.content)
    if content.passed or state["attempts"] >= MAX_ATTEMPTS:
        return Command(goto="probe")
    work.content = content.marked("retried").having(caught=[*content.caught, *content.failures])
    return Command(goto="write")


def probe(state: Thread, runtime: Runtime[Work]) -> Command[str]:
    work = runtime.context
    work.stage = "probe"
    work.content = work.author.probe(work.content)
    return Command(goto="submit" if work.content.stopped else "spoken_form")


def spoken_form(state: Thread, runtime: Runtime[Work]) -> None:
    runtime.context.content = runtime.context.author.spoken(runtime.context.content)


def submit(state: Thread, runtime: Runtime[Work]) -> Command[str]:
    work = runtime.context
    work.submit(work.content)
    return Command(goto=END if work.content.stopped else "review")


def review(state: Thread) -> Command[str]:
    """Resuming runs a node again from its top, so this one does nothing but wait."""
    verdict: Verdict = interrupt(state["draft"])
    return Command(update={"attempts": 0}, goto="write" if verdict == "sent-back" else "render")


def render(state: Thread, runtime: Runtime[Work]) -> None:
    runtime.context.render()


def check(state: Thread, runtime: Runtime[Work]) -> None:
    runtime.context.check()
