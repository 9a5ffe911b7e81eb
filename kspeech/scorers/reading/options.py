"""A question's options, and the places where a reply says one of them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile

from kspeech.scorers.reading.phrases import find_phrases, numerals
from kspeech.text.korean.hangul import is_syllable, join_syllable, split_syllable
from kspeech.text.replies import plain

_SAME_MEANING = (
    ("male", "man", "남성", "남자", "남성분", "남자분"),
    ("female", "woman", "여성", "여자", "여성분", "여자분"),
)
_TIMES = ("번", "회", "차례", "time", "times")
_PEOPLE = ("명", "사람", "person", "people", "speaker", "speakers", "voices", "different speakers", "distinct speakers")
_ONE_PERSON = ("single speaker", "single person", "혼자")
_DECADES = {"20s": "twenties", "30s": "thirties", "40s": "forties", "50s": "fifties", "60s": "sixties"}
_MULTIPLES = {"once": 1, "twice": 2, "thrice": 3}
_MULTIPLE = re.compile(rf"\b(?:{'|'.join(_MULTIPLES)})\b(?! more| again)", re.IGNORECASE)
_RANGE = re.compile(r"(?<=\w)(?: ?[~–-] ?| to )(?=\d)")
_RANGE_WORDS = ("~", " to ", " and ", "에서 ", "부터 ", "초에서 ", "초부터 ", "초~")
_OWN_LABEL = re.compile(r"(?:\([A-E1-5]\)|[A-E][.)] |[①-⑤]) ?(?=\S)")
_ARTICLE_OR_GLOSS = re.compile(r"^(?:(?:in|at) )?(?:an?|the) (?=\w\w)|(?<=\w\w)에서$|(?<=\w) ?\([^()]*\)$", re.I)
_AND_BETWEEN_JAMO = re.compile("(?<=[ㄱ-ㅎ])[과와](?= ?[ㄱ-ㅎ])")
_SEQUENCE_WORD = re.compile(
    r"\b(?:and|then|next|first|second|third|finally|lastly|followed by|그리고|그 ?다음(?:에|으로|은)?|다음으로|먼저"
    r"|마지막으로)\b",
    re.IGNORECASE,
)


class Options:
    def __init__(self, choices: Sequence[str]) -> None:
        self.texts = [plain(choice) or choice for choice in choices]
        self.are_labels = all(
            text.strip("().번") in (chr(ord("①") + place), chr(ord("A") + place))
            for place, text in enumerate(self.texts)
        )
        """The options are only their labels, as when a picture holds the real ones."""
        self.are_numbered = all(text.strip("().") == str(place) for place, text in enumerate(self.texts, 1))
        quantities = [_quantity(text) for text in self.texts]
        self.values = [quantity[0] for quantity in quantities if quantity] if all(quantities) else []
        """Each option's number, when every option is a number with at most a unit."""
        self.count_times = any(quantity and quantity[1] in _TIMES for quantity in quantities)
        self.have_units = any(quantity and quantity[1] for quantity in quantities)
        words = {tuple(sorted(re.findall(r"\w+", text.lower()))) for text in self.texts}
        self._are_orderings = len(words) == 1 and not any(map(_SEQUENCE_WORD.search, self.texts))
        self._by_form: dict[str, list[int]] = {}
        for place, text in enumerate(self.texts):
            self._by_form.setdefault(text, []).append(place)
        own_texts = set(self._by_form)
        for place, (text, rest) in enumerate(zip(self.texts, _after_common_opening(self.texts), strict=True)):
            for form in {*_other_forms(text), *(_other_forms(rest) if rest != text else ())} - own_texts:
                self._by_form.setdefault(form, []).append(place)

    def said_in(self, text: str) -> dict[tuple[int, int], set[int]]:
        """By span, the options that it may be; several when they differ only in spacing or punctuation."""
        searched = _SEQUENCE_WORD.sub(lambda word: " " * len(word[0]), text) if self._are_orderings else text
        searched = _AND_BETWEEN_JAMO.sub(" ", searched)
        spans: dict[tuple[int, int], set[int]] = {}
        for start, end, form in find_phrases(searched, self._by_form):
            # The brackets of an option such as "(b) - (a)" are part of it, not a label's.
            start -= form[0] in "([" and text[start - 1 : start] == form[0]
            end += form[-1] in ")]" and text[end : end + 1] == form[-1]
            spans.setdefault((start, end), set()).update(self._by_form[form])
        for (start, end), places in spans.items():
            if len(places) > 1:
                exact = {place for place in places if text.startswith(self.texts[place].rstrip("."), start)}
                spans[start, end] = exact or places
        return spans

    def with_value(self, value: Fraction) -> set[int]:
        return {place for place, own in enumerate(self.values) if own == value}


