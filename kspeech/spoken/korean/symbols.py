"""Marks that are a word, a pause or decoration, according to where they stand."""

import re

from kspeech.spoken.korean.equations import in_equation
from kspeech.spoken.korean.units import CURRENCIES, PER, UNIT, unit_name
from kspeech.spoken.scan import Match, Scan, after, before, rule
from kspeech.text.korean.particles import starts_a_word
from kspeech.text.korean.words import TAIL
from kspeech.text.readings import any_of, pairs, table

_NAMES = pairs(table("marks")["names"]) | {sign: name for sign, name in CURRENCIES.items() if len(sign) == 1}
_IN_A_RANGE = r"\w①-ⓩ㈀-㉻"
_MEASURE_PRECEDES = re.compile(
    rf"(?:(?:(?<![A-Za-z])(?:{UNIT}(?<!\b[A-Z])|day)|\d ?[AJKLNVW]"
    r"|\d[십백천만억]* ?[가-힣]{1,2}|[⁰¹⁴-⁹]|10-\d|\b[개명회톤인건])) ?$"
)
# Particles and endings (은/는, -아서/어서), a list set off by spaces, and initials (TCP/IP).
_ALTERNATIVES = re.compile(
    rf"[가-힣]/[가-힣]{TAIL}|[으아았었이][가-힣]{{0,2}}/[가-힣]+|및/또는|.*[가-힣] / .*|[A-Z]{{2,}}/[A-Z]{{2,}}[가-힣]*"
)
_BULLETS = "-–*#>•◦∘‣▪▫■□●○◯◎◆◇▶▷►▲△★☆※☞✓✔"


@rule(_BULLETS, rf"(?:[{_BULLETS}]|#{{2,6}}) +(?![-+×÷=])|[•◦▪■●◆◇▶▷►※☞] ?")
def _bullet(match: Match, scan: Scan) -> str | None:
    if not before(match).strip():
        return ""
    return scan.pause() if match[0][0] in "•◦▪◆◇▶▷►※☞" else None


@rule("(_", r"\( {1,40}\)|\( ?_{1,40} ?\)|_{2,}")
def _blank(match: Match, scan: Scan) -> str:
    return " 빈칸"


@rule("(", r"\(주\)")
def _company(match: Match, scan: Scan) -> str:
    return " 주식회사" + " " * (not before(match)[-1:].isalpha())


@rule("<*/", r"<(?!/|[a-z]+>)([^<>〉\n]{1,80})[>〉]|\*\*([^*\n]{1,200})\*\*|(?<!\w)/([ㄱ-ㅣ, ]{1,40})/")
def _title_emphasis_or_phoneme(match: Match, scan: Scan) -> str:
    return f" {scan.inner(match[1] or match[2] or match[3])}" + " " * starts_a_word(after(match))


@rule("○◯△□", r"([○◯△□])\1+")
def _withheld_name(match: Match, scan: Scan) -> str:
    return scan.doubt(match[0], "땡" * len(match[0]), "a name that is left out")


@rule("△□", r"(.)(?=[A-Z]{3})")
def _figure(match: Match, scan: Scan) -> str:
    return " 삼각형 " if match[1] == "△" else " 사각형 "


@rule("~", r"~+")
def _tilde(match: Match, scan: Scan) -> str:
    left, right = before(match), after(match)
    starts_here, ends_here = (
        re.search(rf"[{_IN_A_RANGE})\]%°’'.] ?$", left),
        re.match(rf" ?[{_IN_A_RANGE}(\[‘'$₩-]", right),
    )
    # After a sentence ending, a tilde only draws the vowel out.
    if re.search("[가-힣][요다용죠네야어아해]$", left) and not right[:1].isalnum():
        return ""
    if starts_here and ends_here and (right[0] != " " or left[-1] == " " or right[1].isdigit()):
        if re.search("[가-힣][다라고니면서] $", left):
            scan.flag(match[0], "read as a range: or between forms of a word?")
        return scan.attached("부터 " if re.match(r" ?\S+까지", right) else "에서 ")
    if re.search(r"\d[가-힣.]? ?$", left):
        return scan.attached("부터")
    scan.flag(match[0], "not read")
    return " "


