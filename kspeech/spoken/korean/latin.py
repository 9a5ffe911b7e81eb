"""Latin and Greek letters: words, acronyms, model names and chemical formulas."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from kspeech.spoken.korean.equations import in_equation
from kspeech.spoken.korean.units import CURRENCIES, UNIT, unit_name
from kspeech.spoken.scan import Match, Scan, after, before, rule
from kspeech.text.korean import numerals
from kspeech.text.korean.counters import counter_at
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
_PRONOUNCEABLE = re.compile("(?:[^AEIOU]{0,2}[AEIOU]{1,2}(?![AEIOU]))+[^AEIOU]{0,2}")
_LONGEST_WORD = 40


def _spelled(letters: str) -> str:
    return "".join(_LETTERS.get(letter, letter) for letter in letters.lower().replace("'", ""))


@cache
def _english_dictionary() -> Any:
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


@rule("a-zA-Zμ°", rf"(?=[A-Za-zμ]{{1,4}}[/²³]|°|μ[a-zL]){UNIT}")
def _unit_without_a_number(match: Match, scan: Scan) -> str | None:
    is_variable = (len(match[0]) == 1 and match[0] != "°") or (len(match[0]) == 2 and in_equation(match))
    return None if is_variable else f" {unit_name(match[0])}"


@rule(_LATIN, rf"[{_LATIN}]+(?:['’][a-z]{{1,2}}(?![a-z]))?")
def _word(match: Match, scan: Scan) -> str:
    word = match[0]
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFD", word.replace("’", "'")) if not unicodedata.combining(c))
    if re.fullmatch("[a-z]{2,4}", word) and word not in _WORDS and in_equation(match):
        function = re.fullmatch("(sin|cos|tan|log|ln)([a-z])", word)
        return " " + " ".join([_WORDS[function[1]], _spelled(function[2])] if function else map(_spelled, word))
    spoken, doubt = _read_word(word)
    if not word.isascii():
        doubt = "it has letters with no Korean name"
    return scan.doubt(match[0], f" {spoken}", doubt) if doubt else f" {spoken}"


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
    if match[0] in _ACRONYMS:
        return f" {_ACRONYMS[match[0]]}"
    number = _ENGLISH_NUMBERS[int(match[0].removesuffix(letter))]
    if letter in ("D", "G") and not left[-1:].isalpha():
        return f" {number}{_spelled(letter)}"
    if not re.search(r"(?:[A-Z]\)?|[A-Z]{2}-|[A-Z][a-z]{2,}|mp)$", left) or counter_at(after(match)):
        return None
    return None if re.match(UNIT, after(match)) else number + _spelled(letter)


DIGIT_RULES = [_digit_in_a_name]
RULES = [_word_with_marks, _number_sign, _initials, _chemical_formula, _unit_without_a_number, _word, _gloss, _greek]
