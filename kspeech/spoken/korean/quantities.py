"""Numbers with what they count: counters, units, money, ranges and scores."""

import re

from kspeech.korean import numerals
from kspeech.korean.particles import starts_a_word
from kspeech.numbers.digits import NUMBER
from kspeech.spoken.korean.counters import TWO_WAY, choose_numerals, counter_at
from kspeech.spoken.korean.equations import has_variables, in_equation
from kspeech.spoken.korean.units import CURRENCIES, CURRENCY, UNIT, with_unit
from kspeech.spoken.scan import Match, Scan, after, before, rule

_SCALE = "(?:[십백천][만억조]?|[만억조])(?!큼)"
_AMOUNT = rf"{NUMBER}(?:{_SCALE}(?:{NUMBER}{_SCALE}){{0,7}}(?:\d{{1,4}}(?![.,]?\d))?)?"
_PART = re.compile(rf"({NUMBER})([가-힣]*)")
_SCORE_FOLLOWS = re.compile(
    r"(?:으?로)? ?(?:[가-힣]+[을를에] )?(?:이[기겼긴길겨]|[졌패승꺾앞뒤비눌]|완[승패]|역전|무승부|대[승패]|동점)"
)
_SCORE_PRECEDES = re.compile("(?:점수|스코어|결과)[은는이가]? $")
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


@rule("$€£¥₩₹₽฿₫₱A-Za-z", rf"(?i:({CURRENCY})) ?({_AMOUNT})(?: ?~ ?(?:\1)?({_AMOUNT}))?(?: ?(?:원|달러|엔|유로))?")
def _money(match: Match, scan: Scan) -> str:
    currency = CURRENCIES[match[1].upper()]
    if match[3]:
        return f" {amount(_shared_scale(match[2], match[3]))}에서 {amount(match[3])} {currency}"
    whole, _, cents = match[2].partition(".")
    if len(cents) == 2 and cents.isdigit() and currency.endswith(("달러", "유로")):
        return f" {amount(whole)} {currency}" + f" {numerals.sino(int(cents))} 센트" * (cents != "00")
    return f" {amount(match[2])} {currency}"


@rule("0-9", r"\d{1,9}(?: ?: ?\d{1,9}(?:\.\d+)?)+|\d{1,9}\.\d{1,9} ?: ?\d{1,9}(?:\.\d+)?")
def _ratio(match: Match, scan: Scan) -> str:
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
def _scientific(match: Match, scan: Scan) -> str:
    return " " + scan.inner(f"{match[1]}×10^{match[2]}")


@rule("0-9", r"(\d{1,2})째")
def _ordinal(match: Match, scan: Scan) -> str:
    return f" {numerals.ordinal(int(match[1]))}"


@rule("0-9", r"([1-8])(?:, ?|·)([2-9])(?=[가-힣])")
def _neighbours(match: Match, scan: Scan) -> str | None:
    """`2, 3개` is 두세 개."""
    counter, right = counter_at(after(match)), after(match)
    if not counter or int(match[2]) != int(match[1]) + 1 or counter.word == "번째":
        return None
    if not choose_numerals(int(match[2]), counter.word, before(match), right[counter.end :]).native:
        return None
    return " " + "한두 두세 서너 네다섯 대여섯 예닐곱 일고여덟 여덟아홉".split()[int(match[1]) - 1] + " "  # noqa: SIM905


@rule(
    "0-9.",
    rf"(?:(?P<low>{_AMOUNT}) ?(?P<dash>[-–~]) ?(?=\d))?(?P<high>{_AMOUNT}|(?<![\w.])\.\d+)(?: ?(?P<unit>{UNIT}))?",
)
def _quantity(match: Match, scan: Scan) -> str | None:
    if match["dash"] not in (None, "~") and (in_equation(match) or not (match["unit"] or counter_at(after(match)))):
        return None
    return _read_quantity(match, scan, match["low"])


@rule("0-9", rf"(?P<high>{_AMOUNT})(?P<unit>)")
def _first_of_two(match: Match, scan: Scan) -> str:
    return _read_quantity(match, scan, None)


def _read_quantity(match: Match, scan: Scan, low: str | None) -> str:
    high, left, right = match["high"], before(match), after(match)
    low = low and _shared_scale(low, high)
    high = f"0{high}" if high[0] == "." else high
    space = "" if left[-1:] == "제" and _ORDINAL_PREFIX.search(left) else " "
    span = f"{amount(low)}에서 {amount(high)}" if low else amount(high)
    if match["unit"] in ("h", "hr") and not low and not has_variables(match):
        return f" {scan.inner(high + '시간')}"
    if unit := match["unit"]:
        is_variable = len(unit) == 1 and unit.isalpha() and has_variables(match)
        return f" {span} {scan.inner(unit)}" if is_variable else f" {with_unit(span, unit, left)}"
    counter = counter_at(right)
    if not counter:
        return space + span + " " * (starts_a_word(right) or _is_noun(left, right))
    native, sure = False, True
    if high.isdigit() and len(high) <= 2:
        native, sure = choose_numerals(int(high), counter.word, left, right[counter.end :])
    spoken = _counted(high, counter.word, native)
    if low and (native or counter.word in ("월", "시")):
        low_is_native = native or (counter.word == "시" and len(low) <= 2 and low.isdigit() and int(low) <= 12)
        spoken = f"{_counted(low, counter.word, low_is_native)}에서 {spoken}"
    elif low:
        spoken = f"{span} {counter.word}"
    if not sure and counter.word in TWO_WAY:
        scan.doubt(match[0] + counter.word, spoken, f"or {_counted(high, counter.word, not native)}?")
    scan.skip = counter.end
    return space + spoken


def _is_noun(left: str, right: str) -> bool:
    """The 가 of `종로 3가` and the 과 of `2과` are not particles, and must not be corrected as if they were."""
    if right[:1] == "가":
        return bool(
            re.search("(?:종로|을지로|충무로|[가-힣]{2}[동로]) ?$", left) and not re.search("으로 ?$", left)
        ) or bool(re.match("가 (?:[양음]?이온|알코올|백신)", right))
    return right[:1] == "과" and not re.match(r"과 ?[\d√]|과 같", right)


RULES = [_money, _ratio, _hyphenated, _scientific, _ordinal, _neighbours, _quantity, _first_of_two]
