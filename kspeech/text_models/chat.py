"""What every text model takes and gives."""

from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class Chat:
    """One turn, decoded greedily."""

    user: str
    system: str | None = None
    max_tokens: int = 512
    schema: dict[str, Any] | None = None
    """A JSON Schema that the reply is asked, or made, to follow. The caller still validates it."""


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool = False
    """The reply reached its token budget."""
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    seconds: float | None = None
    heard: str | None = None
    """A cascade's transcript of the clip."""


class TextModel(Protocol):
    """Cheap to create: weights load on the first call."""

    @property
    def name(self) -> str: ...

    @property
    def identity(self) -> str:
        """Changes with anything that changes the replies. Holds no key."""

    @property
    def concurrency(self) -> int:
        """How many threads should call `complete` at once. A local model batches their calls."""

    def complete(self, chat: Chat) -> Completion:
        """Raises CallFailed for this chat alone, or ModelUnavailable."""
