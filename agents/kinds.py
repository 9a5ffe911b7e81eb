"""The gates of each kind of draft, for an agent's attempt and a reviewer's edit alike."""

from kspeech.agents.drafts import Content, Draft, Fields, Gate
from kspeech.agents.rulebook import open_rulebook
from kspeech.agents.store import Store
from kspeech.settings import look_up

_GATES = {
    "transfer": "kspeech.agents.transfer.gates:gates",
    "question": "kspeech.agents.questions:gates",
    "written": "kspeech.agents.questions:gates",
    "constraints": "kspeech.agents.recovery:gates",
    "rule": "kspeech.agents.rule_loop:gates",
}


def gates_for(content: Content) -> list[Gate]:
    return look_up(_GATES, content.kind, "kind of draft")(content) if content.kind in _GATES else []


def edited(draft: Draft, changes: Fields, reviewer: str, store: Store) -> Content:
    before = store.content(draft.version)
    after = before.having(fields=before.fields | changes).marked("edited")
    if draft.kind == "transfer":
        from kspeech.agents.transfer.gates import after_edit

        after = after_edit(before, after, open_rulebook(store).readings)
    elif draft.kind == "written" and "question" in changes:
        after = after.having(drafted_by=reviewer, model_written=False)
    return after.having(gates=gates_for(after))
