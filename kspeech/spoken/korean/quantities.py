"""Numbers with what they count: counters, units, money, ranges and scores."""

import re

from kspeech.numbers.digits import NUMBER
from kspeech.spoken.korean.equations import has_variables, in_equation
from kspeech.spoken.korean.units import CURRENCIES, CURRENCY, UNIT, with_unit
from kspeech.spoken.scan import Match, Scan, after, before, rule
from kspeech.text.korean import numerals
from kspeech.text.korean.counters import Choice, Counter, choose_numerals, counter_at
from kspeech.text.korean.particles import starts_a_word

_SCALE = "(?:[십백천][만억조]?|[만억조])(?![큼각])"
_AMOUNT = rf"{NUMBER}(?:{_SCALE}(?:{NUMBER}{_SCALE}){{0,7}}(?:\d{{1,4}}(?![.,]?\d))?)?"
_PART = re.compile(rf"({NUMBER})([가-힣]*)")
_SCORE_FOLLOWS = re.compile(
    "으?로 (?:[가-힣]+[을를에] )?(?:이[기겼긴길겨]|[졌패승꺾눌]|앞[서섰선]|뒤[지졌진]|비[기겼긴])"
    "|(?:으?로)? (?:승리|패배|[완대][승패]|역전|무승부|동점)"
)
_SCORE_PRECEDES = re.compile("(?:점수|스코어|결과)[은는이가]? $")
_STREET = re.compile("(?:종로|[가-힣]{2}[동로])(?<!으로) ?$")
_NEIGHBOURS = ("한두", "두세", "서너", "네다섯", "대여섯", "예닐곱", "일고여덟", "여덟아홉")
_ORDINAL_PREFIX = re.compile("(?<![가-힣])제$")


def amount(written: str) -> str:
    """Sino-Korean for `1,200.5`, or for digits mixed with words as in `1억2천만`."""
    if written.isdigit():
        return numerals.decimal(written)
    words = ""
    for number, scale in _PART.findall(written):
        silent_one = number == "1" and scale and (scale[0] in "십백천" or (scale == "만" and not words))
        words += " " * (words[-1:] in numerals.MYRIADS) + ("" if silent_one else numerals.decimal(number)) + scale
    return words


def _counted(written: str, counter: str, native: bool) -> str:
    """A number and its counter."""
    if not (written.isdigit() and len(written) <= 2):
        return f"{amount(written)} {counter}"
    number = int(written)
    if counter == "월":
        return numerals.month(number)
    if counter == "번째" and number == 1 and native:
        return "첫 번째"
    return f"{numerals.native(number, before_counter=True) if native else numerals.sino(number)} {counter}"


def _shared_scale(low: str, high: str) -> str:
    """`3~4만` starts at 3만, not at 3."""
    upper = _PART.fullmatch(high)
    if upper and low.isdigit() and upper[1].isdigit() and (len(low), low) < (len(upper[1]), upper[1]):
        return low + upper[2]
    return low


@rule("$€£¥₩₹₽฿₫₱A-Za-z", rf"(?i:({CURRENCY})) ?({_AMOUNT})(?: ?~ ?(?:\1)?({_AMOUNT}))?")
def _money(match: Match, scan: Scan) -> str:
    currency = CURRENCIES[match[1].upper()]
    if (repeated := counter_at(after(match))) and repeated.word == currency:
        scan.skip = repeated.end
    if match[3]:
        return f" {amount(_shared_scale(match[2], match[3]))}에서 {amount(match[3])} {currency}"
    whole, _, cents = match[2].partition(".")
    if len(cents) == 2 and cents.isdigit() and currency.endswith(("달러", "유로")):
        return f" {amount(whole)} {currency}" + f" {numerals.sino(int(cents))} 센트" * (cents != "00")
    return f" {amount(match[2])} {currency}"


@rule("0-9", rf"{NUMBER}(?:(?::| : ){NUMBER})+")
def _ratio(match: Match, scan: Scan) -> str | None:
    if " " in match[0] and counter_at(after(match)):
        return None
    return " " + " 대 ".join(numerals.decimal(term.strip()) for term in match[0].split(":"))


@rule("0-9", r"(\d{1,9})( ?[-–] ?)(\d{1,9})(?![.,]?\d|-\d)")
def _hyphenated(match: Match, scan: Scan) -> str | None:
    """A score, a lot number or a range. Subtraction, and ranges before a counter, are left to other rules."""
    left, right = before(match), after(match)
    first, second = numerals.decimal(match[1]), numerals.decimal(match[3])
    if in_equation(match):
        return None
    if _SCORE_FOLLOWS.match(right) or _SCORE_PRECEDES.search(left):
        return f" {first} 대 {second}"
    if re.match(" ?번[지길]|번 버스", right) or (re.search("[가-힣][동리로길] $", left) and not counter_at(right)):
        return f" {first} 다시 {second}" + " " * bool(counter_at(right))
    if int(match[1]) < int(match[3]) and (counter_at(right) or re.match(f" ?{UNIT}|{_SCALE}", right)):
        return None
    if len(match[1]) == len(match[3]) == 4 and match[1] < match[3] < "2200":
        return f" {first}에서 {second}"
    if match[2] == " - ":
        return None
    return scan.doubt(match[0], f" {first} 다시 {second}", "a label, a range, a score or a subtraction?")


@rule("0-9", r"(\d(?:\.\d+)?)[eE]\+?(-?\d{1,3})(?![\w.](?<![가-힣]))")
def _scientific(match: Match, scan: Scan) -> str | None:
    return None if re.search("[A-Za-z]$", before(match)) else " " + scan.inner(f"{match[1]}×10^{match[2]}")


