"""How Hangul sounds to a listener, for telling whether two spellings can be told apart by ear."""

import re
from functools import cache

from kspeech.text.korean.hangul import is_syllable, join_syllable, split_syllable

_CLUSTERS = dict(
    zip("ㄳㄵㄶㄺㄻㄼㄽㄾㄿㅀㅄ", zip("ㄱㄴㄴㄹㄹㄹㄹㄹㄹㄹㅂ", "ㅅㅈㅎㄱㅁㅂㅅㅌㅍㅎㅅ", strict=True), strict=True)
)
_UNRELEASED = {
    final: sound
    for sound, finals in {
        "ㄱ": "ㄲㅋㄳㄺ",
        "ㄷ": "ㅅㅆㅈㅊㅌㅎ",
        "ㅂ": "ㅍㅄㄿ",
        "ㄴ": "ㄵㄶ",
        "ㅁ": "ㄻ",
        "ㄹ": "ㄼㄽㄾㅀ",
    }.items()
    for final in finals
}
_ASPIRATED = dict(zip("ㄱㄷㅂㅈㅅ", "ㅋㅌㅍㅊㅆ", strict=True))
_TENSE = dict(zip("ㄱㄷㅂㅈㅅ", "ㄲㄸㅃㅉㅆ", strict=True))
_NASAL = dict(zip("ㄱㄷㅂ", "ㅇㄴㅁ", strict=True))
_PALATAL = {"ㄷ": "ㅈ", "ㅌ": "ㅊ"}
# Few speakers still keep these vowels apart.
_MERGED_VOWELS = dict(zip("ㅐㅒㅙㅚ", "ㅔㅖㅞㅞ", strict=True))
_WITHOUT_GLIDE = dict(zip("ㅑㅕㅛㅠㅖ", "ㅏㅓㅗㅜㅔ", strict=True))
# No particle or ending begins so: a word starts here, and the final before it is said as at the end of a word.
_WORD_START = re.compile(
    "[안앉않알암앞언얼없엎온올옷운울움웃원위윗외왼]|아(?:래|이|들|침|버|홉)|어(?:치|른|미|머|림|깨)|오[르른름리후전]|음식|인상"
)
# A word that starts so may gain ㄴ after a final. Only the dictionary says which do: 물약 does, and 절약 does not.
_MAY_GAIN_N = re.compile("(?<=[가-힣])(?:[잎일입익잇]|이(?=[불름마야삭])|[야-얗여-옇예-옣요-욯유-윻])")


def pronunciations(text: str) -> set[str]:
    """Each way in which the text may be said: 꽃잎 as one word and as the compound that it is."""

    def with_n(match: re.Match[str]) -> str:
        has_final = split_syllable(text[match.start() - 1])[2]
        return join_syllable("ㄴ", *split_syllable(match[0])[1:]) if has_final else match[0]

    return {pronounced(text), pronounced(_MAY_GAIN_N.sub(with_n, text))}


def pronounced(text: str) -> str:
    """The text after the regular sound changes, syllable for syllable: 같이 and 가치 both give 가치.

    Changes that only a dictionary could tell are left out. Anything that is not a syllable is kept, and stops them.
    """
    sounds = []
    initial = ""
    for position, (syllable, following) in enumerate(zip(text, f"{text[1:]} ", strict=False)):
        if not is_syllable(syllable):
            sounds.append(syllable)
            initial = ""
            continue
        if _WORD_START.match(text, position + 1):
            first, vowel, final = split_syllable(syllable)
            syllable = join_syllable(first, vowel, _UNRELEASED.get(final, final))
        sound, initial = _sound(initial, syllable, following if is_syllable(following) else "")
        sounds.append(sound)
    return "".join(sounds)


def _sound(changed_initial: str, syllable: str, following: str) -> tuple[str, str]:
    """The sound of one syllable, and the initial that it leaves to the next."""
    initial, vowel, final = split_syllable(syllable)
    initial = changed_initial or initial
    next_initial, next_vowel, _ = split_syllable(following) if following else ("", "", "")
    final, next_initial = _at_boundary(final, next_initial, next_vowel in ("ㅣ", "ㅕ"))
    vowel = _MERGED_VOWELS.get(vowel, vowel)
    if initial in "ㅈㅉㅊ" or (vowel == "ㅖ" and initial != "ㅇ"):
        vowel = _WITHOUT_GLIDE.get(vowel, vowel)
    if vowel == "ㅢ" and initial != "ㅇ":
        vowel = "ㅣ"
    return join_syllable(initial, vowel, final), next_initial


@cache
def _at_boundary(final: str, initial: str, before_i: bool) -> tuple[str, str]:
    if not final:
        return final, initial
    kept, last = _CLUSTERS.get(final) or ("", final)
    if last == "ㅎ" and initial in _ASPIRATED:
        return kept, _ASPIRATED[initial]
    if initial == "ㅇ" and final != "ㅇ":
        if last == "ㅎ":
            return "", kept or "ㅇ"
        if last == "ㅅ" and kept:
            return kept, "ㅆ"
        return kept, _PALATAL.get(last, last) if before_i else last
    if initial == "ㅎ":
        stop = last if last == "ㅈ" else _UNRELEASED.get(last, last)
        if stop in _ASPIRATED:
            return kept, "ㅊ" if stop == "ㄷ" and before_i else _ASPIRATED[stop]
    return _assimilated(_UNRELEASED.get(final, final), initial)


def _assimilated(final: str, initial: str) -> tuple[str, str]:
    if {final, initial} in ({"ㄴ", "ㄹ"}, {"ㄹ"}):
        return "ㄹ", "ㄹ"
    if initial in ("ㄴ", "ㅁ", "ㄹ"):
        return _NASAL.get(final, final), "ㄴ" if initial == "ㄹ" else initial
    return final, _TENSE.get(initial, initial) if final in _NASAL else initial
