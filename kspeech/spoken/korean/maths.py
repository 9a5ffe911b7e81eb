"""School maths: operators, fractions, powers, roots, brackets and inequalities."""

import re
import unicodedata

from kspeech.numbers.digits import NUMBER
from kspeech.spoken.korean.equations import in_equation
from kspeech.spoken.korean.units import UNIT, with_unit
from kspeech.spoken.scan import Match, Scan, after, before, rule
from kspeech.text.korean import numerals
from kspeech.text.korean.particles import refitted_particle, starts_a_word, with_particle
from kspeech.text.korean.words import TAIL
from kspeech.text.readings import pairs, table

_GROUP = r"\([^()가-힣\n]{1,60}\)"
_TERM = rf"(?:\d{{0,9}}√)?(?:\d{{0,9}}[a-zπθ](?![A-Za-z])[²³]?|{NUMBER}|{_GROUP})"
_ATOM = rf"(?:[A-Za-z0-9α-ω√²³^%°/|]|\.(?=\d)|,(?=\d{{3}})|{_GROUP})"
_SIDE = rf"-?{_ATOM}{{1,40}}(?: ?[-+×÷*] ?{_ATOM}{{1,40}}){{0,12}}"
_RELATION = "(?:<=|>=|!=|[<>≤≥≠])"
_OPERAND_BEFORE = re.compile(r"[A-Za-z0-9α-ω)²³⁰-⁹ⁿ%°|!□] ?$")
_SUBTRACTED_FROM = re.compile(r"(?<![A-Za-z])[a-z][²³]? $")
_RATE = re.compile(rf"[\d.]*{UNIT}")
_BYLINE = re.compile(r"^[(\[【][가-힣·]{2,12}$|(?:기자|특파원) $|[(\[/](?:사진|자료|그래픽|출처) ?$")
_SUPERSCRIPTS = "⁰¹²³⁴-⁹ⁿ⁺⁻ˣ"

_COMPARISONS = {"<": "작", ">": "크", "≤": "작거나 같", "≥": "크거나 같", "<=": "작거나 같", ">=": "크거나 같"}
_FLIPPED = str.maketrans("<>≤≥", "><≥≤")
# What the copula after an inequality becomes, after 작 or 같 and after 크.
_CONJUGATIONS = {
    "": ("다", "크다"),
    "이다": ("다", "크다"),
    "입니다": ("습니다", "큽니다"),
    "이고": ("고", "크고"),
    "이며": ("으며", "크며"),
    "일": ("을", "클"),
    "인": ("은", "큰"),
    "면": ("으면", "크면"),
    "이면": ("으면", "크면"),
    "라면": ("다면", "크다면"),
    "이라면": ("다면", "크다면"),
    "이므로": ("으므로", "크므로"),
}
_COPULA = rf"(?: ?({'|'.join(filter(None, _CONJUGATIONS))})(?![가-힣])| ?(일)(?=때))?"
_OPERATORS = pairs(table("marks")["operators"])


@rule("0-9", r"(\d{1,9}) (?=\d{1,3}/\d{1,3}(?![/\d]))")
def _whole_of_a_mixed_number(match: Match, scan: Scan) -> str:
    return f" {with_particle(numerals.decimal(match[1]), '과/와')} "


@rule("0-9a-zπθ√(", rf"(?<![A-Za-z/])({_TERM})(?:/| / (?=\d))({_TERM})(?![/\d])(?: ?({UNIT}))?")
def _fraction(match: Match, scan: Scan) -> str | None:
    if _RATE.fullmatch(match[0]):
        return None
    top, bottom = scan.inner(match[1]), scan.inner(match[2])
    if "(" in match[0]:
        top, bottom = (re.sub(r"^\((.*)\)$", r"괄호 열고 \1 괄호 닫고", part) for part in (top, bottom))
    spoken = f"{bottom}분의 {top}"
    if re.match("부터|까지| ?~", after(match)) and match[1].isdigit():
        scan.doubt(match[0], spoken, "a fraction or a date?")
    if match[3]:
        return f" {with_unit(spoken, match[3], before(match))}"
    # The writer chose the particle for the denominator, and may have set it apart.
    if re.match(" [이가은는을를](?![가-힣])", after(match)):
        particle, scan.skip = refitted_particle(spoken[-1], after(match), 1)
        return f" {spoken}{particle}"
    return f" {spoken}" + " " * starts_a_word(after(match))


