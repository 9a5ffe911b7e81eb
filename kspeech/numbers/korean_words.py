"""Korean numbers that are spelled out.

Most short numerals are also ordinary words or begin one, so they count only beside a counter or a word of arithmetic.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from kspeech.numbers.digits import NUMBER, Number
from kspeech.text.korean import numerals
from kspeech.text.korean.counters import NATIVE, SINO, counter_at
from kspeech.text.readings import any_of, table

_DIGIT = "[일이삼사오육칠팔구]"
# Transcripts often space a numeral at every place, as in 이천 이십 사 년. But 삼십 일 is thirty days.
_GAP = f"(?: (?={_DIGIT}?[백십]|{_DIGIT} [년월일원분]))?"
_GROUP = f"(?={_DIGIT}|[십백천])(?:{_DIGIT}?천{_GAP})?(?:{_DIGIT}?백{_GAP})?(?:{_DIGIT}?십{_GAP})?{_DIGIT}?"
_SINO = re.compile(f"영|(?:{_GROUP}조 ?)?(?:{_GROUP}억 ?)?(?:(?:{_GROUP})?만 ?)?(?:{_GROUP})?")
_COPULA = "이(?:[다고며었]|에요)"
_DECIMALS = re.compile(f" ?[점쩜] ?((?:영|{_DIGIT}){{1,30}}?)(?={_COPULA}|(?!영|{_DIGIT}))")
_TOKEN = re.compile(rf"{NUMBER}|[가-힣]")

_STANDING = {numerals.native(n): n for n in range(1, 100)}
_COUNTING = {numerals.native(n, before_counter=True): n for n in range(1, 100)} | {"석": 3, "넉": 4}
_ORDINALS = {numerals.ordinal(n): n for n in range(1, 100)} | {"첫 번째": 1, "첫번째": 1}
# 하루 is left out, being "a day" more often than a number.
_DAYS_AND_MONTHS = {numerals.days(n): n for n in (2, 3, 4, 5, 6, 8, 9, 10)} | {"유월": 6, "시월": 10}
_NATIVE_WORDS = [*_STANDING, *_COUNTING, *_ORDINALS, *_DAYS_AND_MONTHS]
_NATIVE = re.compile(any_of(_NATIVE_WORDS))
_SINO_SYLLABLES = f"{numerals.SINO_DIGITS}십백천만"

NUMERAL = f"{_NATIVE.pattern}|[{_SINO_SYLLABLES}억조공]"
"""A pattern for whatever a numeral is made of, wherever it stands."""

_FIRST_SYLLABLES = _SINO_SYLLABLES + "".join({word[0] for word in _NATIVE_WORDS})
_START = re.compile(rf"[{_FIRST_SYLLABLES}](?:(?<![가-힣\d].)|(?<=(?<![가-힣])제.)|(?<=분의.))")
_ENDINGS = re.compile(
    "(?:[이가은는을를과와의에도만로씩쯤뿐일인째간당]|으로|에서|에게|보다|부터|까지|밖에|짜리|동안|"
    "이?[나랑다고며면요]|입니[다까]|이에요|예요|(?:이었|였)[가-힣]+|이?라[고는면]){0,2}(?![가-힣])"
)
_OPERATOR = "(?:더하기|빼기|곱하기|나누기)"
_ARITHMETIC_BEFORE = re.compile(rf"(?:{_OPERATOR}(?: \S+[은는])?|분의|마이너스|루트|영하|[답값합]은) ?$")
_ARITHMETIC_AFTER = re.compile(rf" ?{_OPERATOR}|분의 ?[\d{_SINO_SYLLABLES}]| 대 [{_SINO_SYLLABLES}]+(?![가-힣]{{2}})")

_HOMOGRAPHS = table("homographs")
_ORDINARY, _AFTER_I, _AFTER_THE_VERB_HAN = (
    frozenset(_HOMOGRAPHS[name].split()) for name in ("ordinary", "after_i", "after_the_verb_han")
)
_NOT_NUMBERS = frozenset(_HOMOGRAPHS["not_numbers"].split(", "))
_JOINED = re.compile("|".join(_HOMOGRAPHS["joined"].split()))


class _Candidate:
    """A word that is spelled like a numeral, with the text around it."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.word, self.left, self.right = text[start:end], text[max(start - 16, 0) : start], text[end : end + 16]
        self.is_spaced = self.right[:1] == " "
        self.ends_word = bool(_ENDINGS.match(self.right))

    @cached_property
    def counter(self) -> str | None:
        rest = self.right.removeprefix(" ")
        found = counter_at(rest)
        if not found or not (_ENDINGS.match(rest, found.end) or len(found.word) > 1):
            return None
        if len(self.word) > 1:
            return found.word
        pair = f"{self.word} {found.word}" if self.is_spaced else self.word + found.word
        is_a_number = pair not in _NOT_NUMBERS if self.is_spaced else _JOINED.fullmatch(pair)
        return found.word if is_a_number or self.is_numbered else None

    @property
    def is_numbered(self) -> bool:
        """As in 제이 장. 제일 is left out, being also "most"."""
        return self.word[0] in _SINO_SYLLABLES and self.word != "일" and bool(re.search("(?<![가-힣])제$", self.left))

    @property
    def stands_alone(self) -> bool:
        """It is the whole text, as in a short answer."""
        return not self.left.strip(" \"'(") and bool(re.fullmatch(r"(?:입니다|이?요|이에요|예요)?\W{0,4}", self.right))

    @property
    def is_in_a_sum(self) -> bool:
        is_this = self.word == "이" and self.is_spaced and self.left.endswith("은 ")
        follows_one = self.ends_word and not is_this and _ARITHMETIC_BEFORE.search(self.left)
        return bool(follows_one or _ARITHMETIC_AFTER.match(self.right))


