"""The LangGraph graph of each kind of draft, with a thread for each draft.

The state is the work in progress. Once that is submitted, the store alone says what becomes of it, and the thread
waits at review, since any decision can be undone. A thread that was killed starts again, which repeats no model call,
because `Agent` has the replies.
"""

import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypedDict, cast

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt
from langsmith import tracing_context

from kspeech.agents.agent import MalformedReply
from kspeech.agents.drafts import Draft, Kind
from kspeech.agents.gates import gates_for
from kspeech.agents.nodes import Context
from kspeech.agents.nodes.adapt import adapt, spoken_form
from kspeech.agents.nodes.audit import audit, meta_audit
from kspeech.agents.nodes.constraints import recover
from kspeech.agents.nodes.questions import probe, write_question
from kspeech.agents.nodes.rules import propose_rule
from kspeech.agents.nodes.tags import tag
from kspeech.agents.store import REVIEW_FOLDER
from kspeech.errors import CallFailed

MAX_ATTEMPTS = 3

type Node = Callable[[Draft, Context], Draft]


def gates(draft: Draft, context: Context) -> Draft:
    """The writer may have left findings of its own, about its reply and not the fields."""
    return draft.having(gates=[*draft.gates, *gates_for(draft)])


@dataclass(frozen=True, kw_only=True)
class Workflow:
    """Nodes in order. Each of the `checks` has an edge back to the writer, taken when it leaves a failed Gate."""

    before: Sequence[Node] = ()
    writer: Node
    checks: Sequence[Node] = (gates,)
    after: Sequence[Node] = ()


WORKFLOWS: dict[Kind, Workflow] = {
    "transfer": Workflow(before=[audit, meta_audit], writer=adapt, checks=[gates], after=[spoken_form]),
    "question": Workflow(writer=write_question, after=[probe]),
    "written": Workflow(writer=write_question),
    "constraints": Workflow(writer=recover),
    "tag": Workflow(writer=tag, checks=[]),
    "rule": Workflow(writer=propose_rule),
}
# A failure is stored under its node's name, or else this one.
_STAGES = {"meta_audit": "audit", "write_question": "draft", "propose_rule": "rule"}


class State(TypedDict, total=False):
    draft: Draft
    """Ids, text and the paths of clips."""
    attempts: int
    unanswered: bool
    """The draft failed for want of any reply, and not over a malformed one."""


def graph_of(workflow: Workflow) -> StateGraph[State, Context]:
    graph, writer = StateGraph(State, context_schema=Context), workflow.writer.__name__
    nodes = [*workflow.before, workflow.writer, *workflow.checks, *workflow.after]
    names = [*(node.__name__ for node in nodes), "submit"]
    graph.add_edge(START, names[0])
    for node, following in zip(nodes, names[1:], strict=True):
        edges = {"submit": "stopped", following: "done"} | ({writer: "retry"} if node in workflow.checks else {})
        graph.add_node(node.__name__, partial(_step, workflow, node, following), destinations=edges)
    graph.add_node(submit)
    graph.add_conditional_edges("submit", _outcome, {"waiting": "review", "stopped": END})
    graph.add_node("review", partial(review, writer), destinations={writer: "sent back"})
    return graph


def _step(workflow: Workflow, node: Node, following: str, state: State, runtime: Runtime[Context]) -> Command[str]:
    draft, attempts = state["draft"], state["attempts"] + (node is workflow.writer)
    try:
        draft = node(draft, runtime.context)
    except CallFailed as error:
        draft = draft.having(stopped="failed", stage=_STAGES.get(node.__name__, node.__name__), problem=str(error))
        return Command(update=State(draft=draft, unanswered=not isinstance(error, MalformedReply)), goto="submit")
    if draft.stopped:
        following = "submit"
    elif node in workflow.checks and draft.failures and attempts < MAX_ATTEMPTS:
        draft = draft.marked("retried").having(caught=[*draft.caught, *draft.failures])
        following = workflow.writer.__name__
    return Command(update=State(draft=draft, attempts=attempts), goto=following)


def submit(state: State, runtime: Runtime[Context]) -> None:
    runtime.context.store.submit(state["draft"])


def _outcome(state: State) -> str:
    return "stopped" if state["draft"].stopped else "waiting"


def review(writer: str, state: State) -> Command[str]:
    """Resuming runs a node again from its top, so this one only waits for the draft, as reviewers send it back."""
    return Command(update=State(draft=interrupt(state["draft"].id), attempts=0), goto=writer)


class Threads:
    """The threads of one bench."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._db = sqlite3.connect(context.store.folder / REVIEW_FOLDER / "checkpoints.sqlite", check_same_thread=False)
        self._db.execute("PRAGMA synchronous=NORMAL")
        self._saver = SqliteSaver(self._db, serde=JsonPlusSerializer(allowed_msgpack_modules=[Draft]))
        self._graphs = {kind: graph_of(workflow).compile(self._saver) for kind, workflow in WORKFLOWS.items()}

    def close(self) -> None:
        with self._saver.lock:
            self._db.close()

    def start(self, draft: Draft) -> State:
        """Run a new thread until it waits for review, or its draft is dropped or fails."""
        self._saver.delete_thread(draft.id)
        return self._run(draft, State(draft=draft, attempts=0))

    def send_back(self, draft: Draft) -> State:
        graph = self._graphs[draft.kind]
        waiting = graph.get_state(_config(draft))
        if not (waiting.interrupts and isinstance(waiting.values.get("draft"), Draft)):
            # The draft was dropped, or its checkpoint is lost or in an earlier format.
            self._saver.delete_thread(draft.id)
            graph.update_state(_config(draft), State(draft=draft), as_node="submit")
        return self._run(draft, Command(resume=draft))

    def _run(self, draft: Draft, given: Any) -> State:
        # Variables left over from another project would otherwise send every item to LangSmith.
        with tracing_context(enabled=False):
            # One checkpoint for each run, not for each step, keeps the file small.
            state = self._graphs[draft.kind].invoke(given, _config(draft), context=self._context, durability="exit")
        return cast(State, state)


def _config(draft: Draft) -> Any:
    return {"configurable": {"thread_id": draft.id}}
