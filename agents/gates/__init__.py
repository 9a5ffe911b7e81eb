"""Checks in code. Each returns what is wrong, in words meant for an agent and a reviewer alike, or None."""

from kspeech.agents.drafts import Draft, Gate
from kspeech.settings import look_up

_GATES = {
    "transfer": "kspeech.agents.transfer.gates:gates",
    "question": "kspeech.agents.nodes.questions:gates",
    "written": "kspeech.agents.nodes.questions:gates",
    "constraints": "kspeech.agents.nodes.constraints:gates",
    "rule": "kspeech.agents.nodes.rules:gates",
}


def gates_for(draft: Draft) -> list[Gate]:
    """For an agent's attempt and a reviewer's edit alike."""
    return look_up(_GATES, draft.kind, "kind of draft")(draft) if draft.kind in _GATES else []