options_of = lru_cache(maxsize=4096)(Options)


def quantities_in(text: str) -> Iterator[tuple[int, int, Fraction]]:
    """Numbers, and the English words for a number of times."""
    yield from ((*word.span(), Fraction(_MULTIPLES[word[0].lower()])) for word in _MULTIPLE.finditer(text))
    yield from ((number.start, number.end, number.value) for number in numerals(text) if not number.ordinal)


@lru_cache(maxsize=4096)
def _quantity(text: str) -> tuple[Fraction, str] | None:
    numbers = list(quantities_in(text)) if len(text) < 30 and text.count(" ") < 3 else []
    if len(numbers) != 1 or numbers[0][0]:
        return None
    unit = "times" if _MULTIPLE.match(text) else text[numbers[0][1] :].strip(" .").lower()
    return None if " " in unit else (numbers[0][2], unit)


def _after_common_opening(texts: list[str]) -> list[str]:
    """A reply need not repeat the words that most options open with, such as "The speaker is"."""
    words = [text.split() for text in texts]
    usual = Counter(each[0] for each in words if each).most_common(1)
    alike = [each for each in words if usual and each[:1] == [usual[0][0]]]
    if 2 * len(alike) <= len(words):
        return texts
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, zip(*alike, strict=False))))
    return [" ".join(each[shared:]) if each in alike and len(each) > shared + 1 else " ".join(each) for each in words]


def _other_forms(text: str) -> Iterator[str]:
    bare = _OWN_LABEL.sub("", text, count=1) if _OWN_LABEL.match(text) else text
    yield from (bare, short := _ARTICLE_OR_GLOSS.sub("", bare).rstrip("."))
    yield from next((words for words in _SAME_MEANING if short.lower() in words), ())
    yield _AND_BETWEEN_JAMO.sub(" ", bare)
    yield from _other_endings(short)
    if short.isascii() and short[1:].islower() and short[-1].isalpha() and len(short) > 2:
        yield short[:-1] if short.endswith("s") and len(short) > 4 else f"{short}s"
    if _RANGE.search(short):
        yield from (_RANGE.sub(word, short) for word in _RANGE_WORDS)
        yield f"between {_RANGE.sub(' and ', short)}"
    yield from [_DECADES[short]] if short in _DECADES else []
    if quantity := _quantity(short):
        value, unit = quantity
        yield from (f"{value} {other}" for units in (_TIMES, _PEOPLE) if unit in units for other in units)
        yield from _ONE_PERSON if unit in _PEOPLE and value == 1 else ()
        yield from (word for word, times in _MULTIPLES.items() if unit in _TIMES and times == value)


def _other_endings(sentence: str) -> Iterator[str]:
    """An option in the plain style, as a polite reply repeats it: 온다 as 옵니다."""
    if len(sentence) < 3 or sentence[-1] != "다" or not is_syllable(sentence[-2]):
        return
    head, (initial, vowel, final) = sentence[:-2], split_syllable(sentence[-2])
    if sentence.endswith("는다"):
        yield from (f"{head}습니다", f"{head}어요", f"{head}아요")
    elif final in ("", "ㄴ", "ㄹ"):
        yield f"{head}{join_syllable(initial, vowel, 'ㅂ')}니다"
        yield from {"하": [f"{head}해요"], "이": [head]}.get(join_syllable(initial, vowel), [])
    else:
        yield from (sentence[:-1] + ending for ending in ("습니다", "어요", "아요"))