def sino_value(written: str) -> Fraction:
    """Of a Sino-Korean numeral, in which any digit may be a figure."""
    total = group = digit = Fraction(0)
    for token in _TOKEN.findall(written):
        if token in numerals.SINO_PLACES:
            group, digit = group + (digit or 1) * numerals.SINO_PLACES[token], Fraction(0)
        elif token in numerals.MYRIADS:
            total += (group + digit or 1) * numerals.MYRIADS[token]
            group = digit = Fraction(0)
        else:
            digit = Fraction(numerals.SINO_DIGITS.index(token) if token.isalpha() else token.replace(",", ""))
    return total + group + digit


def in_words(text: str) -> Iterator[Number]:
    position = 0
    while start := _START.search(text, position):
        number = _native_at(text, start.start()) or _sino_at(text, start.start())
        position = number.end if number else start.end()
        if number:
            yield number


def _native_at(text: str, start: int) -> Number | None:
    match = _NATIVE.match(text, start)
    if not match or text[start - 1 : start] == "제":
        return None
    word, candidate = match[0], _Candidate(text, *match.span())
    if value := _ORDINALS.get(word) or _DAYS_AND_MONTHS.get(word):
        return Number(Fraction(value), *match.span(), word in _ORDINALS) if candidate.ends_word else None
    if word in _COUNTING and _counts_something(candidate):
        return Number(Fraction(_COUNTING[word]), *match.span(), candidate.counter == "번째")
    # 열 is also fever, 쉰 is "rested", and 둘 수 있다 is "can put".
    is_other_word = word in ("열", "쉰") or (word == "둘" and re.match(" (?:수|것|때|곳|필요)", candidate.right))
    if word in _STANDING and candidate.ends_word and (candidate.stands_alone or not is_other_word):
        return Number(Fraction(_STANDING[word]), *match.span())
    return None


def _counts_something(candidate: _Candidate) -> bool:
    if candidate.word == "한" and candidate.counter in _AFTER_THE_VERB_HAN:
        return not re.search("[을를게야] $", candidate.left)
    if candidate.word.endswith(("두", "스무")) or (len(candidate.word) > 1 and candidate.word[-1] in "한세네"):
        return bool(candidate.counter or (re.match(" [가-힣]", candidate.right) and candidate.word != "열한"))
    return bool(candidate.counter) and candidate.counter not in SINO


def _sino_at(text: str, start: int) -> Number | None:
    """The longest numeral here that reads as one: 십일월 is November, and 이십이다 is "it is twenty"."""
    match = _SINO.match(text, start)
    for end in range(match.end() if match else start, start, -1):
        if text[end - 1] == " " or (end - 1 > start and re.match(_COPULA, text[end - 1 : end + 2])):
            continue
        candidate, value = _Candidate(text, start, end), sino_value(text[start:end])
        if (decimals := _DECIMALS.match(text, end)) and text[start : decimals.end()] not in ("이 점이", "이점이"):
            number = _Candidate(text, start, decimals.end())
            if number.counter or number.ends_word:
                digits = "".join(str(numerals.SINO_DIGITS.index(digit)) for digit in decimals[1])
                return Number(value + Fraction(f"0.{digits}"), start, decimals.end())
        if candidate.left.endswith("제") and not (candidate.is_numbered and candidate.counter):
            continue
        if candidate.stands_alone or candidate.is_in_a_sum or _is_sino_number(candidate):
            return Number(value, start, end, candidate.is_numbered or candidate.counter == "번째")
    return None


def _is_sino_number(candidate: _Candidate) -> bool:
    word, counter = candidate.word, candidate.counter
    if word in _ORDINARY:
        return counter in ("원", "명", "개", "달러", "년") or (candidate.is_spaced and counter in SINO)
    if len(word) > 1:
        return bool(counter) or candidate.ends_word or candidate.right.startswith("여")
    if not counter:
        return word in "삼칠팔육십" and bool(re.match("입니다|이다|이에요", candidate.right))
    if word == "이" and not candidate.is_numbered:
        return counter in _AFTER_I
    return counter not in NATIVE or (word in "영십백천만" and counter not in ("말", "모", "해"))
