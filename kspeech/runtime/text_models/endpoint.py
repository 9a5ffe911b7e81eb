"""OpenAI's chat route as servers really speak it: what they refuse in a request, and the shapes of their replies."""

import re
import time
from collections.abc import Mapping
from typing import Any

import orjson

from kspeech.errors import CallFailed
from kspeech.progress import say
from kspeech.runtime.server import Refused, Server
from kspeech.runtime.text_models.completion import Completion, ending_of

BUDGET_FIELDS = ("max_tokens", "max_completion_tokens")

_TEXT_PARTS = {"text": "text", "output_text": "text", "refusal": "refusal"}
_THINKING_PARTS = ("thinking", "reasoning", "redacted_thinking")
_NOT_SUPPORTED = re.compile(r"unsupported|not support|only|deprecated|not allowed|instead", re.IGNORECASE)
_TOO_LARGE = re.compile(r"too (?:large|long|high)|exceed|at most|maximum|must be (?:<|less|between)|range", re.I)
_ABOUT_THE_BUDGET = re.compile(r"max\w*tokens|context|output tokens|in the completion", re.IGNORECASE)
_CONTENT_FILTER = re.compile(r'"code": ?"(?:content_filter|content_policy_violation)"')


class ChatEndpoint:
    """Asks for greedy decoding within a budget, and gives way where the server refuses that. Never for `decoding`."""

    def __init__(self, server: Server, decoding: Mapping[str, Any]) -> None:
        self._server, self._decoding = server, decoding
        self._budget_field, self._greedy = BUDGET_FIELDS[0], True

    def complete(self, request: dict[str, Any], budget: int | None) -> Completion:
        while True:
            field, greedy = self._budget_field, self._greedy
            own = {"temperature": 0 if greedy else None, field: budget}
            if any(self._decoding.get(name) for name in BUDGET_FIELDS):
                del own[field]
            sent = {key: value for key, value in {**request, **own, **self._decoding}.items() if value is not None}
            started = time.monotonic()
            try:
                body = self._server.post("chat/completions", sent)
            except Refused as refusal:
                said, ours = refusal.said, own.keys() & sent.keys() - self._decoding.keys()
                if _CONTENT_FILTER.search(said):
                    return Completion("", "filtered")
                if "temperature" in ours and "temperature" in said and _NOT_SUPPORTED.search(said):
                    self._give_up_greedy(request["model"])
                elif field in ours and _ABOUT_THE_BUDGET.search(said) and _TOO_LARGE.search(said):
                    # Without one, the server gives all the room that it has, which is less.
                    budget = None
                elif BUDGET_FIELDS[0] in ours and BUDGET_FIELDS[1] in said:
                    self._budget_field = BUDGET_FIELDS[1]
                else:
                    raise
            else:
                return self._completion(body, round(time.monotonic() - started, 3), sampled=not greedy)

    def _give_up_greedy(self, model: str) -> None:
        was_greedy, self._greedy = self._greedy, False
        if was_greedy:
            say(f"{model} refuses temperature 0, so it samples at its own, and its replies may vary.", style="yellow")

    def _completion(self, body: bytes, seconds: float, *, sampled: bool) -> Completion:
        try:
            response = orjson.loads(body)
            choice, usage = response["choices"][0], response.get("usage") or {}
            ending = ending_of("error" if choice.get("error") else choice.get("finish_reason"))
            text = _text_of(choice.get("message") or {})
            # A model that was stopped while it thought has no content, and that is its reply.
            if text is None and ending == "whole":
                raise ValueError(choice)
            prompt_tokens, reply_tokens = (
                None if usage.get(count) is None else int(usage[count])
                for count in ("prompt_tokens", "completion_tokens")
            )
        except ValueError, LookupError, TypeError, AttributeError:
            problem = f"{self._server.address} sent something other than a reply: {self._server.quote(body)}"
            raise CallFailed(problem) from None
        served_model = self._server.redacted_reply(str(response.get("model") or "")) or None
        text = self._server.redacted_reply(text or "")
        return Completion(text, ending, prompt_tokens, reply_tokens, seconds, None, served_model, sampled)


def _text_of(message: dict[str, Any]) -> str | None:
    """None where the message has no text at all. Raises for a shape that may hold text which would be missed."""
    content = message.get("content")
    if isinstance(content, list):
        parts = [part for part in content if part["type"] not in _THINKING_PARTS]
        content = "".join(part[_TEXT_PARTS[part["type"]]] for part in parts)
    if not (content or "").strip():
        if spoken := message.get("audio"):
            content = spoken["transcript"]
        elif message.get("tool_calls"):
            raise ValueError(message)
        content = message.get("refusal") or content
    if not isinstance(content, str | None):
        raise TypeError(content)
    return content
