"""One request to any model: a speech model, a judge or an agent. It builds the messages, and it is what gets hashed."""

from collections.abc import Sequence
from dataclasses import dataclass, make_dataclass
from pathlib import Path
from typing import Any, Protocol

from kspeech.records import Language
from kspeech.runtime.cache import content_key

type Message = dict[str, Any]

_FIRST_FIELDS = ("text", "system", "max_tokens", "schema", "language", "sound", "images")
"""These have fixed places in the keys that runs and review stores hold. Any other joins the key when it is set."""
_TextKey = make_dataclass("_TextKey", ("user", "system", "max_tokens", "schema"))


class Recording(Protocol):
    @property
    def digest(self) -> str: ...

    @property
    def seconds(self) -> float: ...

    @property
    def wav(self) -> Path | None:
        """The same clip as a plain WAV file, where one exists."""

    def __call__(self) -> Any:
        """Decodes it to a `Sound`, already within the model's limit, or raises CallFailed."""


@dataclass(frozen=True, eq=False)
class Request:
    text: str | None
    system: str | None = None
    max_tokens: int = 512
    schema: dict[str, Any] | None = None
    """A JSON Schema that the reply is asked, or made, to follow. The caller still validates it."""
    language: Language | None = None
    """Of the item that is asked. A judge's or an agent's request has none."""
    sound: Recording | None = None
    images: Sequence[Path] = ()

    @property
    def seconds(self) -> float:
        return self.sound.seconds if self.sound else 0.0

    def messages(self, media: Sequence[dict[str, Any]] | None = None) -> list[Message]:
        """In OpenAI's chat format. With `media`, the back end's own parts for the clip and images, it is in parts."""
        text = [{"type": "text", "text": self.text}] if self.text else []
        messages: list[Message] = [{"role": "system", "content": self.system}] if self.system else []
        return [*messages, {"role": "user", "content": self.text or "" if media is None else [*media, *text]}]

    def key(self, engine: str) -> str:
        """Under which the reply is kept. `engine` is the identity of the model and its settings."""
        later = {name: value for name, value in vars(self).items() if value and name not in _FIRST_FIELDS}
        first: object = _TextKey(self.text, self.system, self.max_tokens, self.schema)
        if self.language or self.sound or self.images:
            clip = self.sound and self.sound.digest
            first = (self.language, self.text, self.system, self.max_tokens, clip, *self.images)
            later |= {"schema": self.schema} if self.schema else {}
        return content_key(engine, first, *filter(None, [later]))
