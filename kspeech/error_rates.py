"""Error rates of a transcript, counting only differences that a listener could have heard."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import accumulate, pairwise

from kspeech.numbers import Number, numbers_in
from kspeech.records import Language, composed
from kspeech.spoken import letters_of, spoken_form

_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W_]+")
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")
_CURRENCY_SIGNS = tuple("$€£¥₩")
_TITLES = {"mr": "mister", "mrs": "missus", "dr": "doctor", "ok": "okay"}


@dataclass(frozen=True)
class Errors:
    """Add them up to pool a set of clips."""

    edits: int = 0
    length: int = 0
    """Of the reference."""

    @property
    def rate(self) -> float:
        return self.edits / max(self.length, 1)

    def __add__(self, other: Errors) -> Errors:
        return Errors(self.edits + other.edits, self.length + other.length)


def character_errors(reference: str, heard: str, language: Language) -> Errors:
    """Over syllables or letters. Spacing, punctuation, case and the way a number is written make no difference."""
    said, heard_said = spoken_words(reference, heard, language)
    return _errors(list("".join(said)), list("".join(heard_said)))


def word_errors(reference: str, heard: str, language: Language) -> Errors:
    """Over the reference's words. A word that is only split or joined differently is right."""
    said, heard_said = spoken_words(reference, heard, language)
    return _errors(said, _respaced(heard_said, said))


def spoken_words(reference: str, heard: str, language: Language) -> tuple[list[str], list[str]]:
    """Both texts as bare spoken words. Where one has a number in digits, it is read as the other spells it."""
    reference, heard = composed(reference), composed(heard)
    same: dict[str, str] = {}
    if _DIGIT.search(reference + heard):
        if language == "en":
            from kspeech.spoken.english import unit_spellings, with_units_as_words

            # `20mm` does not say whether millimeter, millimeters or millimetres was spoken.
            same = unit_spellings(f"{reference}\n{heard}")
            reference, heard = with_units_as_words(reference), with_units_as_words(heard)
        in_reference, in_heard = numbers_in(reference, language), numbers_in(heard, language)
        reference, heard = (
            _spelled_as(reference, in_reference, heard, in_heard, language, is_reference=True),
            _spelled_as(heard, in_heard, reference, in_reference, language, is_reference=False),
        )
    said, heard_said = ([same.get(word, word) for word in words_of(text, language)] for text in (reference, heard))
    return said, heard_said


def words_of(text: str, language: Language) -> list[str]:
    spoken = _APOSTROPHE.sub("", unicodedata.normalize("NFKC", spoken_form(text, language).text)).casefold()
    return [_TITLES.get(word, word) for word in _WORD.findall(spoken)]


def _spelled_as(
    text: str, numbers: list[Number], other: str, others: list[Number], language: Language, *, is_reference: bool
) -> str:
    """`3번` may have been 삼 번 or 세 번, and `1200` twelve hundred: digits do not say which."""
    spellings: dict[tuple[object, ...], list[str]] = {}
    for number in reversed(others):
        spellings.setdefault(_kind(other, number, language), []).append(other[number.start : number.end])
    parts, position = [], 0
    for number in numbers:
        candidates = spellings.get(_kind(text, number, language))
        spelling = candidates.pop() if candidates else None
        if not spelling or _DIGIT.search(spelling) or not _can_be_respelled(text, number, language):
            continue
        if is_reference and language == "ko" and _has_one_reading(text, number):
            continue
        start = number.start
        if text[start - 1 : start] in _CURRENCY_SIGNS:
            start -= 1
            as_money, plain = (spoken_form(text[at : number.end], language).text for at in (start, number.start))
            spelling = as_money.replace(plain, spelling)
        parts += [text[position:start], spelling, " " * (language == "ko")]
        position = number.end
    return "".join([*parts, text[position:]])


def _kind(text: str, number: Number, language: Language) -> tuple[object, ...]:
    following = letters_of(text[number.end : number.end + 2])[:1] if language == "ko" else ""
    return number.value, number.ordinal, following


def _can_be_respelled(text: str, number: Number, language: Language) -> bool:
    """Only digits, and not those that are read together with what is beside them, as in a time, a unit or 6월."""
    left, right = text[max(number.start - 1, 0) : number.start], text[number.end : number.end + 2]
    read_together = "[°:/A-Za-z]" if language == "en" else "[°:/월]| ?[A-Za-z]"
    has_digits = _DIGIT.search(text, number.start, number.end)
    return bool(has_digits) and left not in (":", "/") and not re.match(read_together, right)


def _has_one_reading(text: str, number: Number) -> bool:
    """삼 개 for `3개` is a misreading, but 이십오 개 for `25개` and either reading of `3번` are not."""
    from kspeech.text.korean.counters import TWO_WAY, counter_at

    counter = counter_at(text[number.end : number.end + 8])
    return bool(counter and counter.word not in TWO_WAY and number.value < 20)


def _respaced(heard: list[str], reference: list[str]) -> list[str]:
    """What was heard, with the reference's spacing wherever the letters on both sides of a space agree."""
    from rapidfuzz.distance import Levenshtein

    letters, starts, reference_starts = "".join(heard), _word_starts(heard), _word_starts(reference)
    for block in Levenshtein.opcodes("".join(reference), letters):
        if block.tag == "equal":
            for offset in range(1, block.src_end - block.src_start):
                if block.src_start + offset in reference_starts:
                    starts.add(block.dest_start + offset)
                else:
                    starts.discard(block.dest_start + offset)
    edges = sorted(starts)
    return [letters[start:end] for start, end in pairwise(edges)]


def _word_starts(words: list[str]) -> set[int]:
    return set(accumulate(map(len, words), initial=0))


def _errors(reference: list[str], heard: list[str]) -> Errors:
    if not reference:
        return Errors(len(heard), 0)
    import jiwer

    counts = jiwer.process_words(" ".join(reference), " ".join(heard))
    return Errors(counts.substitutions + counts.deletions + counts.insertions, len(reference))
