"""A text model behind an OpenAI-compatible chat endpoint."""

from typing import Any

from pydantic import Field

from kspeech.server import DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT, KEY_VARIABLE, Server
from kspeech.settings import Device, Engine, Settings
from kspeech.text_models.chat import Completion
from kspeech.text_models.endpoint import ChatEndpoint
from kspeech.text_models.request import Request


class ServedOptions(Settings):
    concurrency: int = DEFAULT_CONCURRENCY
    timeout: float = DEFAULT_TIMEOUT
    key_variable: str = KEY_VARIABLE


class ServedTextOptions(ServedOptions):
    decoding: dict[str, Any] = Field(default_factory=dict)
    """Fields of the request, on top of greedy decoding. None removes one."""


class ServedTextModel:
    def __init__(self, engine: Engine, device: Device) -> None:
        options = engine.options_as(ServedTextOptions)
        self._server = Server(engine.base_url or "", **options.model_dump(exclude={"decoding"}))
        self._endpoint = ChatEndpoint(self._server, options.decoding)
        self._decoding = f" with {options.decoding}" if options.decoding else ""
        self.name, self.concurrency = engine.model, self._server.concurrency

    @property
    def identity(self) -> str:
        return self._server.identity_of(self.name) + self._decoding

    @property
    def version(self) -> str:
        return self._server.version_of(self.name) + self._decoding

    def complete(self, request: Request) -> Completion:
        body: dict[str, Any] = {"model": self.name, "messages": request.messages()}
        if request.schema:
            shape = {"name": request.schema.get("title", "reply"), "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        return self._endpoint.complete(body, request.max_tokens)
