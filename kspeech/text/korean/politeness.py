"""The speech level of Korean sentences, read from their endings.

`hapsyo` is 하십시오체, `haeyo` 해요체, `hae` 해체, and `plain` the plain style (해라체) of written prose.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from kspeech.records import SpeechLevel
from kspeech.text.korean.hangul import INITIALS, VOWELS, join_syllable
from kspeech.text.sentences import sentences

POLITE: frozenset[SpeechLevel] = frozenset({"hapsyo", "haeyo"})


def _closed_by(*finals: str) -> str:
    syllables = (join_syllable(initial, vowel, final) for initial in INITIALS for vowel in VOWELS for final in finals)
    return f"[{''.join(syllables)}]"


_B, _L, _N, _PAST = _closed_by("ㅂ"), _closed_by("ㄹ"), _closed_by("ㄴ"), _closed_by("ㅆ")

# Nouns that end like a verb, and so make a heading or a list entry look like a sentence.
_NOUN = re.compile(
    r"(?:필요|중요|주요|개요|수요|소요|강요|동요|민요|담요|긴요|적요|(?<![가-힣])(?:대중)?가요(?=\s*$)"
    r"|캐나다|바다|소다|판다|람다|우간다|르완다|플로리다|네바다|혼다|사이다|베란다|아젠다|마다|보다(?=\s*$)|분야|시야"
    r"|평야|광야"
    r"|이해|오해|피해|손해|재해|방해|올해|새해|지난해|동해|서해|남해|견해|분해|화해|타워|파워|샤워)[.!?]*\s*$"
)
_ANYWHERE: dict[SpeechLevel, str] = {
    "hapsyo": rf"{_B}(?:니다|니까|시다|시오|디다|디까)|소서",
    "haeyo": r"[가-힣]요|죠|(?<=아니)오",
    "plain": rf"(?:{_PAST}|{_N}|[없같많않좋이하렵쉽높낮작크])다|[느으]냐|[하여거너말니리]라",
    "hae": rf"(?:{_PAST}|없)[어지네]|(?:거|이|아니)야|[같많않좋맞찮잖]아|{_L}[게까래]|거든|구나|[줘봐돼]",
}
# Without final punctuation, these are as likely to be the end of a noun.
_BEFORE_PUNCTUATION: dict[SpeechLevel, str] = {
    "plain": rf"[가-힣](?:다|냐)|[가-힣]니(?=\?)|(?:{_N}|무엇인)[가지](?=\?)|[하보가먹]자|[아어해]라|[하으]시오",
    "hae": r"[가-힣](?:해|야|워|와|져|려|써|네|군|대|데)|(?:[있없싶되들먹알몰달어]|이)[어아라때]|[하되거이렇맞]지"
    r"|[가-힣][어아지나까래](?=[?!])|(?<![가-힣])(?:해|응|그래|아니|안녕|몰라|가|와)",
}
_ENDINGS = [
    *((level, re.compile(rf"(?:{ending})[.!?]*$")) for level, ending in _ANYWHERE.items()),
    *((level, re.compile(rf"(?:{ending})[.!?]+$")) for level, ending in _BEFORE_PUNCTUATION.items()),
]
_NOT_ADDRESSED_TO_THE_READER = re.compile(
    r'```.*?(?:```|\Z)|"[^"\n]{0,400}"|“[^“”\n]{0,400}”|‘[^‘’\n]{0,400}’|「[^「」\n]{0,400}」|\([^()\n]{0,400}\)'
    r"|(?<!\w)'[^'\n]{0,400}'|^[ \t]*[>#][^\n]*",
    re.DOTALL | re.MULTILINE,
)
_DECORATION = re.compile(r"[^\w\s.!?]|[_ㄱ-ㅣ]")
_ALL_BUT_THE_LAST_WORD = re.compile(r"^.*\s(?=\w)")
_ENDING_CHARACTERS = 40


def speech_levels(text: str) -> list[SpeechLevel]:
    """The level of each sentence that has a verb ending. Quotations, headings and code do not count."""
    levels = map(_level_of, sentences(_NOT_ADDRESSED_TO_THE_READER.sub("", text)))
    return [level for level in levels if level]


def main_level(levels: Sequence[SpeechLevel]) -> SpeechLevel | None:
    """The commonest level; of equals, the earliest."""
    return Counter(levels).most_common(1)[0][0] if levels else None


def level_falls(levels: Sequence[SpeechLevel]) -> bool:
    """Whether a sentence that is not polite follows one that is. Polite speech mixes its two levels freely."""
    polite = [level in POLITE for level in levels]
    return True in polite and False in polite[polite.index(True) :]


def _level_of(sentence: str) -> SpeechLevel | None:
    words = _DECORATION.sub("", sentence[-_ENDING_CHARACTERS:].replace("…", ".")).rstrip()
    return _level_of_last_word(_ALL_BUT_THE_LAST_WORD.sub("", words)[-8:])


@lru_cache(maxsize=16384)
def _level_of_last_word(ending: str) -> SpeechLevel | None:
    if _NOUN.search(ending):
        return None
    return next((level for level, pattern in _ENDINGS if pattern.search(ending)), None)
