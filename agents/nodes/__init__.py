"""The graph's agents. Each takes a draft and returns it as it leaves it, or `draft.dropped(...)`."""

import os
import threading
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from kspeech.agents.agent import Agent, as_data
from kspeech.agents.drafts import Draft, Fields
from kspeech.agents.store import Store
from kspeech.agents.transfer.rulebook import Rulebook, open_rulebook
from kspeech.errors import KspeechError
from kspeech.progress import say

if TYPE_CHECKING:
    from kspeech.runtime.local.embedder import Embedder

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_OPENING = threading.Lock()


@dataclass
class Context:
    """What a node may use besides its draft. It is never checkpointed."""

    agent: Agent
    store: Store
    review: Literal["human", "none"] = "human"

    @cached_property
    def rulebook(self) -> Rulebook:
        return open_rulebook(self.store)

    def embedder(self) -> Embedder | None:
        with _OPENING:
            return self._embedder

    @cached_property
    def _embedder(self) -> Embedder | None:
        if (model := os.environ.get("KSPEECH_EMBEDDER") or EMBEDDER) == "none":
            return None
        from kspeech.runtime.local.embedder import Embedder

        try:
            return Embedder(model)
        except KspeechError as error:
            say(f"Twins are checked without the sentence embedding. {error}", style="yellow")
            return None

    def written(self, draft: Draft, fields: Fields, reason: str = "") -> Draft:
        """The draft with the fields that the agent has just written, which no gate has seen."""
        draft = draft.without_critiques()
        reasons = {who: said for who, said in (draft.reasons | {"agent": reason}).items() if said}
        return draft.by(self.agent.model).having(fields=fields, reasons=reasons, gates=[]).marked("edited", False)


def feedback(draft: Draft, *shown: str) -> str:
    """The end of a prompt: the `shown` fields of the last attempt, and what gates and reviewers want changed."""
    problems = [*(failure.reason for failure in draft.failures), *(f"A reviewer says: {c}" for c in draft.comments)]
    if not problems:
        return ""
    last = as_data(**{name: draft.fields.get(name) for name in shown})
    return f"\nYour last attempt was refused: {last}\nMend this: {' '.join(problems)}"
