"""The marks that label options and list entries, and jamo that stand alone."""

import re
import unicodedata

from kspeech.korean import numerals
from kspeech.korean.hangul import VOWELS, join_syllable
from kspeech.korean.particles import ENDING
from kspeech.spoken.scan import Match, Scan, after, before, rule
from kspeech.spoken.tables import pairs

_JAMO = pairs(
    "ㄱ 기역, ㄲ 쌍기역, ㄴ 니은, ㄷ 디귿, ㄸ 쌍디귿, ㄹ 리을, ㅁ 미음, ㅂ 비읍, ㅃ 쌍비읍, ㅅ 시옷, ㅆ 쌍시옷, ㅇ 이응, ㅈ 지읒, "
    "ㅉ 쌍지읒, ㅊ 치읓, ㅋ 키읔, ㅌ 티읕, ㅍ 피읖, ㅎ 히읗, ㄳ 기역시옷, ㄵ 니은지읒, ㄶ 니은히읗, ㄺ 리을기역, ㄻ 리을미음, "
    "ㄼ 리을비읍, ㄽ 리을시옷, ㄾ 리을티읕, ㄿ 리을피읖, ㅀ 리을히읗, ㅄ 비읍시옷, ㅿ 반치음, ㆁ 옛이응, ㆆ 여린히읗"
) | {vowel: join_syllable("ㅇ", vowel) for vowel in VOWELS}
_EMOTICONS = {"ㅋ": "크", "ㅎ": "흐", "ㅠ": "유", "ㅜ": "우"}
_REFERRED_TO = re.compile(rf"{ENDING}[가-힣]{{0,3}}(?![가-힣])| ?[-~,.:)\]→·]| [중및]|[ ]*$")


def _as_label(match: Match, name: str) -> str:
    """With a pause before the option that it labels, and none where a sentence refers to it."""
    if _REFERRED_TO.match(after(match)):
        return f" {name}"
    follows_an_option = after(match)[:1] == " " and name != "일 번" and name.endswith("번") and before(match)[-2:-1].isalnum()
    return f"{', ' if follows_an_option else ' '}{name}, "


@rule("①-⒛⓪⓫-⓾❶-➓㉑-㉟㊱-㊿", r"(.)번?")
def _circled_number(match: Match, scan: Scan) -> str:
    return _as_label(match, f"{numerals.sino(int(unicodedata.numeric(match[1])))} 번")


@rule("⒜-ⓩ㈀-㈛㉠-㉻", ".")
def _circled_letter(match: Match, scan: Scan) -> str:
    return _as_label(match, scan.inner(unicodedata.normalize("NFKC", match[0]).strip("()")))


@rule("0-9(", r"\((\d{1,2})\)(?:번)?|(\d{1,2})(?:\)|\.(?= +[^\s\d]| +\d+(?![\d.])))")
def _numbered(match: Match, scan: Scan) -> str | None:
    left = before(match)
    if match[0].endswith("."):
        is_label = not left.strip()
    else:
        is_label = left[-1:] in ("", " ") and (match[1] or left.count("(") + left.count(",") == 0 or not left.strip())
        is_label = is_label and (match[1] or after(match)[:1] == " ") and not re.search("[-+×÷=~] $", left)
    return _as_label(match, f"{numerals.sino(int(match[1] or match[2]))} 번") if is_label else None


@rule("ㅋㅎㅠㅜ", r"ㅋ{2,}|ㅎ{2,}|[ㅠㅜ]{2,}")
def _emoticon(match: Match, scan: Scan) -> str:
    return scan.doubt(match[0], " " + "".join(_EMOTICONS[jamo] for jamo in match[0]), "laughter or tears, not words")


@rule("ㄱ-ㆎᄀ-ᇿ", ".")
def _jamo(match: Match, scan: Scan) -> str | None:
    name = re.sub("CHOSEONG|JUNGSEONG|JONGSEONG", "LETTER", unicodedata.name(match[0], ""))
    spoken = _JAMO_BY_NAME.get(name)
    return spoken and f" {spoken}"


@rule("Ⅰ-Ⅻⅰ-ⅻ", ".")
def _roman_numeral(match: Match, scan: Scan) -> str:
    return f" {numerals.sino(int(unicodedata.numeric(match[0])))}"


_JAMO_BY_NAME = {unicodedata.name(jamo): spoken for jamo, spoken in _JAMO.items()}

RULES = [_circled_number, _circled_letter, _numbered, _emoticon, _jamo, _roman_numeral]