def _comparison(subject: str, clauses: str, copula: str | None) -> str:
    after_consonant, large = _CONJUGATIONS[copula or ""]
    predicate = clauses[:-1] + large if clauses.endswith("크") else clauses + after_consonant
    is_statement = copula in (None, "이다", "입니다", "이고", "이며")
    return f"{with_particle(subject, '은/는' if is_statement else '이/가')} {predicate}" + " " * (copula == "일")


@rule("-0-9a-z", rf"({_SIDE}) ?(<=|>=|[<>≤≥]) ?([a-zθ]) ?(<=|>=|[<>≤≥]) ?({_SIDE}){_COPULA}")
def _between(match: Match, scan: Scan) -> str:
    lower = f"{scan.inner(match[1])}보다 {_COMPARISONS[match[2].translate(_FLIPPED)]}고"
    upper = f"{scan.inner(match[5])}보다 {_COMPARISONS[match[4]]}"
    return " " + _comparison(scan.inner(match[3]), f"{lower} {upper}", match[6] or match[7])


@rule("<>≤≥≠!", rf"({_RELATION}) ?({_SIDE})(?!{_ATOM})(?:([개명원점살])(?![가-힣]))?{_COPULA}")
def _inequality(match: Match, scan: Scan) -> str | None:
    left, last = before(match), scan.last_syllable()
    is_bracket = match[1] == "<" and re.match(r">(?![\w(](?<![가-힣]))", after(match))
    has_subject = last and (_OPERAND_BEFORE.search(left) or match[1] not in ("<", ">") or match[0][1] == " ")
    if is_bracket or not has_subject:
        return None
    other = scan.inner(match[2] + (match[3] or ""))
    clause = (
        f"{with_particle(other, '과/와')} 같지 않"
        if match[1] in ("≠", "!=")
        else f"{other}보다 {_COMPARISONS[match[1]]}"
    )
    spoken = _comparison(last, clause, match[4] or match[5])[1:]
    if re.match(rf" ?{_RELATION}", after(match)):
        scan.doubt(left[-8:] + match[0] + after(match)[:8], spoken, "a chain of comparisons")
    elif re.match("[가-힣]", after(match)) and not (match[4] or match[5]):
        scan.doubt(left[-8:] + match[0], spoken, "a comparison used as a noun")
    return scan.attached(spoken)


@rule("=≒≈", r"(?:==?|(≒|≈))(?![>=]) ?(\?)?")
def _equals(match: Match, scan: Scan) -> str | None:
    last = scan.last_syllable()
    if not last:
        return None
    if _BYLINE.search(before(match)) and not re.match("[^)\\]】]*[=+×÷/]", after(match)):
        return scan.pause()
    return scan.attached(with_particle(last, "은/는")[1:] + " 약" * bool(match[1]) + (match[2] or " "))


@rule(f"\\^{_SUPERSCRIPTS}", rf"[{_SUPERSCRIPTS}]+|\^(-?\d{{1,9}}(?:\.\d+)?|-?[a-z])|\^[({{]([^(){{}}\n]{{1,40}})[)}}]")
def _power(match: Match, scan: Scan) -> str | None:
    left = before(match)
    exponent = match[1] or match[2] or unicodedata.normalize("NFKC", match[0]).replace("−", "-")
    if exponent[-1] in "+-":
        charge = {"": "", "2": " 투", "3": " 쓰리"}.get(exponent[:-1])
        return None if charge is None else f"{charge} {'플러스' if exponent[-1] == '+' else '마이너스'}"
    if not _OPERAND_BEFORE.search(left):
        return None
    power = {"2": "제곱", "3": "세제곱", "4": "네제곱"}.get(exponent)
    if power and not left[-1:].isdigit():
        return f" {power}"
    return scan.attached(f"의 {power or scan.inner(exponent) + ' 제곱'}")


