"""Digits and letters that name something and count nothing: phone numbers, versions, addresses on the internet."""

import re

from kspeech.spoken.korean.equations import in_equation
from kspeech.spoken.scan import Match, Scan, after, before, rule
from kspeech.text.korean import numerals
from kspeech.text.korean.counters import counter_at

_CODE_PRECEDES = re.compile(
    r"(?:번호|[끝뒷뒤앞] ?자리|[\d네]자리|네 자리|코드|내선|전화|국번 ?없이)(?:[은는이가]|:)? ?$"
)
_HOTLINES = ("110", "112", "113", "114", "117", "118", "119", "120", "911", "1339", "1366", "1388")
_CALL_FOLLOWS = re.compile(
    "(?:번?(?:에|으?로|[을를]))? ?(?:신고|전화|연락|구급|구조|대원|상황실|소방|안전|출동|부르|불러|불렀|[눌누])"
)
_ADDRESS_MARKS = {"@": "골뱅이", ".": "닷", "/": "슬래시", ":": "콜론", "-": "대시", "_": "언더바", "+": "플러스"}
_ADDRESS_MARKS |= {"?": "물음표", "=": "이퀄", "&": "앤드", "#": "샵", "%": "퍼센트", "~": "물결"}
_DOMAINS = "com|net|org|edu|gov|kr|io|ai|co|jp|cn|uk|de|fr|it|us|info|me|tv"

_COUNTRY = r"\+\d{1,3}[- .]?"
_AREA = r"(?:\(\d{2,4}\)[- .]?|\d{2,4}[-.)]|0\d{1,2} |\d{3} (?=\d{3} \d{4}))"


def _in_groups(digits: str) -> str:
    return " " + " ".join(map(numerals.digit_by_digit, re.findall(r"\d+", digits)))


@rule("0-9(+", rf"(?:({_COUNTRY})(?:{_AREA}|\d{{1,3}}[- ])|{_AREA})\d{{3,4}}[-. ]\d{{4}}(?![-.]?\d)|01\d{{8,9}}(?!\d)")
def _phone(match: Match, scan: Scan) -> str:
    return " 플러스" * bool(match[1]) + _in_groups(match[0])


@rule(
    "0-9",
    r"\d{4}(?: \d{4}){3}(?!\d)|\d{1,8}(?:-\d{1,8}){2,7}(?![.\d])|(?:1[5-8]\d\d-\d{4}|\d{3}-\d{4}|\d{6}-\d{7})(?!\d)",
)
def _digit_groups(match: Match, scan: Scan) -> str | None:
    """Card, account and short phone numbers."""
    groups = match[0].split("-")
    is_span_of_years = len(groups) == 2 and len(groups[1]) == 4 and 0 < int(groups[1]) - int(groups[0]) < 120
    if is_span_of_years or in_equation(match) or (len(groups) == 2 and counter_at(after(match).removeprefix("번"))):
        return None
    spoken = _in_groups(match[0])
    return spoken if len(match[0]) > 7 else scan.doubt(match[0], spoken, "a label or a subtraction?")


@rule("0-9", r"\d{1,9}(?:\.\d{1,9}){2,}")
def _dotted(match: Match, scan: Scan) -> str:
    spoken = " " + " 점 ".join(map(numerals.decimal, match[0].split(".")))
    could_be_a_date = re.fullmatch(r"\d\d\.[01]?\d\.[0-3]?\d", match[0])
    return scan.doubt(match[0], spoken, "a version or a date?") if could_be_a_date else spoken


@rule("0-9", r"\d{2,}+(?![.,:/]\d)")
def _code(match: Match, scan: Scan) -> str | None:
    digits, left, right = match[0], before(match), after(match)
    if digits == "19" and left.endswith(("코로나", "코로나-", "COVID-", "Covid-")):
        return " 일구"
    if digits in _HOTLINES and _CALL_FOLLOWS.match(right):
        return _in_groups(digits)
    if len(digits) > numerals.MAX_DIGITS:
        return scan.doubt(digits, _in_groups(digits), "too long to be read as one number")
    if digits[0] == "0":
        return None if len(digits) == 2 and counter_at(right) else _in_groups(digits)
    return _in_groups(digits) if len(digits) > 2 and _CODE_PRECEDES.search(left) and not counter_at(right) else None


@rule(
    "A-Za-z0-9",
    r"(?a)(?<![\w.])(?:[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}"
    rf"|(?:(?:https?://|www\.)[\w.:-]{{1,200}}|(?:[\w-]{{1,63}}\.){{1,4}}(?:{_DOMAINS})\b)(?:/[\w./?=&#%~+-]{{0,500}})?(?<![.?]))",
)
def _address(match: Match, scan: Scan) -> str:
    words = [
        _ADDRESS_MARKS.get(part) or (numerals.digit_by_digit(part) if part.isdigit() else scan.inner(part))
        for part in re.findall(r"[A-Za-z]+|\d+|.", match[0])
    ]
    return " " + " ".join(words).replace("닷 컴", "닷컴")


@rule(".", r"(?<=\w)\.(?=(?:[a-z][a-z0-9]{1,3}|JPE?G|PNG|GIF|PDF|HWP)(?![A-Za-z]))")
def _file_extension(match: Match, scan: Scan) -> str:
    return " 닷 "


RULES = [_address, _phone, _digit_groups, _dotted, _code, _file_extension]
