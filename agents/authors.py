"""An Author fills in the graph's steps for one kind of draft."""

from abc import ABC, abstractmethod

from kspeech.agents.agent import Agent, as_data
from kspeech.agents.drafts import Content, Fields
from kspeech.agents.kinds import gates_for

MAX_ATTEMPTS = 3


class Author(ABC):
    """Each step returns the content as it leaves it, or `content.dropped(...)`."""

    stage = "draft"
    """What `write` is called where items that were left out are counted."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    def audit(self, content: Content) -> Content:
        return content

    @abstractmethod
    def write(self, content: Content) -> Content:
        """New fields. The content holds the last attempt, if there was one, and what was wrong with it."""

    def gated(self, content: Content) -> Content:
        """`write` may have left findings of its own, about the reply and not the fields."""
        return content.having(gates=[*content.gates, *gates_for(content)])

    def probe(self, content: Content) -> Content:
        return content

    def spoken(self, content: Content) -> Content:
        return content

    def written(self, content: Content, fields: Fields, reason: str) -> Content:
        reasons = {who: said for who, said in (content.reasons | {"agent": reason}).items() if said}
        content = content.by(self.agent.model).having(fields=fields, reasons=reasons, gates=[])
        return content.marked("edited", holds=False)


def feedback(content: Content, *shown: str) -> str:
    """The end of a prompt: the `shown` fields of the last attempt, and what gates and reviewers want changed."""
    problems = [*(failure.reason for failure in content.failures), *(f"A reviewer says: {c}" for c in content.comments)]
    if not problems:
        return ""
    last = as_data(**{name: content.fields.get(name) for name in shown})
    return f"\nYour last attempt was refused: {last}\nMend this: {' '.join(problems)}"
