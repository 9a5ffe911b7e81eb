"""IFEval's 25 instruction types, checked by rule in Korean and English."""

from collections.abc import Callable, Iterator
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from kspeech.errors import unknown_name
from kspeech.files.tables import explain
from kspeech.records import Constraint, Language, composed
from kspeech.scorers.constraints import layout, wording

__all__ = ["INSTRUCTIONS", "constraint_problem", "follows", "follows_loosely"]

# Each takes the reply, the item's language if it needs that, and the `kwargs` of its constraint.
_TESTS: dict[str, Callable[..., bool]] = {
    "keywords:existence": wording.has_keywords,
    "keywords:frequency": wording.keyword_frequency,
    "keywords:forbidden_words": wording.forbidden_words,
    "keywords:letter_frequency": wording.letter_frequency,
    "language:response_language": wording.response_language,
    "length_constraints:number_sentences": layout.sentence_count,
    "length_constraints:number_paragraphs": layout.paragraph_count,
    "length_constraints:number_words": wording.word_count,
    "length_constraints:nth_paragraph_first_word": layout.paragraph_first_word,
    "detectable_content:number_placeholders": layout.placeholders,
    "detectable_content:postscript": layout.postscript,
    "detectable_format:number_bullet_lists": layout.bullets,
    "detectable_format:constrained_response": layout.fixed_answer,
    "detectable_format:number_highlighted_sections": layout.highlights,
    "detectable_format:multiple_sections": layout.sections,
    "detectable_format:json_format": layout.is_json,
    "detectable_format:title": layout.has_title,
    "combination:two_responses": layout.two_responses,
    "combination:repeat_prompt": layout.repeat_prompt,
    "startend:end_checker": layout.end_phrase,
    "startend:quotation": layout.quotation,
    "change_case:capital_word_frequency": wording.capital_word_frequency,
    "change_case:english_capital": wording.all_capitals,
    "change_case:english_lowercase": wording.all_lowercase,
    "punctuation:no_comma": wording.no_comma,
}


def _kwargs_model(test: Callable[..., bool]) -> type[BaseModel]:
    hints = get_type_hints(test, include_extras=True)
    fields = {name: hint for name, hint in hints.items() if name not in ("reply", "item_language", "return")}
    return create_model(test.__name__, __config__=ConfigDict(extra="forbid", defer_build=True), **fields)


INSTRUCTIONS = {name: _kwargs_model(test) for name, test in _TESTS.items()}


def constraint_problem(constraint: Constraint, language: Language) -> str | None:
    """Why the constraint cannot be checked in this language, or None if it can."""
    if constraint.id not in INSTRUCTIONS:
        return str(unknown_name("constraint", constraint.id, INSTRUCTIONS))
    try:
        _kwargs(constraint)
    except ValidationError as error:
        return f"{constraint.id}: {explain(error)}"
    caseless = language == "ko" and constraint.id.startswith("change_case:")
    return f"{constraint.id}: Korean has no letter case." if caseless else None


def follows(reply: str, constraint: Constraint, language: Language) -> bool:
    """The strict check. An empty reply follows nothing."""
    text, test = composed(reply).replace("\r\n", "\n"), _TESTS[constraint.id]
    context = {"item_language": language} if "item_language" in test.__annotations__ else {}
    return bool(text.strip()) and test(text, **context, **_kwargs(constraint))


def follows_loosely(reply: str, constraint: Constraint, language: Language) -> bool:
    """Whether the reply passes as it is, or without its first line, last line or asterisks."""
    return any(follows(variant, constraint, language) for variant in dict.fromkeys(_variants(reply)))


def _variants(reply: str) -> Iterator[str]:
    lines = reply.strip().split("\n")
    for kept in (lines, lines[1:], lines[:-1], lines[1:-1]):
        text = "\n".join(kept).strip()
        yield from (text, text.replace("*", ""))


def _kwargs(constraint: Constraint) -> dict[str, Any]:
    # The published files list every instruction's keys, with null for those that are unused.
    kwargs = {name: value for name, value in constraint.kwargs.items() if value is not None}
    return dict(INSTRUCTIONS[constraint.id].model_validate(kwargs))
