"""Can the checker use these IFEval constraints, and does the Korean text really ask for them?"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from kspeech.agents.drafts import lines_of
from kspeech.agents.gates.wording import lacks_hangul
from kspeech.constraints import constraint_problem, follows
from kspeech.korean.hangul import INITIALS, VOWELS, is_syllable
from kspeech.numbers import numbers_in
from kspeech.records import Constraint
from kspeech.spoken import letters_of

_TERMS = (
    "keywords",
    "keyword",
    "forbidden_words",
    "first_word",
    "end_phrase",
    "section_spliter",
    "prompt_to_repeat",
    "letter",
)
"""The kwargs that are words of the item's language. A postscript's P.S. is also met by 추신."""
_STRAIGHT = str.maketrans("“”", '""')
_FIXED_ANSWER = "detectable_format:constrained_response"
_FIXED_ANSWERS = '"제 답은 예입니다.", "제 답은 아니요입니다.", "제 답은 아마도입니다."'
_NAMES = "기역 쌍기역 니은 디귿 쌍디귿 리을 미음 비읍 쌍비읍 시옷 쌍시옷 이응 지읒 쌍지읒 치읓 키읔 티읕 피읖 히읗"
_JAMO_NAMES = dict(zip(INITIALS, _NAMES.split(), strict=True))
# How a Korean instruction of each type shows itself, for those that have no term to look for.
_CUES = {
    "punctuation:no_comma": "쉼표|콤마|반점|컴마",
    "detectable_format:json_format": "json|제이슨|제이에스오엔",
    "detectable_format:title": "제목|타이틀",
    "startend:quotation": "따옴표|인용 ?부호|인용 ?기호",
    "detectable_content:postscript": r"추신|p\. ?s|피 ?에스",
    "detectable_content:number_placeholders": r"괄호|자리 ?표시|플레이스 ?홀더|\[",
    "combination:two_responses": r"별표|별 ?기호|애스터리스크|\*{6}",
    "combination:repeat_prompt": "반복|그대로|되풀이|따라",
    "length_constraints:number_sentences": "문장",
    "length_constraints:number_words": "단어|어절|낱말",
    "length_constraints:number_paragraphs": "문단|단락|부분|섹션|파트|[연절개]",
    "detectable_format:number_bullet_lists": r"글머리|불릿|불렛|항목|목록|포인트|요점|\*",
    "detectable_format:number_highlighted_sections": r"강조|하이라이트|굵|기울|이탤릭|볼드|별표|\*",
    "language:response_language": "언어|[가-힣]어",
}


def constraint_lines(constraints: Sequence[Constraint]) -> str:
    """As text that a reviewer can edit: on each line an id, then its values as JSON."""
    return "\n".join(
        f"{constraint.id} {json.dumps(constraint.kwargs, ensure_ascii=False)}" if constraint.kwargs else constraint.id
        for constraint in constraints
    )


def read_constraints(field: str) -> list[Constraint]:
    """Raises ValueError."""
    constraints = []
    for line in lines_of(field):
        name, _, values = line.partition(" ")
        try:
            # Spreadsheets and phones curl quotation marks.
            kwargs = json.loads(values if '"' in values else values.translate(_STRAIGHT) or "{}")
            constraints.append(Constraint(id=name, kwargs=kwargs))
        except ValueError, RecursionError:
            example = 'keywords:existence {"keywords": ["나무"]}'
            raise ValueError(f"The constraint {name:.60} cannot be read. A line looks like: {example}") from None
    return constraints


def terms_of(constraints: Sequence[Constraint]) -> list[str]:
    """The English words in the constraints, each of which needs a Korean one. A symbol such as # stays."""
    terms = (term for constraint in constraints for _, term in _terms(constraint))
    return [term for term in dict.fromkeys(terms) if any(map(str.isalpha, term))]


