"""The marks that label options and list entries, and jamo that stand alone."""

import re
import unicodedata

from kspeech.spoken.scan import Match, Scan, after, before, rule
from kspeech.text.korean import numerals
from kspeech.text.korean.hangul import VOWELS, join_syllable
from kspeech.text.korean.particles import ENDING
from kspeech.text.korean.words import TAIL
from kspeech.text.readings import pairs, table

_JAMO = pairs(table("marks")["consonants"]) | {vowel: join_syllable("ㅇ", vowel) for vowel in VOWELS}
_JAMO_BY_NAME = {unicodedata.name(jamo): spoken for jamo, spoken in _JAMO.items()}
_LONGEST_OPTION = 200
_EMOTICONS = {"ㅋ": "크", "ㅎ": "흐", "ㅠ": "유", "ㅜ": "우"}
_REFERRED_TO = re.compile(rf"{ENDING}[가-힣]{{0,3}}(?![가-힣])| ?[-~,.:)\]→·]| [중및]|[ ]*$")


def _as_label(match: Match, name: str) -> str:
    """With a pause before the option that it labels, and none where a sentence refers to it."""
    if _REFERRED_TO.match(after(match)):
        return f" {name}"
    follows_an_option = (
        after(match)[:1] == " " and name != "일 번" and name.endswith("번") and before(match)[-2:-1].isalnum()
    )
    return f"{', ' if follows_an_option else ' '}{name}, "


@rule("①-⒛⓪⓫-⓾❶-➓㉑-㉟㊱-㊿", r"(.)번?")
def _circled_number(match: Match, scan: Scan) -> str:
    return _as_label(match, f"{numerals.sino(int(unicodedata.numeric(match[1])))} 번")


@rule("⒜-ⓩ㈀-㈛㉠-㉻", ".")
def _circled_letter(match: Match, scan: Scan) -> str:
    return _as_label(match, scan.inner(unicodedata.normalize("NFKC", match[0]).strip("()")))


@rule("(", rf"\((\d{{1,3}})\)(?= ?(?:씨|[군양옹]{TAIL}))")
def _age(match: Match, scan: Scan) -> str | None:
    """Newspapers put it between a name and its title: 박모(38)씨."""
    return f" {numerals.sino(int(match[1]))} " if re.search("[가-힣A-Z] ?$", before(match)) else None


@rule("0-9(", r"\((\d{1,2})\)(?:번)?|(\d{1,2})(?:\)|\.(?=[가-힣]| +[^\s\d]| +\d+(?![\d.])))")
def _numbered(match: Match, scan: Scan) -> str | None:
    """`1.` at the start of a line; `(1)` and `1)` after a space too, unless they belong to a sum or close a bracket."""
    left = before(match)
    in_running_text = left[-1:] == " " and not re.search("[-+×÷=~] $", left)
    opens_an_option = match[0][-1] == ")" and after(match)[:1] == " " and not re.search(r"\([^)]*$|, $", left)
    if left.strip() and not (in_running_text and (match[1] or opens_an_option)):
        return None
    number = int(match[1] or match[2])
    # Within a sentence, a high number that continues no list is an age or a count.
    if left.strip() and number >= 10 and match[0][-1] == ")":
        around = match.string[max(match.start() - _LONGEST_OPTION, 0) : match.end() + _LONGEST_OPTION]
        if not re.search(rf"(?<!\d)(?:{number - 1}|{number + 1})\) ", around) or re.search("[씨모] $", left):
            return None
    return _as_label(match, f"{numerals.sino(number)} 번")


@rule("A-J", r"([A-J])[.)] +(?=\S)")
def _lettered(match: Match, scan: Scan) -> str | None:
    """A comma, since a voice says a label badly as a sentence of its own. Within a line, the option before it ends."""
    name = scan.inner(match[1])
    if not before(match).strip():
        return f"{name}, "
    earlier = match.string[max(match.start() - _LONGEST_OPTION, 0) : match.start()].rpartition("\n")[2]
    later = match.string[match.end() : match.end() + _LONGEST_OPTION].partition("\n")[0]
    neighbour, side = ("B", later) if match[1] == "A" else (chr(ord(match[1]) - 1), earlier)
    if earlier[-1] != " " or not re.search(rf"(?<![\w(]){neighbour}[.)] ", side):
        return None
    return scan.attached(f". {name}, ") if scan.last_syllable() else f" {name}, "


@rule("oㅇ", "[oㅇ] (?=[가-힣]{2})")
def _bullet(match: Match, scan: Scan) -> str | None:
    """A letter typed for a circle."""
    is_bullet = not before(match).strip() and not re.match(TAIL, after(match))
    if not is_bullet:
        return None
    scan.flag(match[0][0], "not read: a bullet or a letter?")
    return ""


@rule("ㅋㅎㅠㅜ", r"ㅋ{2,}|ㅎ{2,}|[ㅠㅜ]{2,}")
def _emoticon(match: Match, scan: Scan) -> str:
    return scan.doubt(match[0], " " + "".join(_EMOTICONS[jamo] for jamo in match[0]), "laughter or tears, not words")


@rule("ㅇㅁO", r"ㅇ{2,}|ㅁ{2,}|(?<![A-Za-z])O{2,3}(?![A-Za-z\d])")
def _withheld_name(match: Match, scan: Scan) -> str:
    return scan.inner("○" * len(match[0]))


@rule("ㄱ-ㆎᄀ-ᇿ", ".")
def _jamo(match: Match, scan: Scan) -> str | None:
    if match[0] in _JAMO:
        return f" {_JAMO[match[0]]}"
    name = re.sub("CHOSEONG|JUNGSEONG|JONGSEONG", "LETTER", unicodedata.name(match[0], ""))
    spoken = _JAMO_BY_NAME.get(name)
    return spoken and f" {spoken}"


@rule("Ⅰ-Ⅻⅰ-ⅻ", ".")
def _roman_numeral(match: Match, scan: Scan) -> str:
    return f" {numerals.sino(int(unicodedata.numeric(match[0])))}"


RULES = [
    _circled_number,
    _circled_letter,
    _age,
    _numbered,
    _lettered,
    _bullet,
    _emoticon,
    _withheld_name,
    _jamo,
    _roman_numeral,
]
