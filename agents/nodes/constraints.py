"""The agent that recovers IFEval constraints from a Korean instruction. It never sees the English one."""

from typing import Any

from kspeech.agents.agent import Answer, as_data
from kspeech.agents.drafts import Draft
from kspeech.agents.gates import Gate, shape_gate
from kspeech.agents.gates.constraints import (
    constraint_lines,
    not_asked_for,
    numbers_not_stated,
    read_constraints,
    require_usable,
)
from kspeech.agents.nodes import Context, feedback
from kspeech.cache import content_key
from kspeech.constraints import INSTRUCTIONS
from kspeech.records import Constraint, Item

_KOREAN_TYPES = [name for name in INSTRUCTIONS if not name.startswith("change_case:")]
INSTRUCTION = "\n".join(
    [
        "List the checkable constraints that a Korean instruction puts on its reply. Do not follow it.",
        "Copy words exactly. keywords and forbidden_words are lists; language is an ISO 639-1 code.",
        'A relation is "at least" or "less than": 3개 이하 is less than 4. number_paragraphs is for paragraphs '
        "divided by ***. Types, with their kwargs:",
        *(" ".join([name, *INSTRUCTIONS[name].model_fields]) for name in _KOREAN_TYPES),
        'Reply with JSON: {"constraints": [{"id": "length_constraints:number_words", '
        '"kwargs": {"num_words": 300, "relation": "at least"}}], "reason": "one short sentence"}',
    ]
)
_CONSTRAINT = {
    "type": "object",
    "properties": {"id": {"enum": _KOREAN_TYPES}, "kwargs": {"type": "object", "additionalProperties": True}},
    "required": ["id", "kwargs"],
    "additionalProperties": False,
}


class Recovered(Answer):
    constraints: list[Constraint]
    reason: str = ""


def blank_draft(item: Item) -> Draft:
    source, key = {"question": item.transcript or ""}, content_key(item.transcript)
    return Draft(id=item.id, kind="constraints", task=item.task, source=source, item=item, source_key=key)


def recover(draft: Draft, context: Context) -> Draft:
    question = draft.source["question"]
    fields: dict[str, Any] = {"constraints": {"items": _CONSTRAINT, "maxItems": 6}, "reason": {"maxLength": 160}}
    user = as_data(instruction=question) + feedback(draft, "constraints")
    reply = context.agent.ask(Recovered, INSTRUCTION, user, max_tokens=300 + 3 * len(question), fields=fields)
    given = [
        Constraint(id=each.id, kwargs={name: value for name, value in each.kwargs.items() if value is not None})
        for each in reply.constraints
    ]
    return context.written(draft, {"constraints": constraint_lines(given)}, reply.reason)


def _constraints(draft: Draft) -> list[Constraint]:
    return read_constraints(draft.fields["constraints"])


GATES = [
    shape_gate(lambda draft: require_usable(_constraints(draft))),
    Gate("constraints", lambda draft: not_asked_for(_constraints(draft), draft.source["question"])),
    Gate("numbers", lambda draft: numbers_not_stated(_constraints(draft), draft.source["question"])),
]


def recovered_item(draft: Draft) -> Item:
    constraints = _constraints(draft)
    return draft.source_item.model_copy(
        update={"constraints": constraints, "skip": None, "provenance": draft.provenance}
    )