@rule("1", r"(?:(?<=\d×)|(?<=\d × ))10(-\d{1,2}|[2-9])(?![.,]?\d)")
def _flattened_power(match: Match, scan: Scan) -> str | None:
    """Text copied from a page often has `5×10-3` for 5×10⁻³."""
    if after(match).lstrip().startswith("="):
        return None
    return scan.doubt(match[0], " " + scan.inner(f"10^{match[1]}"), "a power that lost its superscript?")


@rule("0-9", r"(\d{1,2})째")
def _ordinal(match: Match, scan: Scan) -> str:
    return f" {numerals.ordinal(int(match[1]))}"


@rule("0-9", r"([1-8])(?:, ?|·)([2-9])(?=[가-힣])")
def _neighbours(match: Match, scan: Scan) -> str | None:
    """`2, 3개` is 두세 개."""
    counter, right = counter_at(after(match)), after(match)
    if not counter or int(match[2]) != int(match[1]) + 1 or counter.word == "번째":
        return None
    choice = choose_numerals(int(match[2]), counter.word, before(match), right[counter.end :])
    if not (choice.native and choice.sure) or re.search(r"\d(?:, ?|·)$", before(match)):
        return None
    return f" {_NEIGHBOURS[int(match[1]) - 1]} "


@rule(
    "0-9.",
    rf"(?:(?P<low>{_AMOUNT}) ?(?P<dash>[-–~]) ?(?=\d))?(?P<high>{_AMOUNT}|(?<![\w.])\.\d+)(?: ?(?P<unit>{UNIT}))?",
)
def _quantity(match: Match, scan: Scan) -> str | None:
    if match["dash"] not in (None, "~") and (in_equation(match) or not (match["unit"] or counter_at(after(match)))):
        return None
    if match["unit"] and _begins_a_name(match):
        return None
    return _read_quantity(match, scan, match["low"])


def _begins_a_name(match: Match) -> bool:
    """The capitals of `2011 K-POP`, `2024 KB금융` and `101A동` are not units."""
    unit, right = match["unit"], after(match)
    could_be_initials = unit.isupper() and unit.isalpha() and (" " in match[0] or unit in ("A", "K"))
    return could_be_initials and bool(starts_a_word(right) or re.match("-[A-Za-z가-힣]", right))


@rule("0-9", rf"(?P<high>{_AMOUNT})(?P<unit>)")
def _first_of_two(match: Match, scan: Scan) -> str:
    return _read_quantity(match, scan, None)


def _read_quantity(match: Match, scan: Scan, low: str | None) -> str:
    high = re.sub(r"^\.", "0.", match["high"])
    low = low and _shared_scale(low, high)
    if match["unit"]:
        return f" {_measured(match, scan, low, high)}"
    left, right = before(match), after(match)
    space = "" if _ORDINAL_PREFIX.search(left) else " "
    if counter := counter_at(right):
        scan.skip = counter.end
        return space + _with_counter(match, scan, low, high, counter)
    if _is_noun(left, right):
        scan.skip = 1
        return space + _span(low, high) + right[0]
    return space + _span(low, high) + " " * starts_a_word(right)


def _span(low: str | None, high: str) -> str:
    return f"{amount(low)}에서 {amount(high)}" if low else amount(high)


def _measured(match: Match, scan: Scan, low: str | None, high: str) -> str:
    unit = match["unit"]
    if len(unit) == 1 and unit.isalpha() and has_variables(match):
        as_variable = f"{_span(low, high)} {scan.inner(unit)}"
        is_a_value = re.search("[=≒≈] ?$", before(match)) and not re.match(r" ?[-+×÷*/^²³(]", after(match))
        if not is_a_value and " " not in match[0]:
            return as_variable
        if (len(high) == 1 or unit in "hlst") and " " not in match[0]:
            return scan.doubt(match[0], as_variable, "a variable or a unit?")
    if unit == "K" and len(high) < 3:
        return scan.doubt(match[0], with_unit(_span(low, high), unit, ""), "kelvins or thousands?")
    if unit in ("h", "hr"):
        return scan.inner(match[0].removesuffix(unit).rstrip() + "시간")
    return with_unit(_span(low, high), unit, before(match))


def _with_counter(match: Match, scan: Scan, low: str | None, high: str, counter: Counter) -> str:
    def choice(written: str) -> Choice:
        is_small = written.isdigit() and len(written) <= 2
        rest = after(match)[counter.end :]
        return choose_numerals(int(written), counter.word, before(match), rest) if is_small else Choice(native=False)

    native, sure = choice(high)
    spoken = _counted(high, counter.word, native)
    if low and (native or counter.word in ("월", "시")):
        # Native numerals and 유월 cannot stand without their counter.
        spoken = f"{_counted(low, counter.word, native or choice(low).native)}에서 {spoken}"
    elif low:
        spoken = f"{amount(low)}에서 {spoken}"
    if not sure:
        scan.doubt(match[0] + counter.word, spoken, f"or {_counted(high, counter.word, not native)}?")
    return spoken


def _is_noun(left: str, right: str) -> bool:
    """The 가 of `종로 3가` and the 과 of `2과` are not particles, and must not be corrected as if they were."""
    if right[:1] == "가":
        return bool(_STREET.search(left) or re.match("가 (?:[양음]?이온|알코올|백신)", right))
    return right[:1] == "과" and not re.match(r"과 ?[\d√]|과 같", right)


RULES = [_money, _flattened_power, _ratio, _hyphenated, _scientific, _ordinal, _neighbours, _quantity, _first_of_two]
