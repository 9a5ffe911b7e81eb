"""English numbers in words, and digits with words around them."""

import re
from collections.abc import Iterator
from fractions import Fraction

from kspeech.numbers.digits import Number, digits_in

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
CARDINALS = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
    | _SCALES
)
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth"}
ORDINALS = {
    _IRREGULAR.get(word) or re.sub("ve$", "f", re.sub("y$", "ie", word)) + "th": value
    for word, value in CARDINALS.items()
    if value
}
_VALUES = CARDINALS | ORDINALS
_PARTS = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4} | {
    word + plural: value for word, value in ORDINALS.items() for plural in ("", "s") if value > 2
}


def _one_of(lowest: int, highest: int, words: dict[str, int] = _VALUES) -> str:
    return "(?:" + "|".join(word for word, value in words.items() if lowest <= value <= highest) + r")\b"


_DIGIT = rf"(?:{_one_of(0, 9, CARDINALS)}|oh\b)"
_BELOW_100 = f"(?:{_one_of(20, 90, CARDINALS)}[- ]{_one_of(1, 9)}(?<! second)|{_one_of(1, 90)})"
_BELOW_1000 = rf"(?:(?:(?:{_BELOW_100}|a)[- ])?hundred(?:th)?\b(?:(?: and)? {_BELOW_100})?|{_BELOW_100})"
_LARGE = _one_of(1000, 10**12)
_WHOLE = (
    rf"(?:(?:(?:{_BELOW_1000}|a) )?{_LARGE}(?:,? {_BELOW_1000} {_LARGE}){{0,3}}(?:(?: and)? {_BELOW_1000})?"
    rf"|{_BELOW_1000}|zero\b)"
)
_YEAR = (
    rf"(?P<century>{_one_of(13, 20, CARDINALS)})[- ]"
    rf"(?P<year>oh[- ]{_one_of(1, 9)}|(?={_one_of(10, 90, CARDINALS)}){_BELOW_100})"
)
_WORDS = re.compile(
    rf"\b(?=[aefhmnostzb])(?:{_YEAR}(?! hundred| {_LARGE})"
    rf"|(?P<top>{_one_of(1, 19, CARDINALS)})[- ](?P<part>{_one_of(2, 100, _PARTS)})(?<!hundredth)"
    rf"|(?P<whole>{_WHOLE})(?: point(?P<decimals>(?: {_DIGIT}){{1,30}})|(?P<half> and a half\b))?"
    rf"(?: (?P<scale>{_LARGE}))?)",
    re.IGNORECASE,
)
_AFTER_DIGITS = re.compile(rf"(?P<ordinal>st|nd|rd|th)\b| (?P<scale>{_one_of(100, 10**12, CARDINALS)})", re.IGNORECASE)
_PRONOUN_BEFORE = re.compile(r"\b(?:the|this|that|which|no|any|every|each|some|another|a \w+|the \w+) $", re.IGNORECASE)
_PRONOUN_AFTER = re.compile(r"['’]s\b| (?:another|of|who|can|could|should|must|might|may|would)\b", re.IGNORECASE)
_UNIT_OF_TIME = re.compile(r"\b(?:a|per|every|each|split)[- ]$", re.IGNORECASE)


def unsigned_numbers(text: str) -> Iterator[Number]:
    end = 0
    for number in sorted([*_with_digits(text), *_in_words(text)], key=lambda number: number.start):
        is_seconds = end and number.start == end + 1 and text[number.start : number.end].lower() == "second"
        if number.start >= end and not is_seconds:
            yield number
            end = number.end


def _with_digits(text: str) -> Iterator[Number]:
    for number in digits_in(text):
        if suffix := _AFTER_DIGITS.match(text, number.end):
            scale = _SCALES[suffix["scale"].lower()] if suffix["scale"] else 1
            yield Number(number.value * scale, number.start, suffix.end(), bool(suffix["ordinal"]))
        else:
            yield number


def _in_words(text: str) -> Iterator[Number]:
    for match in _WORDS.finditer(text):
        written, left = match[0].lower(), text[max(match.start() - 20, 0) : match.start()]
        if written == "one" and (_PRONOUN_BEFORE.search(left) or _PRONOUN_AFTER.match(text, match.end())):
            continue
        if written == "second" and _UNIT_OF_TIME.search(left):
            continue
        if match["century"]:
            yield Number(Fraction(100 * _value(match["century"]) + _value(match["year"])), *match.span())
        elif match["top"]:
            yield Number(Fraction(_value(match["top"]), _PARTS[match["part"].lower()]), *match.span())
        else:
            digits = "".join(str(_value(word)) for word in (match["decimals"] or "").split())
            value = Fraction(f"{_value(match['whole'])}.{digits or (5 if match['half'] else 0)}")
            is_ordinal = re.split("[- ]", written)[-1] in ORDINALS
            yield Number(value * (_value(match["scale"]) if match["scale"] else 1), *match.span(), is_ordinal)


def _value(words: str) -> int:
    total = group = 0
    for word in re.findall("[a-z]+", words.lower()):
        value = _VALUES.get(word, 0)
        if value == 100:
            group = (group or 1) * 100
        elif value > 100:
            total, group = total + (group or 1) * value, 0
        else:
            group += value
    return total + group
