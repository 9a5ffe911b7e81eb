"""IFEval's 25 instruction types, checked by rule in Korean and English."""

from collections.abc import Iterator

from pydantic import ValidationError

from kspeech.errors import unknown_name
from kspeech.files.tables import explain
from kspeech.records import Constraint, Language, composed
from kspeech.scorers.constraints import layout, wording
from kspeech.scorers.constraints.base import Instruction

__all__ = ["INSTRUCTIONS", "constraint_problem", "follows", "follows_loosely"]

INSTRUCTIONS: dict[str, type[Instruction]] = {
    "keywords:existence": wording.Keywords,
    "keywords:frequency": wording.KeywordFrequency,
    "keywords:forbidden_words": wording.ForbiddenWords,
    "keywords:letter_frequency": wording.LetterFrequency,
    "language:response_language": wording.ResponseLanguage,
    "length_constraints:number_sentences": layout.SentenceCount,
    "length_constraints:number_paragraphs": layout.ParagraphCount,
    "length_constraints:number_words": wording.WordCount,
    "length_constraints:nth_paragraph_first_word": layout.ParagraphFirstWord,
    "detectable_content:number_placeholders": layout.Placeholders,
    "detectable_content:postscript": layout.Postscript,
    "detectable_format:number_bullet_lists": layout.Bullets,
    "detectable_format:constrained_response": layout.FixedAnswer,
    "detectable_format:number_highlighted_sections": layout.Highlights,
    "detectable_format:multiple_sections": layout.Sections,
    "detectable_format:json_format": layout.Json,
    "detectable_format:title": layout.Title,
    "combination:two_responses": layout.TwoResponses,
    "combination:repeat_prompt": layout.RepeatPrompt,
    "startend:end_checker": layout.EndPhrase,
    "startend:quotation": layout.Quotation,
    "change_case:capital_word_frequency": wording.CapitalWordFrequency,
    "change_case:english_capital": wording.AllCapitals,
    "change_case:english_lowercase": wording.AllLowercase,
    "punctuation:no_comma": wording.NoComma,
}


def constraint_problem(constraint: Constraint, language: Language) -> str | None:
    """Why the constraint cannot be checked in this language, or None if it can."""
    if constraint.id not in INSTRUCTIONS:
        return str(unknown_name("constraint", constraint.id, INSTRUCTIONS))
    try:
        problem = _instruction(constraint).problem_in(language)
    except ValidationError as error:
        return f"{constraint.id}: {explain(error)}"
    return problem and f"{constraint.id}: {problem}."


def follows(reply: str, constraint: Constraint, language: Language) -> bool:
    """The strict check. An empty reply follows nothing."""
    text = composed(reply).replace("\r\n", "\n")
    return bool(text.strip()) and _instruction(constraint).is_followed(text, language)


def follows_loosely(reply: str, constraint: Constraint, language: Language) -> bool:
    """Whether the reply passes as it is, or without its first line, last line or asterisks."""
    return any(follows(variant, constraint, language) for variant in dict.fromkeys(_variants(reply)))


def _variants(reply: str) -> Iterator[str]:
    lines = reply.strip().split("\n")
    for kept in (lines, lines[1:], lines[:-1], lines[1:-1]):
        text = "\n".join(kept).strip()
        yield from (text, text.replace("*", ""))


def _instruction(constraint: Constraint) -> Instruction:
    # The published files list every instruction's keys, with null for those that are unused.
    kwargs = {name: value for name, value in constraint.kwargs.items() if value is not None}
    return INSTRUCTIONS[constraint.id].model_validate(kwargs)
