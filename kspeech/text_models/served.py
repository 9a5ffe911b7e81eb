"""A text model behind an OpenAI-compatible chat endpoint."""

import time
from typing import Any

import orjson

from kspeech.errors import CallFailed
from kspeech.server import DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT, KEY_VARIABLE, Server
from kspeech.settings import Device, Engine, Settings
from kspeech.text_models.chat import Chat, Completion


class ServedOptions(Settings):
    concurrency: int = DEFAULT_CONCURRENCY
    timeout: float = DEFAULT_TIMEOUT
    key_variable: str = KEY_VARIABLE


class ServedTextModel:
    def __init__(self, engine: Engine, device: Device) -> None:
        self._server = Server(engine.base_url or "", **engine.options_as(ServedOptions).model_dump())
        self.name = engine.model
        self.identity = f"{engine.model} at {self._server.address}"
        self.concurrency = self._server.concurrency

    def complete(self, chat: Chat) -> Completion:
        system = [{"role": "system", "content": chat.system}] if chat.system else []
        request: dict[str, Any] = {
            "model": self.name,
            "messages": [*system, {"role": "user", "content": chat.user}],
            "temperature": 0,
            "max_tokens": chat.max_tokens,
        }
        if chat.schema:
            shape = {"name": chat.schema.get("title", "reply"), "schema": chat.schema}
            request["response_format"] = {"type": "json_schema", "json_schema": shape}
        return chat_completion(self._server, request)


def chat_completion(server: Server, request: dict[str, Any]) -> Completion:
    if server.address.startswith("https://api.openai.com/"):
        # OpenAI's newer models refuse the name that every other server expects.
        request = {"max_completion_tokens" if key == "max_tokens" else key: value for key, value in request.items()}
    started = time.monotonic()
    body = server.post("chat/completions", request)
    seconds = round(time.monotonic() - started, 3)
    try:
        response = orjson.loads(body)
        choice, usage = response["choices"][0], response.get("usage") or {}
        cut_off = choice.get("finish_reason") == "length"
        text = _message_text(choice["message"], cut_off)
        prompt_tokens, reply_tokens = (
            None if usage.get(count) is None else int(usage[count]) for count in ("prompt_tokens", "completion_tokens")
        )
    except ValueError, LookupError, TypeError, AttributeError:
        raise CallFailed(f"{server.address} sent something other than a reply: {server.quote(body)}") from None
    if not text and choice.get("finish_reason") in ("content_filter", "error", "abort"):
        raise CallFailed(f"{server.address} gave no reply, for the reason '{choice['finish_reason']}'")
    return Completion(server.without_key(text), cut_off, prompt_tokens, reply_tokens, seconds)


def _message_text(message: dict[str, Any], cut_off: bool) -> str:
    content = message.get("content")
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    if content is None:
        # A model that spent its whole budget thinking has no content, and that is its reply.
        content = message.get("refusal") or (message.get("audio") or {}).get("transcript") or ("" if cut_off else None)
    if not isinstance(content, str):
        raise TypeError(content)
    return content
