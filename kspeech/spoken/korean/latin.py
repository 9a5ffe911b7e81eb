"""Latin and Greek letters: words, acronyms, model names and chemical formulas."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import Any

from kspeech.spoken.korean.equations import in_equation
from kspeech.spoken.korean.units import CURRENCIES, MEASURES, UNIT, UNIT_LETTERS, unit_name
from kspeech.spoken.scan import CONTEXT, Match, Scan, after, before, rule
from kspeech.text.korean import numerals
from kspeech.text.korean.counters import counter_at
from kspeech.text.korean.words import TAIL
from kspeech.text.readings import any_of, pairs, table

_LETTERS, _GREEK, _ACRONYMS, _WORDS = (
    pairs(table("latin")[name]) for name in ("letters", "greek", "acronyms", "words")
)
_SPELLED = frozenset(table("latin")["spelled"].split())
_ENGLISH_NUMBERS = (
    "제로",
    "원",
    "투",
    "쓰리",
    "포",
    "파이브",
    "식스",
    "세븐",
    "에잇",
    "나인",
    "텐",
    "일레븐",
    "트웰브",
)
_ELEMENT = (
    "(?:A[glrsu]|B[aeir]?|C[adloru]?|Fe?|G[ae]|H[eg]?|I|Kr?|Li|M[gn]|N[aei]?|O|P[bdtu]?|R[an]|S[ein]?|Ti|U|W|Xe|Zn)"
)
_LATIN = "A-Za-zÀ-ÖØ-öø-ɏ"
_WORD_PARTS = re.compile("[A-Z]+(?![a-z])|[A-Z]?[a-z']+")
_PRONOUNCEABLE = re.compile("(?:[^AEIOU]{0,2}[AEIOU]{1,2}(?![AEIOU]))+[^AEIOU]{0,2}Y?|(?=.{5}).*[AEIOU].*")
_SHORT_NAME = re.compile("[AEIOU][B-DF-HJ-NP-TV-Z][AEIOU]|[B-DF-HJ-NP-TV-Z][AEIOU][B-DF-HJ-NP-TV-Z]")
_NAME_BEFORE_A_NUMBER = re.compile(rf"{any_of(table('latin')['before_english_numbers'].split())} ?$")
_LABELS = tuple(table("latin")["before_labels"].split())
_NUMBER_ENDS = re.compile(rf"(?! ?(?:[-~,·+=×÷] ?\d|{UNIT})){TAIL}")
_AMOUNT_PRECEDES = re.compile(
    r"(?:(?:몇|(?<![가-힣])수)[십백천만억]*|\d[십백천만억]*여|단위[는가:]|10(?:[⁻⁰¹²³⁴-⁹]+|\^-?\d+)) ?[(\[]?$"
)
_NEVER_VARIABLES = re.compile("kg|[kcm]m|ml|mol|ton|kgf|k?cal|sec|rpm|ppm|atm|rad")
_LONGEST_WORD = 40


def _spelled(letters: str) -> str:
    return "".join(_LETTERS.get(letter, letter) for letter in letters.lower().replace("'", ""))


_LOADING = threading.Lock()


def _english_dictionary() -> Any:
    # Threads that import this package's data folders together can deadlock.
    with _LOADING:
        return _loaded_dictionary()


@cache
def _loaded_dictionary() -> Any:
    from ko_speech_tools.g2p.cmudict import CMUDict

    return CMUDict()


@lru_cache(maxsize=2**16)
def _read_word(word: str) -> tuple[str, str | None]:
    """The reading, and why it is in doubt."""
    if word in _ACRONYMS:
        return _ACRONYMS[word], None
    if word.lower() in _WORDS and (len(word) > 2 or not word.isupper() or word == "VS"):
        return _WORDS[word.lower()], None
    if len(word) == 1 or word in _SPELLED or word.lower() in _SPELLED:
        return _spelled(word), None
    if word in CURRENCIES or (not word.isupper() and re.fullmatch(UNIT, word) and word not in ("in", "bar")):
        return unit_name(word), None
    if word.isupper():
        could_be_a_word = 3 < len(word) < _LONGEST_WORD and _PRONOUNCEABLE.fullmatch(word)
        return _spelled(word), "letters or a word?" if could_be_a_word else None
    if len(parts := _WORD_PARTS.findall(word)) > 1:
        readings = [_read_word(part) for part in parts]
        return "".join(spoken for spoken, _ in readings), next((doubt for _, doubt in readings if doubt), None)
    if word in _english_dictionary():
        from ko_speech_tools.g2p.english import convert_eng

        if spoken := convert_eng(word, _english_dictionary()):
            return spoken, "from its English pronunciation"
    return _spelled(word), "an unknown word, spelled out"


@rule("A-Za-z", rf"(?i:{any_of([word for word in _WORDS if not word.isalpha()])})(?![A-Za-z])|(?i:vs\.)")
def _word_with_marks(match: Match, scan: Scan) -> str:
    return " " + _WORDS[match[0].lower().rstrip(".")]


@rule("N", r"N[Oo]\. ?(\d{1,2})(?!\d)")
def _number_sign(match: Match, scan: Scan) -> str:
    number = int(match[1])
    return f" 넘버 {_ENGLISH_NUMBERS[number] if number <= 10 else numerals.sino(number)}"


@rule("A-Z", r"(?:[A-Z]\.){2,9}(?![A-Za-z])|[A-Z](?:\.[A-Z]){1,9}(?![A-Za-z])|[A-Z]{1,3}(?:[&/][A-Z])(?![A-Za-z])")
def _initials(match: Match, scan: Scan) -> str | None:
    if "/" in match[0] and in_equation(match):
        return None
    return " " + _spelled(re.sub("[./]", "", match[0]).replace("&", "앤"))


@rule("A-Z", rf"(?:{_ELEMENT}(?:1[0-2]|[2-9])?){{1,12}}(?![A-Za-z0-9]|\.\d)")
def _chemical_formula(match: Match, scan: Scan) -> str | None:
    formula = match[0]
    is_model_name = re.fullmatch(r"[A-Z]+\d*", formula)
    if is_model_name or formula.lower() in _WORDS or formula in ("As", "Be", "He", "Pa"):
        return None
    parts = re.findall(r"\d+|\D+", formula)
    return " " + "".join(_ENGLISH_NUMBERS[int(part)] if part.isdigit() else _spelled(part) for part in parts)


@rule("a-zA-Zμ°ΩÅ", rf"{UNIT}|{any_of(UNIT_LETTERS)}(?![A-Za-z\d])")
def _unit_without_a_number(match: Match, scan: Scan) -> str | None:
    unit, left, right = match[0], before(match), after(match)
    name = f" {UNIT_LETTERS.get(unit) or unit_name(unit)}"
    in_brackets = left.endswith(("(", "[")) and right.startswith((")", "]"))
    if _AMOUNT_PRECEDES.search(left) or (in_brackets and re.search(r"\d ?\[$", left)):
        # 초속 would have to come before the amount.
        return " " + " 퍼 ".join(map(unit_name, unit.split("/"))) if "/" in unit else name
    if unit in UNIT_LETTERS:
        return None
    if len(unit) > 1 or unit in "°Å":
        is_compound = re.search("[/·²³°μΩÅ%]|m[23]", unit) or (right[:1] == "/" and not unit.isupper())
        is_variable = re.fullmatch("[a-z][²³]|[A-Za-z]·[A-Za-z]|μs", unit) and in_equation(match) and not in_brackets
        return name if (is_compound or (in_brackets and not unit.isupper())) and not is_variable else None
    if re.match("당(?![가-힣])| ?단위|/(?:day|[일인명개])", right) and unit in "mgtLl":
        return name
    if in_brackets and (measured := left[:-1].rstrip().removesuffix("은").removesuffix("는")):
        if measured.endswith(MEASURES.get(unit, ())):
            return name
        if unit in "mgVWΩ" and re.search("[가-힣]$", measured):
            scan.flag(unit, f"read as a letter: or the unit{name}?")
    return None


@rule(_LATIN, rf"[{_LATIN}]+(?:['’][a-z]{{1,2}}(?![a-z]))?")
def _word(match: Match, scan: Scan) -> str:
    word = match[0]
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFD", word.replace("’", "'")) if not unicodedata.combining(c))
    if (
        re.fullmatch("[a-z]{2,4}", word)
        and word not in _WORDS
        and not _NEVER_VARIABLES.fullmatch(word)
        and in_equation(match)
    ):
        function = re.fullmatch("(sin|cos|tan|log|ln)([a-z])", word)
        return " " + " ".join([_WORDS[function[1]], _spelled(function[2])] if function else map(_spelled, word))
    spoken, doubt = _read_word(word)
    if not word.isascii():
        doubt = "it has letters with no Korean name"
    elif not doubt and word not in _ACRONYMS and _could_be_a_unit(match):
        doubt = "letters or a unit?"
    elif not doubt and _SHORT_NAME.fullmatch(word) and spoken == _spelled(word) and word not in _SPELLED:
        doubt = None if re.search("(?:[(∠△]|각형? ?)$", before(match)) or in_equation(match) else "letters or a word?"
    return scan.doubt(match[0], f" {spoken}", doubt) if doubt else f" {spoken}"


def _could_be_a_unit(match: Match) -> bool:
    """Capitals after a number that no rule took for a unit, as in `5F` and `0.1 M`."""
    number = re.search(r"(?<![A-Za-z\d.])\d[\d,.]*(?<=\d)( ?)$", before(match))
    if not (number and match[0].isupper() and re.match(rf"(?!\d){TAIL}", after(match))) or match[0] in _SPELLED:
        return False
    return match[0] in UNIT_LETTERS or (not number[1] and len(match[0]) > 1)


@rule("(", r"\(([A-Za-z][A-Za-z ]{1,30})\)")
def _gloss(match: Match, scan: Scan) -> str | None:
    """유네스코(UNESCO) is said once."""
    left = before(match).replace(" ", "")
    if not re.search("[가-힣]$", left):
        return None
    return "" if left.endswith("".join(_read_word(word)[0] for word in match[1].split())) else None


@rule("α-ωΑ-Ω", r"(?<![α-ω]{2}).(?![α-ω]{2})")
def _greek(match: Match, scan: Scan) -> str | None:
    name = _GREEK.get(match[0].lower())
    return name and f" {name}"


@rule("0-9", r"(?:10|\d)(?![.,:/]?\d)(?:([A-Z])(?![A-Za-z]))?")
def _digit_in_a_name(match: Match, scan: Scan) -> str | None:
    """MP3, A4, GPT-4 and 3D have English digits."""
    left, letter = before(match), match[1] or ""
    if match[0] in _ACRONYMS and not (letter in MEASURES and _is_measured_nearby(match, letter)):
        return f" {_ACRONYMS[match[0]]}"
    number = _ENGLISH_NUMBERS[int(match[0].removesuffix(letter))]
    if letter in ("D", "G") and not left[-1:].isalpha():
        return f" {number}{_spelled(letter)}"
    if not re.search(r"(?:[A-Z]\)?|(?:[A-Z]{2}|\b[A-CE-Z])-|[A-Z][a-z]{2,}|mp)$", left) or counter_at(after(match)):
        return None
    if left[-1] == "-" and in_equation(match):
        return None
    return None if re.match(UNIT, after(match)) else number + _spelled(letter)


def _is_measured_nearby(match: Match, unit: str) -> bool:
    return any(word in match.string[max(match.start() - 100, 0) : match.end() + 100] for word in MEASURES[unit])


@rule("0-9", r"(?:(?<=[A-Za-z가-힣])|(?<=[A-Za-z가-힣] ))(?:1[01]|[1-9])(?![.,:/]?\d|[년월일명개위])")
def _number_of_a_name(match: Match, scan: Scan) -> str | None:
    """톱10 and 시즌 2 have English numbers, 그림1 has not, and 아이언맨3 cannot be told by rule."""
    left, right = before(match), after(match)
    if not _NUMBER_ENDS.match(right) or counter_at(right):
        return None
    english, korean = _ENGLISH_NUMBERS[int(match[0])], numerals.sino(int(match[0]))
    if _NAME_BEFORE_A_NUMBER.search("".join(part[-CONTEXT:] for part in scan.parts[-2:])):
        return f" {english}"
    name = re.search("[가-힣]+(?<![은는을를의에와과])$", left)
    # Across a space, only a word in two scripts or a quoted title is taken for a name.
    if not name and left[-1] == " ":
        name = re.search(
            "(?:[A-Z][가-힣]{2,}|[가-힣]{2,}[A-Z]|(?<=[‘'“<〈《「『])[가-힣]{4,})(?<![은는을를의에와과이가로]) $", left
        )
    if not name or name[0] in _LABELS or (len(name[0]) > 2 and name[0][-2:] in _LABELS) or in_equation(match):
        return None
    likely, other = (english, korean) if len(name[0]) > 2 else (korean, english)
    return scan.doubt(name[0] + match[0], f" {likely}", f"or {other}?")


DIGIT_RULES = [_digit_in_a_name, _number_of_a_name]
RULES = [_word_with_marks, _number_sign, _initials, _chemical_formula, _unit_without_a_number, _word, _gloss, _greek]
