"""Where a phrase is said in a text, whatever its case, spacing, particles and way of writing numbers."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from kspeech.numbers import Number, numbers_in
from kspeech.text.korean.hangul import is_syllable
from kspeech.text.korean.words import ends_a_word

_PIECE = re.compile(
    r"(?P<number>(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d{1,30})(?:\.\d{1,30})?)|[^\W\d_①-⑳]+|[①-⑳ⓐ-ⓩ㉠-㉻+#%^√♭♯]"
    r"|(?<![-=])>|[<=](?![->])|(?<=\d)[/:](?=\d)"
)
_SENTENCE_BREAK = re.compile(r"(?:[가-힣\d]|(?<![\w.])[A-E])[.!?]\s")
_PRONOUN_ONE = re.compile(r"\b(?:no|the|this|that|which|each|any|correct|right|best|other|least) one\Z", re.IGNORECASE)
_AGAIN = re.compile(r"[Oo]nce [ma]|한 ?번 더")
# English writes these as words of their own: Seoul City, King Sejong.
_KIND_OF_NAME = re.compile("특별시|광역시|시|대왕|왕조|산맥|강|섬")
_HANGUL = re.compile("[가-힣]")
_OPENS, _CLOSES = "‹", "›"


class Found(NamedTuple):
    start: int
    end: int
    phrase: str


@lru_cache(maxsize=64)
def numerals(text: str) -> Sequence[Number]:
    """The numbers of a text in its own language, which may not be its item's."""
    return numbers_in(text, "ko" if _HANGUL.search(text) else "en")


def find_phrases(text: str, phrases: Collection[str]) -> list[Found]:
    """Every whole occurrence, in order. One that lies inside a longer one is left out."""
    as_written = _Squashed(text)
    keys = ((phrase, _Squashed(phrase).key) for phrase in phrases)
    found = {match for phrase, key in keys if key in as_written.key for match in as_written.find(key, phrase)}
    if counting := [(phrase, key) for phrase in phrases if (key := _value_key(phrase))]:
        by_value = _Squashed(text, numerals(text))
        found.update(match for phrase, key in counting for match in by_value.find(key, phrase))
        found = {match for match in found if not by_value.is_another_number(match)}
    return list(_outermost(found))


def is_the_pronoun_one(text: str, start: int, end: int) -> bool:
    return end - start == 3 and bool(_PRONOUN_ONE.search(text, max(start - 10, 0), end))


@lru_cache(maxsize=65536)
def _value_key(phrase: str) -> str:
    """The phrase with its numbers as values; empty if it has none."""
    numbers = numerals(phrase)
    return _Squashed(phrase, numbers).key if numbers else ""


def _outermost(found: Iterable[Found]) -> Iterator[Found]:
    widest = (0, 0)
    for match in sorted(found, key=lambda match: (match.start, -match.end, match.phrase)):
        if match.end > widest[1] or match[:2] == widest:
            widest = match[:2]
            yield match


class _Squashed:
    """A text's letters, numbers and meaningful signs run together, with the way back to their places."""

    def __init__(self, text: str, numbers: Sequence[Number] = ()) -> None:
        self._text, self._numbers = text, numbers
        self._spans: list[tuple[int, int]] = []
        pieces: list[str] = []
        done = 0
        for number in [*numbers, None]:
            matches = list(_PIECE.finditer(text, done, number.start if number else len(text)))
            self._spans += map(re.Match.span, matches)
            pieces += map(_piece_key, matches)
            if number:
                self._spans.append((number.start, number.end))
                pieces.append(f"{_OPENS}{number.value}{_CLOSES}")
                done = number.end
        self._offsets = list(accumulate(map(len, pieces), initial=0))
        self.key = "".join(pieces)

    def is_another_number(self, match: Found) -> bool:
        """As "three" is in "twenty-three", and 1 in "first"."""
        for edge in (match.start, match.end):
            if not (before := bisect_right(self._numbers, edge, key=lambda number: number.start)):
                continue
            number = self._numbers[before - 1]
            if (number.start, number.end) == (match.start, match.end):
                return number.ordinal and not any(own.ordinal for own in numerals(match.phrase))
            if number.start < edge < number.end:
                return True
        return False

    def find(self, key: str, phrase: str) -> Iterator[Found]:
        at = self.key.find(key) if key else -1
        while at >= 0:
            start, end = self._place(at)[0], self._place(at + len(key) - 1)[1]
            is_whole = _starts_a_word(self._text, start) and _ends_a_phrase(self._text, start, end)
            is_whole = is_whole and not (
                is_the_pronoun_one(self._text, start, end) or _AGAIN.fullmatch(self._text, start, end + 2)
            )
            if is_whole and (not _SENTENCE_BREAK.search(self._text, start, end) or re.search(r"[.!?]", phrase)):
                yield Found(start, end, phrase)
            at = self.key.find(key, at + (len(key) if is_whole else 1))

    def _place(self, offset: int) -> tuple[int, int]:
        piece = bisect_right(self._offsets, offset) - 1
        if self.key[self._offsets[piece]] == _OPENS:
            return self._spans[piece]
        start = self._spans[piece][0] + offset - self._offsets[piece]
        return start, start + 1


def _piece_key(match: re.Match[str]) -> str:
    piece = match[0]
    if match.lastgroup:
        return f"{_OPENS}{piece.replace(',', '')}{_CLOSES}"
    return "".join(
        letter if is_syllable(letter) else unicodedata.normalize("NFD", letter)[0].lower() for letter in piece
    )


def _starts_a_word(text: str, start: int) -> bool:
    before = text[start - 1 : start]
    return not before.isalnum() or is_syllable(before) != is_syllable(text[start]) or "①" <= before <= "⑳"


def _ends_a_phrase(text: str, start: int, end: int) -> bool:
    last, after = text[end - 1], text[end : end + 1]
    if after and after in "+#" and last.isalpha():
        return False
    if not after.isalnum():
        return True
    if is_syllable(after):
        if end - start > 1 and (kind := _KIND_OF_NAME.match(text, end)) and ends_a_word(text, start, kind.end()):
            return True
        # A counter follows its number without a space.
        return last.isdigit() or ends_a_word(text, start, end)
    return is_syllable(last) or not last.isalnum() or (last.isdigit() and after.isalpha())
