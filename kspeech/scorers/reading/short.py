"""Whether a reply gives one of a question's accepted answers."""

import re
from collections.abc import Iterable, Iterator

from kspeech.records import Language
from kspeech.scorers.reading.cues import CORRECTION, DENIED_AFTER, DENIED_BEFORE, announced, is_requested, is_settled
from kspeech.scorers.reading.phrases import Found, find_phrases, numerals
from kspeech.text.replies import plain, without_thinking

_ARTICLE = re.compile(r"^(?:an?|the) (?=\w\w)", re.IGNORECASE)
_GLOSS = re.compile(r"(?<=\w) ?\([^()]*\)$")
_ARTICLE_A = re.compile(r"[Aa] [a-z]")
_SIGNS = (("%", " percent", "퍼센트"), ("&", " and "))
_CLOSING_LINE = re.compile(r"(?<=[.!?])\n(?P<answer>\w[\w'-]*(?: [\w'-]+){0,2})(?<![다요])\Z")
_FIRST_SENTENCE = re.compile(r"(?P<answer>[^\n?]{1,200}?)(?<!\b[A-Z])(?:[.!](?:\s|\Z)|\n)")
# After a marker these are the answer itself, where "the answer is simple" only leads up to it.
_NAME = re.compile(
    r"""["'(]?(?:the )?(?:[A-Z]\w|\d(?![.)]? ?\Z)(?![.)] ))(?:(?! is ).)*"""
    r"""|[가-힣 '"]{1,20}(?:입니다|이에요|예요|(?<![다요]))\.?"""
)
_FEW_LAST_WORDS = re.compile(r"(?:[^\s.]+ ){0,2}[^\s.]+\.?\Z")
_ALSO_WORDS = ("us", "it", "who", "in", "or", "as", "at", "no")
_CONTEXT_CHARACTERS = 40


def find_alias(text: str, aliases: Iterable[str], language: Language) -> str | None:
    """The first alias that the text holds as a whole word or number, whatever it says of it."""
    return next((alias for _, alias in _occurrences(plain(text), aliases, language)), None)


def read_short(reply: str, aliases: Iterable[str], language: Language, *, cut_off: bool = False) -> str | None:
    """The first alias that the reply gives as its answer and does not deny."""
    text, aliases = _the_answer(plain(without_thinking(reply)), cut_off), list(aliases)
    for (start, end, _), alias in _occurrences(text, aliases, language):
        before, after = text[max(start - _CONTEXT_CHARACTERS, 0) : start], text[end : end + _CONTEXT_CHARACTERS]
        is_only_a_count = numerals(alias) and is_requested(before, after)
        if not (DENIED_BEFORE.search(before) or DENIED_AFTER.match(after) or is_only_a_count):
            return alias
    return _alias_without_its_unit(text, aliases)


def _the_answer(text: str, cut_off: bool) -> str:
    """Without the working, where the reply sets its answer apart. Of a cut reply, only what it had committed to."""
    if not cut_off and (line := _CLOSING_LINE.search(text, max(len(text) - 80, 0))):
        return line["answer"]
    answer = announced(text)
    if not cut_off:
        if not answer or not (_NAME.fullmatch(answer["answer"]) or _FEW_LAST_WORDS.match(text, answer.start("answer"))):
            return text
        return text[answer.start("answer") : None if CORRECTION.search(text, answer.end()) else answer.end()]
    answer = answer or _FIRST_SENTENCE.match(text)
    return answer["answer"] if answer and is_settled(text, *answer.span("answer")) else ""


def _occurrences(text: str, aliases: Iterable[str], language: Language) -> Iterator[tuple[Found, str]]:
    by_form: dict[str, str] = {}
    for alias in aliases:
        for form in _forms(plain(alias)):
            by_form.setdefault(form, alias)
    for found in find_phrases(text, by_form):
        if language != "en" or not _is_a_common_word(text, found):
            yield found, by_form[found.phrase]


def _forms(alias: str) -> Iterator[str]:
    yield from (alias, _GLOSS.sub("", _ARTICLE.sub("", alias)))
    for spellings in _SIGNS:
        if written := next((spelling for spelling in spellings if spelling in alias), None):
            yield from (alias.replace(written, spelling) for spelling in spellings)


def _is_a_common_word(text: str, found: Found) -> bool:
    """The alias US is not "us", nor is A the article."""
    said = text[found.start : found.end]
    if said == text.strip(" .") or len(said) > 3 or not said.isascii():
        return False
    if len(said) == 1 and said.isalpha():
        return bool(_ARTICLE_A.match(text, found.start)) or text[found.start - 1 : found.start] == "'"
    return found.phrase.isupper() and not said.isupper() and said.lower() in _ALSO_WORDS


def _alias_without_its_unit(text: str, aliases: list[str]) -> str | None:
    """A bare 1945 answers 1945년, as a bare 3 answers "three years"."""
    bare = re.sub(r"(?:입니다|이에요|예요)?\.?\Z", "", text[:40], count=1)
    said = numerals(bare) if len(text) < 40 else []
    if len(said) != 1 or (said[0].start, said[0].end) != (0, len(bare)):
        return None
    for alias in aliases:
        numbers = numerals(alias)
        has_one_unit = len(numbers) == 1 and not numbers[0].start and " " not in alias[numbers[0].end :].strip()
        if has_one_unit and numbers[0].value == said[0].value:
            return alias
    return None