@rule("/", rf"/ ?(?:({UNIT})|\(({UNIT})\)|({any_of(PER)})(?![A-Za-z])(?={TAIL}))")
def _per(match: Match, scan: Scan) -> str | None:
    """A rate whose units are not both symbols: `500m3/day`, `5회/일`, `3000원/kg`."""
    left, unit = before(match), match[1] or match[2]
    if match[3] and match[3] in "월년일주시간개인명" and left.endswith(("원", "달러")):
        return scan.doubt(left[-8:] + match[0], f", {match[3]}당", "a price for each?")
    is_counted = unit and not unit.isupper() and re.search(r"[가-힣]$|\d ?$" if len(unit) > 1 else "[가-힣]$", left)
    if is_counted or _MEASURE_PRECEDES.search(left):
        return f" 퍼 {unit_name(unit) if unit else PER[match[3]]}"
    return None


@rule("/", "/")
def _slash(match: Match, scan: Scan) -> str:
    left, right = before(match), after(match)
    first, second = re.search(r"[\w)\]%°]+ ?$", left), re.match(r" ?[\w(\[√]+", right)
    if not (first and second):
        return scan.pause()
    written = f"{first[0]}/{second[0]}"
    if _MEASURE_PRECEDES.search(left) and re.match(r"\(?[A-Za-z]{2}", right):
        return scan.doubt(written, " 퍼 ", "an unknown unit")
    if re.search("[=≒≈×÷]", left + right):
        return " 나누기 " if in_equation(match) else scan.doubt(written, " 나누기 ", "a division or a pause?")
    if not _ALTERNATIVES.fullmatch(written):
        scan.flag(written, "read as a pause: a list, a date, a rate or a division?")
    return scan.pause()


@rule("△▲▽▼", r"(.)(?:(?= ?[가-힣‘'“]|\d+[가-힣])|(?<=▲) )")
def _mark_in_a_list(match: Match, scan: Scan) -> str | None:
    """Newspapers set a triangle before each entry of a list within a sentence."""
    right = after(match)
    is_a_shape = re.match(f"(?=[가-힣]){TAIL}", right) or (match[1] == "△" and right[:1] == " ")
    if is_a_shape or before(match)[-1:].strip(" ,"):
        return None
    if right[:1].isdigit():
        scan.flag(match[0] + right[:8], "read as an entry of a list, not as a rise or a fall")
    return scan.pause()


@rule("-=→⇒⇨➔➜", r"[-=]>|[→⇒⇨➔➜]")
def _arrow(match: Match, scan: Scan) -> str:
    scan.flag(match[0], "read as a pause")
    return scan.pause()


@rule("".join(_NAMES), ".")
def _named(match: Match, scan: Scan) -> str:
    name = f" {_NAMES[match[0]]}"
    return scan.doubt(match[0], name, "a word or decoration?") if match[0] in "*☆★♡♥" else name


@rule("-–_", r"(?<=[\w)])[-–_](?=\w)")
def _joiner(match: Match, scan: Scan) -> str:
    left, right = before(match), after(match)
    if match[0] != "_" and re.search(r"(?:[Ⅰ-Ⅻ]|\([가-힣]\))$", left) and right[0].isdigit():
        return " 다시 "
    if match[0] != "_" and re.search(r"(?<![A-Za-z\d])D$", left) and right[0].isdigit():
        return " 마이너스 "
    if match[0] != "_" and left[-1].isdigit() and re.match("[α-ω]", right):
        return " 빼기 "
    return " "


@rule("-–(:.{}`[", ".")
def _punctuation(match: Match, scan: Scan) -> str:
    return match[0]


@rule(r"^\W", r"[^\W\dA-Za-z가-힣]{2,}")
def _other_script(match: Match, scan: Scan) -> str:
    return scan.flag(match[0], "no reading is known")


RULES = [
    _bullet,
    _blank,
    _company,
    _title_emphasis_or_phoneme,
    _withheld_name,
    _figure,
    _tilde,
    _per,
    _slash,
    _mark_in_a_list,
    _arrow,
    _named,
    _joiner,
    _punctuation,
    _other_script,
]
