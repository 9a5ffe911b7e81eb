"""Where a phrase is said in a text, whatever its case, spacing, particles and way of writing numbers."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from kspeech.korean.hangul import is_syllable
from kspeech.korean.words import ends_a_word
from kspeech.numbers import numbers_in
from kspeech.records import Language

_PIECE = re.compile(
    r"(?P<number>(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d{1,30})(?:\.\d{1,30})?)|[^\W\d_①-⑳]+|[①-⑳+#%<>=^√♭♯]"
    r"|(?<=\d)[/:](?=\d)"
)
_SENTENCE_BREAK = re.compile(r"[가-힣\d][.!?]\s")
_OPENS, _CLOSES = "‹", "›"


class Found(NamedTuple):
    start: int
    end: int
    phrase: str


class Numeral(NamedTuple):
    start: int
    end: int
    value: Fraction


def numerals(text: str) -> list[Numeral]:
    """The numbers of a text in either language, since a reply may not be in its item's."""
    language: Language = "ko" if re.search("[가-힣]", text) else "en"
    return [Numeral(number.start, number.end, number.value) for number in numbers_in(text, language)]


def find_phrases(text: str, phrases: Iterable[str]) -> list[Found]:
    """Every whole occurrence, in order. One that lies inside a longer one is left out."""
    keyed = [(phrase, *_keys(phrase)) for phrase in dict.fromkeys(phrases)]
    as_written = _Squashed(text)
    found = {match for phrase, key, _ in keyed for match in as_written.find(key, phrase)}
    if counting := [(phrase, key) for phrase, _, key in keyed if key]:
        by_value = _Squashed(text, numerals(text))
        found = {match for match in found if not by_value.cuts_a_number(match)}
        found.update(match for phrase, key in counting for match in by_value.find(key, phrase))
    return list(_outermost(found))


@lru_cache(maxsize=65536)
def _keys(phrase: str) -> tuple[str, str]:
    """The phrase as written and, if it has a number, with its numbers as values."""
    numbers = numerals(phrase)
    return _Squashed(phrase).key, _Squashed(phrase, numbers).key if numbers else ""


def _outermost(found: Iterable[Found]) -> Iterator[Found]:
    widest = (0, 0)
    for match in sorted(found, key=lambda match: (match.start, -match.end, match.phrase)):
        if match.end > widest[1] or match[:2] == widest:
            widest = match[:2]
            yield match


class _Squashed:
    """A text's letters, numbers and meaningful signs run together, with the way back to their places."""

    def __init__(self, text: str, numbers: Sequence[Numeral] = ()) -> None:
        self._text, self._numbers = text, numbers
        self._offsets: list[int] = []
        self._spans: list[tuple[int, int]] = []
        pieces, length = [], 0
        for span, piece in self._pieces():
            self._offsets.append(length)
            self._spans.append(span)
            pieces.append(piece)
            length += len(piece)
        self.key = "".join(pieces)

    def _pieces(self) -> Iterator[tuple[tuple[int, int], str]]:
        done = 0
        for number in [*self._numbers, None]:
            for match in _PIECE.finditer(self._text, done, number.start if number else len(self._text)):
                piece = match[0]
                yield match.span(), f"{_OPENS}{piece.replace(',', '')}{_CLOSES}" if match.lastgroup else _folded(piece)
            if number:
                yield number[:2], f"{_OPENS}{number.value}{_CLOSES}"
                done = number.end

    def cuts_a_number(self, match: Found) -> bool:
        for edge in match[:2]:
            before = bisect_right(self._numbers, edge, key=lambda number: number.start)
            if before and self._numbers[before - 1].start < edge < self._numbers[before - 1].end:
                return True
        return False

    def find(self, key: str, phrase: str) -> Iterator[Found]:
        at = self.key.find(key) if key else -1
        while at >= 0:
            start, end = self._place(at)[0], self._place(at + len(key) - 1)[1]
            is_whole = _starts_a_word(self._text, start) and _ends_a_phrase(self._text, start, end)
            if is_whole and (not _SENTENCE_BREAK.search(self._text, start, end) or re.search(r"[.!?]", phrase)):
                yield Found(start, end, phrase)
            at = self.key.find(key, at + (len(key) if is_whole else 1))

    def _place(self, offset: int) -> tuple[int, int]:
        piece = bisect_right(self._offsets, offset) - 1
        if self.key[self._offsets[piece]] == _OPENS:
            return self._spans[piece]
        start = self._spans[piece][0] + offset - self._offsets[piece]
        return start, start + 1


def _folded(word: str) -> str:
    return word.lower() if word.isascii() else "".join(map(_folded_letter, word))


@lru_cache(maxsize=16384)
def _folded_letter(letter: str) -> str:
    return letter if is_syllable(letter) else unicodedata.normalize("NFD", letter)[0].lower()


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
        # A counter follows its number without a space.
        return last.isdigit() or ends_a_word(text, start, end)
    return is_syllable(last) or not last.isalnum() or (last.isdigit() and after.isalpha())
