"""Which gates each kind of draft goes through."""

from collections.abc import Sequence

from kspeech.agents.drafts import CRITIQUES, Draft, Kind
from kspeech.agents.gates import Gate
from kspeech.settings import look_up

_GATES = {
    "transfer": "kspeech.agents.transfer.gates:GATES",
    "question": "kspeech.agents.nodes.questions:GATES",
    "written": "kspeech.agents.nodes.questions:GATES",
    "constraints": "kspeech.agents.nodes.constraints:GATES",
    "rule": "kspeech.agents.nodes.rules:GATES",
}


def gates_of(kind: Kind) -> Sequence[Gate]:
    return look_up(_GATES, kind, "kind of draft") if kind in _GATES else []


def gated(draft: Draft) -> Draft:
    """A reviewer's edit goes through the same gates as an agent's attempt does in the graph."""
    critiques = [result for result in draft.gates if result.name in CRITIQUES]
    draft = draft.having(gates=[])
    for each in gates_of(draft.kind):
        draft = each.run(draft)
    return draft.having(gates=[*draft.gates, *critiques])
