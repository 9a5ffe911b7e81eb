"""English read aloud. num2words spells the numbers; these rules only say which kind each one is."""

import re

from num2words import num2words

from kspeech.numbers.digits import NUMBER
from kspeech.spoken.scan import Grammar, Match, Scan, after, before, rule
from kspeech.text.readings import any_of, pairs, table

_MAX_DIGITS = 24
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_YEAR_FOLLOWS = re.compile(
    rf"(?:\b(?:in|since|until|by|from|to|of|year|before|after|around|circa|between|and|the|{_MONTHS})|\d(?:st|nd|rd|th)?,"
    r"|\d{4}[-–]|\() ?$",
    re.IGNORECASE,
)
_SYMBOLS = pairs(
    "& and, + plus, = equals, × times, ÷ divided by, ± plus or minus, < is less than, > is greater than, @ at, "
    "≤ is less than or equal to, ≥ is greater than or equal to, ≠ is not equal to, ≈ is about, √ the square root of, "
    "π pi, ∞ infinity, % percent, ° degrees, ² squared, ³ cubed, ^2 squared, ^3 cubed, ^ to the power of"
)


def _nouns(name: str) -> dict[str, tuple[str, str]]:
    forms = {symbol: names.partition("/") for symbol, names in pairs(table("units")["en"][name]).items()}
    return {symbol: (one, many or f"{one}s") for symbol, (one, _, many) in forms.items()}


_UNITS, _CURRENCIES = _nouns("units"), _nouns("currencies")
_ABBREVIATED = re.compile(rf"(?<=\d)[ -]?({any_of(_UNITS)})(?![\w/'’])|([$€£₹])")
_DETERMINER_PRECEDES = re.compile(
    r"\b(?:an?|the|this|each|every|my|your|his|its|our|their)(?: [a-z]+(?<!s))? $", re.IGNORECASE
)
_NOUN_FOLLOWS = re.compile(
    r" (?!(?:of|per|an?|the|and|or|but|in|on|at|to|by|for|from|with|as|than|that|which|is|are|was|were|has|had|will"
    r"|I|s?he|it|we|you|they|each|ago|away|apart|more|less|[a-z]{3,}ed)\b)[A-Za-z]"
)
_PREPOSITION_PRECEDES = re.compile(r"\b(?:of|at|to|by|for|from|with|in|on|about|over|ran|cost|paid|[a-z]{3,}ed) $")


def _modifies_a_noun(match: Match) -> bool:
    """A unit is singular there: a twenty millimeter bolt."""
    left = before(match)
    return bool(
        _NOUN_FOLLOWS.match(after(match))
        and _DETERMINER_PRECEDES.search(left)
        and not _PREPOSITION_PRECEDES.search(left)
    )


def unit_spellings(text: str) -> dict[str, str]:
    """The plural and British words for each unit that the text abbreviates, each with the word that stands for all."""
    spellings: dict[str, str] = {}
    for unit, currency in set(_ABBREVIATED.findall(text)):
        singular, plural = _UNITS.get(unit) or _CURRENCIES[currency]
        for one, many in zip(singular.split(), plural.split(), strict=True):
            british = re.sub("(?<=met|lit)er$", "re", one)
            spellings |= dict.fromkeys((many, british, f"{british}s"), one)
    return spellings


def with_units_as_words(text: str) -> str:
    """`20mm` as `20 millimeter`, so that the number can be spelled apart from its unit."""
    return _ABBREVIATED.sub(lambda match: match[2] or f" {_UNITS[match[1]][0]}", text)


def _spelled(number: int | str, kind: str = "cardinal") -> str:
    return str(num2words(int(number), to=kind)).replace(",", "")


def _digit_by_digit(digits: str) -> str:
    return " ".join(map(_spelled, digits))


def _number(written: str) -> str:
    whole, point, fraction = written.replace(",", "").partition(".")
    is_code = len(whole) > _MAX_DIGITS or (len(whole) > 1 and whole[0] == "0")
    spoken = _digit_by_digit(whole) if is_code else _spelled(whole or 0)
    return f"{spoken} point {_digit_by_digit(fraction)}" if point else spoken


def _apart(match: Match, words: str) -> str:
    """With a space on whichever side a letter or digit touches."""
    return " " * before(match)[-1:].isalnum() + words + " " * after(match)[:1].isalpha()


@rule("$€£¥₩₹", rf"(.) ?({NUMBER})( (?:thousand|million|billion|trillion)\b|[kKMB]\b)?")
def _money(match: Match, scan: Scan) -> str:
    (one, many), amount = _CURRENCIES[match[1]], match[2].removesuffix(".00")
    whole, _, cents = amount.partition(".")
    many = one if _modifies_a_noun(match) else many
    if scale := match[3]:
        scale = {"k": " thousand", "m": " million", "b": " billion"}.get(scale.lower(), scale)
        return _apart(match, f"{_number(amount)}{scale} {many}")
    if len(cents) == 2 and match[1] in "$€":
        change = f"{_spelled(cents)} {'cent' if cents == '01' else 'cents'}"
        return _apart(match, change if whole == "0" else f"{scan.inner(match[1] + whole)} and {change}")
    return _apart(match, f"{_number(amount)} {one if amount == '1' else many}")