@rule("fghP", r"(?<![A-Za-z])([fghP])(['′]?)\(([^(),가-힣\n]{1,20})\)")
def _function(match: Match, scan: Scan) -> str:
    argument = scan.inner(match[3])
    if re.search(f"{_RELATION}|=", match[3]):
        scan.doubt(match[0], argument, "a condition inside brackets")
    if re.search("[-+]", match[3][1:]):
        argument = f"괄호 열고 {argument} 괄호 닫고"
    return f" {scan.inner(match[1])}{' 프라임' * bool(match[2])} {argument}"


@rule("({", r"[({](?=[^가-힣\n]{0,60}[-+×÷*/])((?:[^(){}가-힣\n,]|\([^(){}가-힣\n,]{1,40}\)){1,60})[)}]")
def _brackets(match: Match, scan: Scan) -> str | None:
    """Spoken only where they change the meaning."""
    has_operator = re.search(r"[\w)] ?[-+×÷*/] ?[\w(]", match[1]) or (
        match[1][0] == "-" and re.match("[²³^]", after(match))
    )
    if not has_operator:
        return None
    touches_maths = re.search(r"[-+×÷*/√\d)a-z] ?$", before(match)) or re.match(r" ?[-+×÷*/^²³(]", after(match))
    if not (touches_maths and (in_equation(match) or re.search("(?<![a-z])[a-z](?![a-z])", match[1]))):
        return None
    return f" 괄호 열고 {scan.inner(match[1])} 괄호 닫고"


@rule("|", r"\|(-?[\w.]{1,9}(?: ?[-+] ?[\w.]{1,9})?)\|(?<![가-힣]\|)")
def _absolute_value(match: Match, scan: Scan) -> str:
    inside = scan.inner(match[1])
    return f" {inside}의 절댓값" if re.search("[-+]", match[1][1:]) else f" 절댓값 {inside}"


@rule("0-9n", r"(\d{1,3}|(?<![A-Za-z])n)!(?= ?[=×÷/+]|[은는의을를])|(?<=[×÷/])(\d{1,3}|n)!")
def _factorial(match: Match, scan: Scan) -> str:
    return f" {scan.inner(match[1] or match[2])} 팩토리얼"


@rule("+", r"\+")
def _plus(match: Match, scan: Scan) -> str:
    """더하기 in a sum; 플러스 as a sign, in a grade such as A+, and in the shop's `1+1`."""
    left, right = before(match), after(match)
    has_operands = re.search(r"[\w)²³%°□] ?$", left) and re.match(r" ?[\w(√□]", right)
    is_sign = re.search("[가-힣] $", left) and right[:1] != " "
    is_name = (re.search("[A-Z]$", left) and not re.match("[A-Z0-9]", right)) or (
        re.search("[A-Za-z가-힣]{2}$", left) and re.match(f"(?=[가-힣]| [가-힣]){TAIL}(?![)\\]’'+])", right)
    )
    is_offer = re.search(r"(?<![\d.])[12]$", left) and re.match("1 ?(?:행사|이벤트|할인|상품|세일|쿠폰)", right)
    if has_operands and not (is_sign or is_name or is_offer):
        if re.search(r"(?:^|[가-힣] |[‘'])\d$", left) and re.match(r"\d[’']? [가-힣]{2}", right):
            scan.flag(f"{left[-1]}+{right[0]}", "read as a sum: or a name, with 플러스?")
        return " 더하기 "
    return " 플러스" if left[-1:].isalpha() and not is_offer else " 플러스 "


