"""The text that goes with an item, and how long its reply may be. Both follow the item's language."""

from kspeech.evals.conditions import Medium
from kspeech.records import Item, Language, labelled_options
from kspeech.scorers import scorer_named
from kspeech.scorers.scorer import BRIEF, LONG
from kspeech.text_models import Request
from kspeech.text_models.budgets import KOREAN_TOKEN_FACTOR

_TRANSCRIPT_HEADING: dict[Language, str] = {"en": "Transcript of the recording:", "ko": "녹음을 받아 적은 글:"}
_ANSWER_AT_ONCE: dict[Language, str] = {
    "en": "Answer with the letter of the right option only.",
    "ko": "정답에 해당하는 알파벳 하나만 답하세요.",
}
_REASON_FIRST: dict[Language, str] = {
    "en": 'Reason step by step, then end with "Answer: " and the letter of the right option.',
    "ko": '차근차근 생각한 뒤, 마지막에 "정답: "과 정답의 알파벳을 쓰세요.',
}


def request_for(item: Item, medium: Medium, budget: int, system: str | None = None) -> Request:
    """All that the model is sent but the item's files."""
    return Request(
        text=_question_text(item, medium),
        system=system,
        max_tokens=budget,
        language=item.language,
    )


def _question_text(item: Item, medium: Medium) -> str | None:
    """The transcript stands in for the clip only when the clip is not sent."""
    parts = []
    if item.transcript and (medium == "text" or not item.audio):
        names_a_recording = item.audio and item.prompt and item.spoken is None
        heading = f"{_TRANSCRIPT_HEADING[item.language]}\n" if names_a_recording else ""
        parts.append(heading + item.transcript)
    if item.prompt:
        parts.append(f"{item.prompt}\n{labelled_options(item.choices)}".rstrip())
    if _asks_for_letter(item):
        parts.append((_REASON_FIRST if item.reasoning else _ANSWER_AT_ONCE)[item.language])
    return "\n\n".join(parts) or None


def _asks_for_letter(item: Item) -> bool:
    return scorer_named(item.scorer).answers == "option" and (bool(item.prompt) or item.asks_for_letter)


def reply_budget(item: Item, english_budget: int | None = None) -> int:
    if english_budget is None:
        english_budget = (
            LONG if item.reasoning else BRIEF if _asks_for_letter(item) else scorer_named(item.scorer).budget
        )
    return english_budget * (KOREAN_TOKEN_FACTOR if item.language == "ko" else 1)
