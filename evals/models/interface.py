"""What the runner gives a model, and what it needs back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from pydantic import Field

from kspeech.errors import CallFailed
from kspeech.records import Language
from kspeech.server import DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT
from kspeech.settings import Device, Profile, Settings
from kspeech.text_models import Completion, Request

type Answered = tuple[Request, Completion | CallFailed]


class ModelEntry(Settings):
    """A file of `configs/models`."""

    name: str
    backend: str
    model: str | None = None
    """Hub id, local folder, served name, or `module:Class`."""
    revision: str | None = None
    max_seconds: float | None = Field(default=None, gt=0)
    """The longest clip that the model hears whole. None when no limit is known."""
    vision: bool = False
    system: dict[Language, str] = Field(default_factory=dict)
    decoding: dict[str, Any] = Field(default_factory=dict)
    """Passed to the back end on top of greedy decoding."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Particular to the back end, which checks them."""
    remote_code: bool = False
    """The model runs code from its hub repository."""
    serve: str | None = None
    """How to start the server, for a served entry."""
    notes: str | None = None


@dataclass(frozen=True)
class Access:
    """The user's options for reaching a model."""

    base_url: str | None = None
    concurrency: int = DEFAULT_CONCURRENCY
    timeout: float = DEFAULT_TIMEOUT
    batch_size: int | None = None
    trust_remote_code: bool = False
    device: Device = "cpu"
    profile: Profile | None = None
    """For the cascade, which is made of a profile's engines."""


class SpeechModel(Protocol):
    """Made as `Backend(entry, access)`, cheaply: weights load on the first question."""

    @property
    def identity(self) -> dict[str, Any]:
        """Everything beyond the entry that changes replies, such as the weights' commit. Holds no key."""

    @property
    def order(self) -> Literal["shuffled", "by-length"]:
        """A server fails fairly on shuffled requests; a local model pads less on sorted ones."""

    def ask(self, requests: Iterable[Request]) -> Iterator[Answered]:
        """Each question once, in any order, as soon as it is answered. May raise ModelUnavailable."""
