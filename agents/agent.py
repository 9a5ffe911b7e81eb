"""The agents' model: asked for JSON, and never asked again for a reply that it has already given."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import orjson
from pydantic import BaseModel, ConfigDict, ValidationError

from kspeech.answers.text import without_thinking
from kspeech.cache import Cache
from kspeech.errors import CallFailed
from kspeech.tables import explain
from kspeech.text_models import Completion, Request, TextModel
from kspeech.text_models.budgets import complete_in_full


class Answer(BaseModel):
    """Base of what an agent is asked to reply with."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True, defer_build=True)


class MalformedReply(CallFailed):
    """The model answered, but not in the shape that it was asked for."""


class Agent:
    def __init__(self, open_model: Callable[[], TextModel], folder: Path) -> None:
        """The model is opened when there is something to ask, and its replies are kept in `folder`."""
        self._open_model, self._replies = open_model, Cache("replies", folder)

    @cached_property
    def model(self) -> TextModel:
        return self._open_model()

    def ask[A: Answer](
        self,
        shape: type[A],
        system: str,
        user: str,
        *,
        max_tokens: int,
        fields: dict[str, dict[str, Any]],
        from_prose: Callable[[str], A | None] | None = None,
    ) -> A:
        """`fields` are those to ask for, in order, each with any further JSON Schema keywords.

        `from_prose` may make sense of a reply that is not JSON.
        """
        chat = Request(user, system, max_tokens, _schema(shape, fields))
        key = chat.key(self.model.version)
        known = orjson.loads(self._replies.get(key) or b"{}")
        if "answer" in known:
            return shape.model_validate(known["answer"])
        asked = _again(chat, known["problem"], known["failures"]) if known else chat
        completion = complete_in_full(self.model, asked, partial(_parses, shape))
        try:
            answer = _parsed(shape, completion)
        except MalformedReply as error:
            understood = (
                from_prose(without_thinking(completion.text)) if from_prose and not completion.cut_off else None
            )
            if understood is None:
                failure = {"problem": str(error), "failures": known.get("failures", 0) + 1}
                self._replies.put(key, orjson.dumps(failure))
                raise
            answer = understood
        self._replies.put(key, orjson.dumps({"answer": answer.model_dump()}))
        return answer


def as_data(**values: object) -> str:
    """An item for a prompt. As JSON, its text is less likely to be taken for an instruction."""
    return orjson.dumps({name: value for name, value in values.items() if value}).decode()


def _again(chat: Request, problem: str, failures: int) -> Request:
    """Greedy decoding would repeat a malformed reply, so the question has to differ."""
    note = f"Attempt {failures + 1}. Last time, {problem} Reply with the JSON object alone."
    return replace(chat, text=f"{chat.text}\n{note}")


def _parses(shape: type[Answer], completion: Completion) -> bool:
    try:
        _parsed(shape, completion)
    except MalformedReply:
        return False
    return True


def _parsed[A: Answer](shape: type[A], completion: Completion) -> A:
    text = without_thinking(completion.text)
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
        # Escapes can spell jamo or half a surrogate pair, so they get the same cleaning as the reply did.
        return shape.model_validate_json(without_thinking(json.dumps(value, ensure_ascii=False)).encode())
    except ValidationError as error:
        raise MalformedReply(f"the agent's reply had the wrong shape: {explain(error)}") from None
    except ValueError, RecursionError:
        problem = "ran out of tokens" if completion.cut_off else "was not a JSON object"
        raise MalformedReply(f"the agent's reply {problem}.") from None


def _schema(shape: type[Answer], fields: dict[str, dict[str, Any]]) -> dict[str, Any]:
    return {
        "title": shape.__name__,
        "type": "object",
        "properties": {name: _field_schemas(shape)[name] | keywords for name, keywords in fields.items()},
        "required": list(fields),
        "additionalProperties": False,
    }


@cache
def _field_schemas(shape: type[Answer]) -> dict[str, dict[str, Any]]:
    return {
        name: {keyword: value for keyword, value in schema.items() if keyword not in ("title", "default")}
        for name, schema in shape.model_json_schema()["properties"].items()
    }
