"""Digits and letters that name something and count nothing: phone numbers, versions, addresses on the internet."""

import re

from kspeech.spoken.korean.equations import in_equation
from kspeech.spoken.korean.units import UNIT
from kspeech.spoken.scan import Match, Scan, after, before, rule
from kspeech.text.korean import numerals
from kspeech.text.korean.counters import counter_at
from kspeech.text.korean.words import TAIL

_CODE_PRECEDES = re.compile(
    r"(?:번호|[끝뒷뒤앞] ?자리|[\d네]자리|네 자리|코드|내선|전화|국번 ?없이|콜 ?센터|상담 ?센터|[☎☏])"
    r"(?:[은는이가]|:)? ?\(?$"
)
# 110, 120 and 1330 are left out: without a word of calling, they are far more often amounts.
_HOTLINES = ("112", "114", "119", "911", "1339", "1366", "1388", "1393")
_SERVICE_NUMBER = re.compile(r"1\d\d|1[3-8]\d\d|911")
_CALL_FOLLOWS = re.compile(
    r"\)?(?:번?(?:이?나|또는| 또는|[,·]) ?1\d\d\d?)?(?:번?(?:에|으?로|[을를가와과]|번))?"
    " ?(?:(?:즉시|바로|긴급|허위|직접) ?)?"
    "(?:신고|전화|연락|문의|상담|제보|접수|구급|구조|대원|(?:종합|치안)?상황|소방|안전|출동|순찰|(?:다산)?콜|민원|안내|특수|헬기"
    "|도움|부르|불러|불렀|[눌누]르|눌러)"
)
_CALL_NEARBY = re.compile("신고|전화|연락|문의|상담|통화")
_GENERATION = re.compile("2030|3040|4050|5060|6070|7080|2040|1020|[3-6]86")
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
    if _SERVICE_NUMBER.fullmatch(digits) and (spoken := _service_number(match, scan)):
        return spoken
    if _GENERATION.fullmatch(digits) and not counter_at(right.replace("세대", " ")):
        if re.match(" ?(?:세대|청년|여성|남성|젊은|직장인|소비자|고객|유권자|표심|운동권|콘서트|층)", right):
            # 세대 also counts households.
            is_sure = digits in ("2030", "386", "586") or "세대" not in right[:3]
            return _in_groups(digits) if is_sure else scan.doubt(digits, _in_groups(digits), "or households?")
        if digits == "2030" and not re.match(f" ?{UNIT}", right):
            scan.flag(digits, "read as a number: or 이공삼공?")
    if len(digits) > numerals.MAX_DIGITS:
        return scan.doubt(digits, _in_groups(digits), "too long to be read as one number")
    if not digits.strip("0") and re.match(r"(?![분초]|시 ?\d)[가-힣]", right):
        return scan.doubt(digits, _in_groups(digits), "zero, or something that is left out?")
    if digits[0] == "0":
        return None if len(digits) == 2 and counter_at(right) and right[0] != "년" else _in_groups(digits)
    return _in_groups(digits) if len(digits) > 2 and _CODE_PRECEDES.search(left) and not counter_at(right) else None


def _service_number(match: Match, scan: Scan) -> str | None:
    digits, left, right = match[0], before(match), after(match)
    if _CALL_FOLLOWS.match(right) or (right[:1] == "번" and re.search("(?:전화|없이|콜 ?센터|[☎☏]) ?\\(?$", left)):
        return _in_groups(digits)
    if not (digits in _HOTLINES or _CALL_NEARBY.search(left + right)) or _CODE_PRECEDES.search(left):
        return None
    is_amount = counter_at(right.removeprefix("번")) or re.match(f"[여만억조천]| ?{UNIT}|[-~,] ?\\d", right)
    if is_amount or not re.match(f"번?{TAIL}", right) or not re.search("[가-힣]", left + right) or in_equation(match):
        return None
    if re.search(r"\d[-~,] ?$|제$", left):
        return None
    if _CALL_NEARBY.search(left + right):
        return scan.doubt(digits, _in_groups(digits), "a number to call, or an amount?")
    scan.flag(digits, "read as an amount: or a number to call?")
    return None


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
