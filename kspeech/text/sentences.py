"""Sentences of Korean or English text, by punctuation and line."""

import re
from collections.abc import Iterator

_ABBREVIATIONS = (
    "mr mrs ms dr prof sr jr st mt vs fig vol approx inc ltd co corp dept gen gov sen rev e.g i.e p.s p.p.s"
)
_NEVER_AN_END = frozenset(_ABBREVIATIONS.split())
_LIST_MARK = re.compile(r"\s*(?:[#>*•-]+\s+)?(?:\**(?:\d{1,3}|[가나다라마바사A-Za-z])[.)]\**\s+)?")
# Korean is often typed with no space after the full stop.
_END = re.compile(
    r"(?<![.!?…。])[.!?…。]++[\"'”’)\]」』*_]*+(?=\s|$)|(?<=[다요죠까][.!?])(?=[가-힣])",
)
_LAST_WORD = re.compile(r"(?<![\w.])[A-Za-z][A-Za-z.]*$")
_DATE_PART = re.compile(r"(?<!\d)\d{4}(?:\. ?\d{1,2}){0,2}$")
_QUOTATIVE = re.compile(r"\s+(?:이?라고|하고|이?라는|이?라며|하며|하는)\s")
_NEXT_CHARACTER = re.compile(r"\s*(\S?)")


def sentences(text: str) -> list[str]:
    """A line's end also ends a sentence. List marks, and lines with no letter or digit, are left out."""
    parts = (part.strip() for line in text.splitlines() for part in _split_line(_LIST_MARK.sub("", line, count=1)))
    return [part for part in parts if any(map(str.isalnum, part))]


def _split_line(line: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(line):
        if not _goes_on(line, end):
            yield line[start : end.end()]
            start = end.end()
    yield line[start:]


def _goes_on(line: str, end: re.Match[str]) -> bool:
    if _QUOTATIVE.match(line, end.end()):
        return True
    following = match[1] if (match := _NEXT_CHARACTER.match(line, end.end())) else ""
    if end[0] != ".":
        return following.islower() and end[0][-1:] not in "!?"
    before = line[max(end.start() - 12, 0) : end.start()]
    if date := _DATE_PART.search(before):
        return following.isdigit() or date[0].count(".") == 2
    if not (word := _LAST_WORD.search(before)):
        return False
    is_initial = len(word[0]) == 1 and word[0].isupper() and word[0] != "I" and following.isascii()
    is_shortened = "." in word[0] or word[0].lower() in ("etc", "no")
    return word[0].lower() in _NEVER_AN_END or is_initial or (is_shortened and not following.isupper())
