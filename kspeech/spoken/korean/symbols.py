"""Marks that are a word, a pause or decoration, according to where they stand."""

import re

from kspeech.spoken.korean.units import CURRENCIES, UNIT, unit_name
from kspeech.spoken.scan import Match, Scan, after, before, rule
from kspeech.text.korean.particles import starts_a_word
from kspeech.text.readings import pairs, table

_NAMES = pairs(table("marks")["names"]) | {sign: name for sign, name in CURRENCIES.items() if len(sign) == 1}
_IN_A_RANGE = r"\w①-ⓩ㈀-㉻"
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


@rule("○◯△□×", r"([○◯△□])\1+")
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
        return scan.attached("부터 " if re.match(r" ?\S+까지", right) else "에서 ")
    if re.search(r"\d[가-힣.]? ?$", left):
        return scan.attached("부터")
    scan.flag(match[0], "not read")
    return " "


@rule("/", rf"/(?:({UNIT})|(?<=[원러]/)(월|년|일|주|시간|개|인|명)(?![가-힣]))?")
def _slash(match: Match, scan: Scan) -> str:
    left = before(match)
    if match[1] and re.search("[가-힣]$", left):
        return f" 퍼 {unit_name(match[1])}"
    if match[2]:
        return scan.doubt(left[-8:] + match[0], f", {match[2]}당", "a price for each?")
    if re.search(r"[\d)] ?$", left) and re.match(r" ?[\d(]", after(match)):
        scan.flag(
            left.split()[-1] + match[0] + after(match).split()[0], "read as a pause: a list, a date or a division?"
        )
    return scan.pause() + scan.inner(match[1] or "")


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
    _slash,
    _arrow,
    _named,
    _joiner,
    _punctuation,
    _other_script,
]
