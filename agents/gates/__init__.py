"""Checks in code. Each returns what is wrong, in words meant for an agent and a reviewer alike, or None."""

from collections.abc import Callable
from dataclasses import dataclass

from kspeech.agents.drafts import SHAPE, Draft, gate


@dataclass(frozen=True)
class Gate:
    name: str
    problem: Callable[[Draft], str | None]
    applies: Callable[[Draft], bool] = lambda draft: True
    needs_shape: bool = True
    """It is passed over once the `shape` gate, which comes first, has failed."""

    def run(self, draft: Draft) -> Draft:
        """The draft with this gate's result. A sound shape goes without saying."""
        misshapen = any(result.name == SHAPE for result in draft.gates)
        if (self.needs_shape and misshapen) or not self.applies(draft):
            return draft
        result = gate(self.name, self.problem(draft))
        return draft if self.name == SHAPE and result.passed else draft.having(gates=[*draft.gates, result])


def shape_gate(read: Callable[[Draft], object]) -> Gate:
    """`read` raises ValueError with what a reviewer has to mend."""

    def problem(draft: Draft) -> str | None:
        try:
            read(draft)
        except ValueError as error:
            return str(error)
        return None

    return Gate(SHAPE, problem)