@rule("0-9(", r"(?:\(\d{3}\) ?|\d{3}[-.])\d{3,4}[-.]\d{4}(?!\d)")
def _phone(match: Match, scan: Scan) -> str:
    return _apart(match, ", ".join(map(_digit_by_digit, re.findall(r"\d+", match[0]))))


@rule("0-9", r"(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)(?!\d)")
def _date(match: Match, scan: Scan) -> str:
    month = _MONTHS.split("|")[int(match[2]) - 1]
    return _apart(match, f"{month} {_spelled(match[3], 'ordinal')}, {_spelled(match[1], 'year')}")


@rule("0-9", r"([01]?\d|2[0-4]):([0-5]\d)(?![\d:])")
def _time(match: Match, scan: Scan) -> str:
    hour, minute = _spelled(match[1]), int(match[2])
    if minute:
        return _apart(match, f"{hour} {'oh ' * (minute < 10)}{_spelled(minute)}")
    return _apart(match, hour if re.match(r" ?[ap]\.?m\b", after(match), re.IGNORECASE) else f"{hour} o'clock")


@rule("0-9", r"(\d{1,9})/(\d{1,9})(?![\d/])")
def _fraction(match: Match, scan: Scan) -> str | None:
    if before(match).endswith("/"):
        return None
    top, bottom = int(match[1]), int(match[2])
    if not (2 <= bottom <= 100 and top < bottom):
        return _apart(match, scan.doubt(match[0], f"{_spelled(top)} over {_spelled(bottom)}", "a fraction?"))
    part = {2: "half", 4: "quarter"}.get(bottom) or _spelled(bottom, "ordinal")
    mixed = "and " * bool(re.search(r"\d $", before(match)))
    return _apart(match, f"{mixed}{_spelled(top)} {part}{'s' * (top != 1)}")


@rule("0-9", r"(\d{1,9})(?:st|nd|rd|th)\b")
def _ordinal(match: Match, scan: Scan) -> str:
    return _apart(match, _spelled(match[1], "ordinal"))


@rule("0-9", r"((?:1\d|20)?\d0)['’]?s\b")
def _decade(match: Match, scan: Scan) -> str:
    return _apart(match, re.sub("y$", "ie", _spelled(match[1], "year" if len(match[1]) == 4 else "cardinal")) + "s")


@rule("0-9", r"(?:1\d|20)\d\d(?![\w%°]|[.,]\d)")
def _year(match: Match, scan: Scan) -> str | None:
    counts_something = re.match(r" (?:[a-z]+[^s\W]s|people|men|women|feet)\b", after(match))
    if counts_something or not (_YEAR_FOLLOWS.search(before(match)) or not re.match(r" \w", after(match))):
        return None
    return _apart(match, _spelled(match[0], "year"))


@rule("0-9.", rf"({NUMBER}|(?<![\w.])\.\d+)(?:[ -]?({any_of(_UNITS)})(?![\w/'’]))?")
def _quantity(match: Match, scan: Scan) -> str:
    number = _number(match[1])
    if re.fullmatch(r"[1-9]|[12]\d|3[01]", match[0]) and re.search(f"(?:{_MONTHS}) $", before(match)):
        number = _spelled(match[0], "ordinal")
    if not match[2]:
        return _apart(match, number)
    is_singular = match[1] == "1" or "-" in match[0] or _modifies_a_noun(match)
    return _apart(match, f"{number} {_UNITS[match[2]][not is_singular]}")


@rule("-–~:*#/.", r".")
def _mark_beside_numbers(match: Match, scan: Scan) -> str:
    mark, left, right = match[0], before(match), after(match)
    if not re.match(r" ?[\d$]|\.\d", right):
        return mark
    if mark == "." and left[-1:].isdigit():
        return " point "
    if re.search(r"[\d%] ?$", left) and mark != "#":
        is_sum = mark == "-" and (left.endswith(" ") or re.search("[=+×*]", left + right))
        word = "minus" if is_sum else {"*": "times", "/": "slash"}.get(mark, "to")
        if mark in "-/" and not is_sum:
            scan.flag(left.split()[-1] + mark + right.split()[0], f"read with '{word}': a range, a date or a sum?")
        return mark if mark in ".:" and right[0] == " " else f" {word} "
    if right[0] == " " or (left[-1:].isalpha() and not re.search(r"\b[a-z]$", left)):
        return " minus " if mark == "-" and re.search(r"\b[b-z] $", left) else mark
    return {"-": " minus ", "~": " about ", "#": " number "}.get(mark, mark)


@rule("\\^" + "".join(symbol for symbol in _SYMBOLS if "^" not in symbol), r"\^[23](?!\d)|<</?|>>|</?[a-zA-Z]+>|.")
def _symbol(match: Match, scan: Scan) -> str:
    if match[0] not in _SYMBOLS:
        return scan.flag(match[0], "markup cannot be heard")
    return f" {_SYMBOLS[match[0]]} "


@rule("(", r"\(")
def _bracket(match: Match, scan: Scan) -> str:
    return "("


_GRAMMAR = Grammar(
    r"""[^A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ \n.,?!;'"“”‘’…)\[\]—]|\.(?=\d)""",
    [
        _money,
        _phone,
        _date,
        _time,
        _fraction,
        _ordinal,
        _decade,
        _year,
        _quantity,
        _mark_beside_numbers,
        _symbol,
        _bracket,
    ],
)


def read_aloud(text: str, flags: list[str]) -> str:
    return Scan(_GRAMMAR, flags).read(text)
