"""The LangGraph graph of each kind of draft, with a thread for each draft.

The state is the work in progress. Once that is submitted, the store alone says what becomes of it, and the thread
waits at review, since any decision can be undone. A thread that was killed starts again, which repeats no model call,
because `Agent` has the replies.
"""

import sqlite3
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, TypedDict, cast

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt
from langsmith import tracing_context

from kspeech.agents.agent import MalformedReply
from kspeech.agents.drafts import Draft, Kind
from kspeech.agents.gates import Gate
from kspeech.agents.nodes import Context
from kspeech.agents.nodes.adapt import adapt, spoken_form
from kspeech.agents.nodes.audit import audit, meta_audit
from kspeech.agents.nodes.constraints import recover
from kspeech.agents.nodes.gates import gates_of
from kspeech.agents.nodes.meaning import CRITICS
from kspeech.agents.nodes.questions import probe, write_question
from kspeech.agents.nodes.rules import propose_rule
from kspeech.agents.nodes.tags import tag
from kspeech.agents.store import REVIEW_FOLDER
from kspeech.errors import CallFailed

MAX_ATTEMPTS = 3

type Node = Callable[[Draft, Context], Draft]


@dataclass(frozen=True, kw_only=True)
class Workflow:
    """The agents around one kind's gates. The last gate, and each critic, has an edge back to the writer."""

    before: Sequence[Node] = ()
    writer: Node
    critics: Sequence[Node] = ()
    """They follow the gates, and object as those do: by adding a failed result to the draft's `gates`."""
    after: Sequence[Node] = ()


WORKFLOWS: dict[Kind, Workflow] = {
    "transfer": Workflow(before=[audit, meta_audit], writer=adapt, critics=CRITICS, after=[spoken_form]),
    "question": Workflow(writer=write_question, after=[probe]),
    "written": Workflow(writer=write_question),
    "constraints": Workflow(writer=recover),
    "tag": Workflow(writer=tag),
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


def graph_of(kind: Kind) -> StateGraph[State, Context]:
    workflow = WORKFLOWS[kind]
    gates = {f"{gate.name}_gate": partial(_gate, gate) for gate in gates_of(kind)}
    before, critics, after = (
        {node.__name__: partial(_agent, node) for node in part}
        for part in (workflow.before, workflow.critics, workflow.after)
    )
    writer = workflow.writer.__name__
    nodes: dict[str, Any] = {**before, writer: partial(_writer, workflow.writer), **gates, **critics, **after}
    graph = StateGraph(State, context_schema=Context).add_edge(START, next(iter(nodes)))
    for name, following in pairwise([*nodes, "submit"]):
        graph.add_node(name, nodes[name])
        # Only the last gate goes back, so that the writer hears of every gate that failed.
        edges: dict[Hashable, str] = {"retry": writer} if name in [*list(gates)[-1:], *critics] else {}
        edges |= {} if name in gates else {"stopped": "submit"}
        if edges:
            graph.add_conditional_edges(name, partial(_route, "retry" in edges), edges | {"done": following})
        else:
            graph.add_edge(name, following)
    graph.add_node(submit).add_conditional_edges("submit", partial(_route, False), {"done": "review", "stopped": END})
    return graph.add_node(review).add_conditional_edges("review", lambda _: "sent back", {"sent back": writer})


def _route(may_retry: bool, state: State) -> str:
    if state["draft"].stopped:
        return "stopped"
    return "retry" if may_retry and state["draft"].failures and state["attempts"] < MAX_ATTEMPTS else "done"


def _agent(node: Node, state: State, runtime: Runtime[Context]) -> State:
    try:
        return State(draft=node(state["draft"], runtime.context))
    except CallFailed as error:
        stage = _STAGES.get(node.__name__, node.__name__)
        failed = state["draft"].having(stopped="failed", stage=stage, problem=str(error))
        return State(draft=failed, unanswered=not isinstance(error, MalformedReply))


def _writer(node: Node, state: State, runtime: Runtime[Context]) -> State:
    draft = state["draft"]
    if state["attempts"]:
        draft = draft.marked("retried").having(caught=[*draft.caught, *draft.failures])
    return _agent(node, State(draft=draft), runtime) | State(attempts=state["attempts"] + 1)


def _gate(gate: Gate, state: State) -> State:
    return State(draft=gate.run(state["draft"]))


def submit(state: State, runtime: Runtime[Context]) -> None:
    runtime.context.store.submit(state["draft"])


def review(state: State) -> State:
    """Resuming runs a node again from its top, so this one only waits for the draft, as reviewers send it back."""
    return State(draft=interrupt(state["draft"].id), attempts=0)


class Threads:
    """The threads of one bench."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._db = sqlite3.connect(context.store.folder / REVIEW_FOLDER / "checkpoints.sqlite", check_same_thread=False)
        self._db.execute("PRAGMA synchronous=NORMAL")
        self._saver = SqliteSaver(self._db, serde=JsonPlusSerializer(allowed_msgpack_modules=[Draft]))
        self._graphs = {kind: graph_of(kind).compile(self._saver) for kind in WORKFLOWS}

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