def with_terms(constraints: Sequence[Constraint], korean: Sequence[str]) -> list[Constraint]:
    """The same constraints with `korean` in place of `terms_of`. A term that is missing stays, for the gate to find."""
    terms = dict(zip(terms_of(constraints), filter(None, korean), strict=False))

    def swapped(name: str, value: Any) -> Any:
        if name not in _TERMS:
            return value
        return (
            list(dict.fromkeys(terms.get(t, t) for t in value)) if isinstance(value, list) else terms.get(value, value)
        )

    return [
        Constraint(id=constraint.id, kwargs={name: swapped(name, value) for name, value in constraint.kwargs.items()})
        for constraint in constraints
    ]


def fixed_wording(constraints: Sequence[Constraint]) -> list[str]:
    """Lines for the agent, where the checker accepts only certain Korean sentences."""
    needed = any(constraint.id == _FIXED_ANSWER for constraint in constraints)
    return [f"- Word the three answers as {_FIXED_ANSWERS}"] if needed else []


def require_usable(constraints: Sequence[Constraint]) -> None:
    if not constraints:
        raise ValueError("There is no constraint.")
    for constraint in constraints:
        if problem := constraint_problem(constraint, "ko"):
            raise ValueError(problem)


def changed_constraints(korean: Sequence[Constraint], english: Sequence[Constraint], question: str) -> str | None:
    if [_without_terms(constraint) for constraint in korean] != [_without_terms(constraint) for constraint in english]:
        return "Only the words of a constraint may change. Keep the English item's constraints and their numbers."
    for name, term in (term for constraint in korean for term in _terms(constraint)):
        if name == "letter" and term.isalpha() and not (is_syllable(term) or term in INITIALS + VOWELS):
            return f"Swap the letter {term} for a Korean one, in the question and in the terms."
        if name != "letter" and re.search("[a-z]{2}", term) and lacks_hangul(term):
            return f"Give the term “{term:.80}” in Korean."
    return not_asked_for(korean, question)


def not_asked_for(constraints: Sequence[Constraint], question: str) -> str | None:
    """A model is held only to what it was told."""
    bare = letters_of(question)
    for constraint in constraints:
        for name, term in _terms(constraint):
            found = term in question or (letters_of(term) or term) in bare
            if not (found or (name == "letter" and _JAMO_NAMES.get(term, term) in question) or _is_a_sign(term)):
                return f"The question does not have the term “{term:.80}”. Use the very same words in both."
        if constraint.id in _CUES and not re.search(_CUES[constraint.id], question, re.IGNORECASE):
            # Not the constraint's id, which a small model would paste into the question.
            return f"The question lacks an instruction: it says nothing of {_CUES[constraint.id].split('|')[0]}."
        if constraint.id == _FIXED_ANSWER and not follows(
            re.sub("(?<=[다요])(?![.가-힣])", ".", question), constraint, "ko"
        ):
            return f"The question must offer answers that the checker accepts, such as {_FIXED_ANSWERS}"
    return None


def numbers_not_stated(constraints: Sequence[Constraint], question: str) -> str | None:
    """ "More than 3" is `at least` 4, and "at most 3" is `less than` 4."""
    stated = {number.value + step for number in numbers_in(question, "ko") for step in (0, 1)} | {1}
    for constraint in constraints:
        for name, value in constraint.kwargs.items():
            if isinstance(value, int) and value not in stated:
                return f"The question does not state {value}, the {name} of {constraint.id}."
    return None


def _terms(constraint: Constraint) -> Iterator[tuple[str, str]]:
    for name, value in constraint.kwargs.items():
        if name in _TERMS and value is not None:
            yield from ((name, str(term)) for term in (value if isinstance(value, list) else [value]))


def _without_terms(constraint: Constraint) -> tuple[str, dict[str, Any]]:
    free = (*_TERMS, "postscript_marker")
    return constraint.id, {name: value for name, value in constraint.kwargs.items() if name not in free}


def _is_a_sign(term: str) -> bool:
    """A question names # or ! in words."""
    return len(term) == 1 and not term.isalnum()
