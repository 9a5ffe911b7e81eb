"""What every model gives, and what a text model is."""

from dataclasses import dataclass
from typing import Literal, Protocol

from kspeech.errors import CallFailed
from kspeech.text_models.request import Request

type Ending = Literal["whole", "cut", "loop", "filtered"]
"""The model ended its reply; it ran out of tokens; the engine stopped it for repeating; a content filter did."""

FILTERED = "the server's content filter stopped the reply"

_ENDINGS: dict[str, Ending] = {
    **dict.fromkeys(("", "stop", "eos", "eos_token", "end_turn", "stop_sequence", "tool_calls"), "whole"),
    **dict.fromkeys(("length", "max_tokens", "model_length", "model_context_window_exceeded"), "cut"),
    **dict.fromkeys(("content_filter", "safety", "sensitive", "refusal"), "filtered"),
    "repetition": "loop",
}


def ending_of(finish_reason: str | None) -> Ending:
    """Raises CallFailed for `abort`, `error` and any other reason that does not vouch for the text."""
    # Some servers add a detail, as in `content_filter: OTHER`.
    reason = (finish_reason or "").partition(":")[0].strip().lower()
    if reason not in _ENDINGS:
        raise CallFailed(f"the reply was broken off, for the reason {reason!r:.60}")
    return _ENDINGS[reason]


@dataclass(frozen=True)
class Completion:
    text: str
    ending: Ending = "whole"
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    seconds: float | None = None
    heard: str | None = None
    """A cascade's transcript of the clip."""
    served_model: str | None = None
    """The model that the server says it used."""
    sampled: bool = False
    """The server refused greedy decoding."""

    @property
    def cut_off(self) -> bool:
        return self.ending == "cut"


class TextModel(Protocol):
    """Cheap to create: weights load on the first call."""

    @property
    def name(self) -> str: ...

    @property
    def identity(self) -> str:
        """Changes with anything that changes the replies. Holds no key."""

    @property
    def version(self) -> str:
        """Which model it is, wherever it runs: a restarted server often has another port."""

    @property
    def concurrency(self) -> int:
        """How many threads should call `complete` at once. A local model batches their calls."""

    def complete(self, request: Request) -> Completion:
        """Raises CallFailed for this request alone, or ModelUnavailable."""
