"""Hangul syllables and their jamo."""

INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
FINALS = ("", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")


def is_syllable(character: str) -> bool:
    return "가" <= character <= "힣"


def split_syllable(syllable: str) -> tuple[str, str, str]:
    """Initial, vowel and final; the final is empty in an open syllable."""
    rest, final = divmod(ord(syllable) - ord("가"), len(FINALS))
    initial, vowel = divmod(rest, len(VOWELS))
    return INITIALS[initial], VOWELS[vowel], FINALS[final]


def join_syllable(initial: str, vowel: str, final: str = "") -> str:
    position = (INITIALS.index(initial) * len(VOWELS) + VOWELS.index(vowel)) * len(FINALS)
    return chr(ord("가") + position + FINALS.index(final))


def hangul_share(text: str) -> float:
    """The share of the letters that are Hangul syllables; 0 when there are no letters."""
    letters = sum(map(str.isalpha, text))
    return sum(map(is_syllable, text)) / letters if letters else 0.0
