"""A request as tokens, and the tokens that may follow, for the local engines."""

import threading
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kspeech.errors import BadInput, CallFailed
from kspeech.local.weights import Weights
from kspeech.text_models.chat import Completion, Ending
from kspeech.text_models.request import Request

_PLAIN_SYSTEM = "You are a helpful AI assistant."
_FIXED_DATE = "{% macro strftime_now(format) %}1 January 2025{% endmacro %}"
"""Takes the place of the function by which a chat template writes today's date."""
# A model that may choose its white space can spend its whole budget on it.
_JSON_STYLE = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "coerce_one_of": True}


@dataclass(eq=False)
class Turn:
    """A prompt and its reply so far."""

    prompt: list[int]
    max_tokens: int
    ends: frozenset[int]
    matcher: Any = None
    """Follows the reply through the request's schema."""
    reply: list[int] = field(default_factory=list)
    failure: Exception | None = None

    @property
    def ended(self) -> bool:
        return bool(self.reply) and self.reply[-1] in self.ends

    @property
    def done(self) -> bool:
        return self.ended or len(self.reply) >= self.max_tokens or self.failure is not None

    def allowed(self, vocabulary_size: int) -> NDArray[np.bool_]:
        """Which tokens the schema allows next."""
        bits = np.frombuffer(self.matcher.compute_bitmask(), np.uint8)
        return np.unpackbits(bits, count=vocabulary_size, bitorder="little").view(np.bool_)

    def add(self, token: int) -> None:
        if self.matcher is not None and token not in self.ends and not self.matcher.consume_token(token):
            self.failure = CallFailed(f"The reply could not follow its schema: {self.matcher.get_error()}")
        self.reply.append(token)


class Prompter:
    def __init__(self, weights: Weights, context: int) -> None:
        from transformers import AutoTokenizer

        self._name, self._context = weights.name, context
        self._tokenizer = AutoTokenizer.from_pretrained(
            weights.folder, trust_remote_code=False, clean_up_tokenization_spaces=False
        )
        if not self._tokenizer.chat_template:
            raise BadInput(f"The text model {weights.name!r} has no chat template. Name its instruction-tuned version.")
        self._ends = weights.end_tokens(self._tokenizer)
        self._lock = threading.Lock()

    def turn(self, request: Request) -> Turn:
        with self._lock:
            prompt = self._tokens(request)
            matcher = self._matcher(request.schema) if request.schema else None
        if (room := self._context - len(prompt)) < 1:
            raise CallFailed(
                f"A prompt of {len(prompt):,} tokens does not fit the {self._context:,} that {self._name} can take."
            )
        return Turn(prompt, min(request.max_tokens, room), self._ends, matcher)

    def completion(self, turn: Turn, seconds: float) -> Completion:
        with self._lock:
            text = self._tokenizer.decode(turn.reply[:-1] if turn.ended else turn.reply, skip_special_tokens=True)
        ending: Ending = "whole" if turn.ended else "cut"
        return Completion(text.strip(), ending, len(turn.prompt), len(turn.reply), round(seconds, 3))

    def _tokens(self, request: Request) -> list[int]:
        template = self._tokenizer.get_chat_template()
        # A template's own system prompt is usually where the date goes.
        system = request.system or (_PLAIN_SYSTEM if "strftime_now" in template else None)
        encoded = self._tokenizer.apply_chat_template(
            replace(request, system=system).messages(),
            chat_template=_FIXED_DATE + template,
            add_generation_prompt=True,
            sanitize_control_tokens=True,
            tokenizer_kwargs={"verbose": False},
            enable_thinking=False,
        )
        return list(encoded["input_ids"])

    def _matcher(self, schema: dict[str, Any]) -> Any:
        from llguidance import LLMatcher

        grammar = LLMatcher.grammar_from_json_schema(schema, defaults=_JSON_STYLE)  # type: ignore[arg-type]
        matcher = LLMatcher(self._grammar_tokenizer, grammar, log_level=0)
        if matcher.is_error():
            raise CallFailed(f"The reply's schema cannot be enforced: {matcher.get_error()}")
        return matcher

    @cached_property
    def _grammar_tokenizer(self) -> Any:
        from llguidance import LLTokenizer

        return LLTokenizer(self._tokenizer.backend_tokenizer.to_str(), eos_token=sorted(self._ends))
