"""How long a reply may be. A budget of kspeech's own must not decide a score, so a cut reply gets a larger one."""

from collections.abc import Callable
from dataclasses import replace

from kspeech.answers.text import without_thinking
from kspeech.errors import CallFailed
from kspeech.text_models.chat import FILTERED, Completion, TextModel
from kspeech.text_models.request import Request

KOREAN_TOKEN_FACTOR = 3
"""Tokenizers spend up to about three times as many tokens on Korean as on the same thing in English."""
MOST_ENGLISH_TOKENS = 8192

_GROWTH = 4
_SHORTEST_LOOP = 60


def larger_budget(budget: int, ceiling: int = MOST_ENGLISH_TOKENS * KOREAN_TOKEN_FACTOR) -> int | None:
    return min(budget * _GROWTH, ceiling) if budget < ceiling else None


def is_looping(reply: str) -> bool:
    """Whether the second half of a reply is one passage, three times or more. Thinking may still find a way out."""
    # A cut can fall inside a character.
    text = without_thinking(reply).rstrip("\ufffd")
    half = text[len(text) // 2 :]
    period = half.find(half[: len(half) * 2 // 3], 1)
    return len(half) >= _SHORTEST_LOOP and period > 0 and half[period:] == half[:-period]


def complete_in_full(
    model: TextModel, request: Request, has_answer: Callable[[Completion], bool] = lambda _: False
) -> Completion:
    """Asks again while the reply is cut before its answer, unless it only loops."""
    completion = model.complete(request)
    while completion.cut_off and not (has_answer(completion) or is_looping(completion.text)):
        if (budget := larger_budget(request.max_tokens)) is None:
            break
        completion = model.complete(request := replace(request, max_tokens=budget))
    if completion.ending == "filtered":
        raise CallFailed(FILTERED)
    return completion