@rule("-–", r"[-–]")
def _minus(match: Match, scan: Scan) -> str | None:
    left, right = before(match), after(match)
    is_spaced = left[-1:] == " " == right[:1]
    if re.search("[가-힣] ?$", left) and "=" in left + right and (is_spaced or left[-1] not in " 은는이가"):
        return " 빼기 "
    if left.endswith("[") and re.match(r"[가-힣]{2,8}\]", right):
        return scan.doubt(f"[-{right.partition(']')[0]}]", " 마이너스 ", "a feature, or an ending?")
    if not re.match(r" ?[A-Za-z0-9α-ω(√□∞]|\.\d", right):
        return None
    if _OPERAND_BEFORE.search(left) and (is_spaced or left[-1] != " " or _SUBTRACTED_FROM.search(left)):
        between_variables = re.search(r"(?<![A-Za-z])[a-z] ?$", left) and re.match(r" ?(?:\d|[a-z](?![A-Za-z]))", right)
        between_numbers = re.search(r"\d ?$", left) and re.match(r" \d|\d*[a-z](?![A-Za-z])", right)
        return " 빼기 " if between_variables or between_numbers or in_equation(match) else None
    if right[0] == " " or (left[-1:].isalnum() and not re.search("[은는이가]$", left)):
        return None
    return _sign(match, scan)


def _sign(match: Match, scan: Scan) -> str | None:
    left, right = before(match), after(match)
    if not left.strip() and (entry := re.match(r"\d+(?:[년월일명개]|세기)", right)):
        scan.flag(match[0] + entry[0], "read as an entry of a list, not as a negative number")
        return ""
    is_temperature = re.match(r"[\d.]+ ?도", right) and re.search("기온|온도|날씨|최[저고]", left)
    if is_temperature or re.match(r"[\d.]+ ?°C", right):
        return " " if "영하" in left[-4:] else " 영하 "
    return " 마이너스 " if re.match(r"[\d.√∞]|[a-zπ](?![A-Za-z])", right) or in_equation(match) else None


@rule("×*xX", r"×|(?<=[\d)])[xX](?=\d)|(?<=[\dm] )[xX](?= \d)|(?<=[\w)])\*(?=[A-Za-z0-9(])|(?<=[\w)] )\*(?= [\w(])")
def _times(match: Match, scan: Scan) -> str:
    """× is also the cross that marks a wrong answer, and then has no operands."""
    if match[0] != "×":
        return " 곱하기 "
    left, right = before(match), after(match)
    has_left = re.search(r"[\w)\]}□%°!|…·.'′*] ?$", left) and not re.search(r"(?<![A-Za-z\d])O ?$", left)
    has_right = re.match(r" ?(?:[\w(\[{√□|…·$₩*-]|\.[.\d])", right) and not re.match(f"표|(?=[가-힣]){TAIL}", right)
    if has_left and has_right:
        return " 곱하기 "
    if re.search(r"[\d)] ?$", left) or re.match(r" ?\d", right):
        return scan.doubt(left[-8:] + "×" + right[:8], " 곱하기 ", "times, a magnification or a cross?")
    return " 엑스"


@rule(":", r"(?<=(?<![A-Za-z])[a-z]):(?=[a-z\d](?![A-Za-z]))|(?<=\d):(?=[a-z](?![A-Za-z]))")
def _ratio_of_variables(match: Match, scan: Scan) -> str:
    return " 대 "


@rule("".join(_OPERATORS), ".")
def _operator(match: Match, scan: Scan) -> str:
    return f" {_OPERATORS[match[0]]} "


RULES = [
    _between,
    _whole_of_a_mixed_number,
    _fraction,
    _factorial,
    _inequality,
    _equals,
    _power,
    _function,
    _brackets,
    _absolute_value,
    _plus,
    _minus,
    _times,
    _ratio_of_variables,
    _operator,
]
