"""Dates, times of day, and the spans between them."""

import re

from kspeech.spoken.scan import Match, Scan, after, before, rule
from kspeech.text.korean import numerals

_WEEKDAY = "[월화수목금토일]"
_RATIO_PRECEDES = re.compile("(?:비율|비|축척|점수|스코어|배율|경쟁률)[은는이가을를]? ?$")
_RATIO_FOLLOWS = re.compile(r"(?:의|으?로)? ?(?:비율|비[로가는이 ]|축척|이[기겼]|[승패]리?[했하])| ?=")
_EVENT = (
    " ?(?:운동|전쟁|혁명|사건|사태|민주|항쟁|광복|선언|만세|공동|의거|군사|테러|절|대책|동란|후퇴"
    "|총선|대선|선거|지방선거|재보|보궐|비상계엄|계엄|부동산|참사|남북|조치|쿠데타|전당대회|묘지|기념|유공자|참전)"
)
_MOMENT = (
    rf"(?:(?:오전|오후|새벽|아침|낮|저녁|밤) ?)?"
    rf"(?:(?:\d{{1,4}}(?:년대?|월|일|시(?!간)|분|초)|\d{{1,2}}:\d\d(?::\d\d)?"
    rf"|\d{{4}}(?:[-./] ?\d{{1,2}}){{2}}|\({_WEEKDAY}\))"
    r"(?: (?=\d))?){1,7}"
)
_ON_THE_CALENDAR = re.compile(rf"\d(?:월|시(?!간)|:\d\d)|\d{{4}}(?:년|[-./] ?\d)|\({_WEEKDAY}\)")


def _date(year: str | None, month: str, day: str) -> str | None:
    if not (1 <= int(month) <= 12 and 1 <= int(day) <= 31):
        return None
    spoken = f" {numerals.month(int(month))} {numerals.sino(int(day))} 일"
    return f" {numerals.sino(int(year))} 년{spoken}" if year else spoken


@rule("0-9", r"([12]\d{3})([-/]|\. ?)(\d{1,2})\2(\d{1,2})(?![-/.]?\d)(?:(?<=\d)\.(?= ?[(~가-힣]))?일?")
def _year_first(match: Match, scan: Scan) -> str | None:
    return _date(match[1], match[3], match[4])


@rule("0-9", r"(\d{1,2})([-/.])(\d{1,2})\2([12]\d{3})(?![-/.]?\d)")
def _year_last(match: Match, scan: Scan) -> str | None:
    first, second = match[1], match[3]
    spoken = _date(match[4], first, second) or _date(match[4], second, first)
    if spoken and int(first) != int(second) and max(int(first), int(second)) <= 12:
        scan.doubt(match[0], spoken, "month first or day first?")
    return spoken


@rule("0-9", r"((?:19|20)\d\d)[-./](0[1-9]|1[0-2])(?![-./]?\d|[가-힣%A-Za-z]| ?[-+×÷=])")
def _year_and_month(match: Match, scan: Scan) -> str | None:
    if "." in match[0] and match[2] != "10":
        return None
    return scan.doubt(match[0], f" {numerals.sino(int(match[1]))} 년 {numerals.month(int(match[2]))}", "a date?")


@rule("0-9", r"(\d{1,2})[/.](\d{1,2})(?![/.]?\d)")
def _month_and_day(match: Match, scan: Scan) -> str | None:
    """Only where it cannot be a fraction or a decimal."""
    with_weekday = re.match(rf"\.? ?(?:\({_WEEKDAY}\)|{_WEEKDAY}요일)", after(match))
    is_dated = "/" in match[0] and (
        match[1][0] == "0" or re.search("(?:날짜|일시|마감|기한|생일)[일은는이:]* ?$", before(match))
    )
    return _date(None, match[1], match[2]) if with_weekday or is_dated else None


@rule("0-9", rf"([1-9]|1[0-2])(?:·([1-3]?\d)(?![\d·]|학|[가-힣]?[위월일년번차등])|\.([1-3]?\d)(?={_EVENT}))")
def _day_of_an_event(match: Match, scan: Scan) -> str | None:
    """3·1 운동 is 삼일 운동, and 6·25 is 육이오."""
    day = match[2] or match[3]
    if int(day) == int(match[1]) + 1 and not re.match(_EVENT, after(match)):
        return None
    as_number = day.endswith("0") or day == match[1]
    return f" {numerals.sino(int(match[1]))}{numerals.sino(int(day)) if as_number else numerals.digit_by_digit(day)}"


@rule(
    "0-9",
    r"([01]?\d|2[0-4])(?::([0-5]\d)(?::([0-5]\d))?(?![.:]?\d)|(?= ?[AaPp]\.?[Mm]))"
    r"(?: ?([AaPp])(?:\.[Mm]\.|[Mm])(?![A-Za-z]))?",
)
def _time_of_day(match: Match, scan: Scan) -> str | None:
    if not (match[2] or match[4]) or _RATIO_PRECEDES.search(before(match)) or _RATIO_FOLLOWS.match(after(match)):
        return None
    hour = int(match[1])
    is_said = re.search("(?:오전|오후|새벽|아침|낮|저녁|밤) ?$", before(match))
    words = [{"a": "오전", "p": "오후"}[match[4].lower()]] if match[4] and not is_said else []
    words += [numerals.native(hour, before_counter=True) if hour <= 12 else numerals.sino(hour), "시"]
    for digits, unit in ((match[2], "분"), (match[3], "초")):
        if digits and int(digits):
            words += [numerals.sino(int(digits)), unit]
    return " " + " ".join(words)


@rule("1-4", "([1-4])/4 ?분기")
def _quarter(match: Match, scan: Scan) -> str:
    return f" {numerals.sino(int(match[1]))}사분기"


@rule("(", rf"\(({_WEEKDAY})(?: ?[-~] ?({_WEEKDAY}))?\)")
def _weekday(match: Match, scan: Scan) -> str | None:
    if not re.search(r"\d[일.]? ?$", before(match)):
        return None
    return f" {match[1]}요일부터 {match[2]}요일까지" if match[2] else f" {match[1]}요일"


@rule("-–~", rf"[-–~] ?({_MOMENT})(?![\d:.]\d)")
def _until(match: Match, scan: Scan) -> str | None:
    left, right = before(match), after(match)
    if not (re.search(r"(?:\d[년월일시분초.]?|년대|\)) ?$", left) and _ON_THE_CALENDAR.search(left[-12:] + match[1])):
        return None
    end = scan.inner(match[1])
    if right.startswith("까지"):
        return scan.attached(f"부터 {end}")
    goes_on = re.match("[가-힣]| (?:사이|동안|경|무렵|쯤|정도|반)", right)
    return scan.attached(f"에서 {end}" if goes_on else f"부터 {end}까지")


RULES = [
    _year_first,
    _year_last,
    _year_and_month,
    _month_and_day,
    _day_of_an_event,
    _time_of_day,
    _quarter,
    _weekday,
    _until,
]
