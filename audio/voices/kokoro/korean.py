"""Korean for a model that never heard it: its sounds in Kokoro's symbols, and Seoul intonation by rule."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from kspeech.errors import needs_extra
from kspeech.settings import Settings
from kspeech.text.korean.hangul import is_syllable, split_syllable
from kspeech.text.korean.pronunciation import pronounced

_GLIDES = dict.fromkeys("ㅑㅒㅕㅖㅛㅠ", "y") | dict.fromkeys("ㅘㅙㅚㅝㅞㅟ", "w") | {"ㅢ": "ㅡy"}
_NUCLEI = dict(zip("ㅐㅑㅒㅕㅖㅛㅠㅘㅙㅚㅝㅞㅟㅢ", "ㅔㅏㅔㅓㅔㅗㅜㅏㅔㅔㅓㅔㅣㅣ", strict=True))
_HIGH_ONSETS = "ㄲㄸㅃㅆㅉㅊㅋㅌㅍㅎㅅ"
_LEANS_BACK = re.compile(r"것.?|거[야예다죠].?|수[가는도]?|줄[을은도]?|때[가는도에]?|듯.*|[년개명원번게건걸적분권살]")
# What ko-speech-tools 0.1.0 reads wrongly, on text with its tags: /J is a particle and /E an ending.
_MISSED_BY_THE_LIBRARY: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    ("의/J", "에"),
    ("/E ?것", " 껏"),
    ("/E ?거", " 꺼"),
    ("/[PEB]", ""),
    ("(?<=[십백천만]) ?육(?![가-힣])|(?<=십)육", "뉵"),
    ("맛없", "맏없"),
    ("[가-힣](?= ?[카-핗])", lambda before_an_aspirate: pronounced(before_an_aspirate[0])),
)
_G2P_LOCK = threading.Lock()


class Intonation(Settings):
    """Tones in semitones from the voice's median. A phrase starts high after a tense or aspirated consonant."""

    low_start: tuple[float, float]
    high_start: tuple[float, float]
    dip: float
    ends: dict[str, float]
    """The last syllable of a phrase, by the mark after it."""
    decline: float
    """From the start of a sentence to its end."""
    own_share: float
    """How much of the model's own contour stays."""


@dataclass
class Phones:
    """One entry for each symbol, as the model takes them."""

    symbols: str = ""
    slots: list[str] = field(default_factory=list)
    """What each symbol stands for: the name under which its tuning is kept."""
    tones: dict[int, float] = field(default_factory=dict)
    """By the position of each syllable's vowel."""

    def add(self, phone: str, symbols: str) -> None:
        self.symbols += symbols
        self.slots += [f"{phone}/{place}" for place in range(len(symbols))]


def korean_phones(text: str, table: Mapping[str, str], intonation: Intonation) -> Phones:
    """`text` has Hangul, single spaces and marks only."""
    phones = Phones()
    phones.add("edge", "$")
    for sentence in re.findall(r"[^.?!]+[.?!]?", text):
        first = len(phones.symbols)
        for syllables, mark in _phrases(sentence):
            final = None
            for syllable, tone in zip(syllables, _tones(syllables, mark, intonation), strict=True):
                onset, vowel, next_final = split_syllable(syllable)
                for phone in _opening(onset, vowel, final):
                    phones.add(phone, table[phone])
                phones.tones[len(phones.symbols)] = tone
                phones.add(_NUCLEI.get(vowel, vowel), table[_NUCLEI.get(vowel, vowel)])
                if final := next_final:
                    phones.add(f"-{final}", table[f"-{final}"])
            phones.add(mark, table[mark])
        for position in (position for position in phones.tones if position >= first):
            phones.tones[position] += intonation.decline * (0.5 - (position - first) / (len(phones.symbols) - first))
    if phones.symbols.endswith(" "):
        phones.symbols, phones.slots = phones.symbols[:-1], phones.slots[:-1]
    phones.add("edge", "$")
    return phones


def _opening(onset: str, vowel: str, final_before: str | None) -> list[str]:
    """The phones before a syllable's vowel. `final_before` is None at the start of a phrase."""
    glide = _GLIDES.get(vowel)
    if onset in "ㅅㅆ" and (vowel in "ㅣㅟ" or glide == "y"):
        onset += "ㅣ"
    elif onset == "ㄹ" and final_before == "ㄹ":
        onset = "ㄹㄹ"
    elif onset in "ㄱㄷㅂㅈㅎ" and final_before is None:
        onset = f"^{onset}"
    elif onset in "ㄲㄸㅃㅉ" and final_before == "":
        onset = f"ㅏ{onset}"
    return [phone for phone in (onset, glide) if phone and phone != "ㅇ"]


def _tones(syllables: str, mark: str, intonation: Intonation) -> list[float]:
    first, second = intonation.high_start if split_syllable(syllables[0])[0] in _HIGH_ONSETS else intonation.low_start
    inner = len(syllables) - 3
    falling = [second + (intonation.dip - second) * (step + 1) / inner for step in range(inner)]
    tones = [first, second, *falling][: len(syllables) - 1]
    end = intonation.ends[mark]
    return [*tones, end] if tones else [first if mark == "gap" else (first + end) / 2]


def _phrases(sentence: str) -> Iterator[tuple[str, str]]:
    """Each accentual phrase as it is pronounced, with the mark that follows it."""
    phrases: list[str] = []
    for word in sentence.split():
        open_phrase = bool(phrases) and is_syllable(phrases[-1][-1])
        if open_phrase and (len(phrases[-1]) == 1 or _LEANS_BACK.fullmatch(word.rstrip(",.?!"))):
            phrases[-1] += f" {word}"
        else:
            phrases.append(word)
    # The bar keeps a final consonant from joining the next phrase.
    said = respelled(" | ".join(phrases)).split("|") if phrases else []
    for phrase, sounds in zip(phrases, said, strict=True):
        if syllables := "".join(filter(is_syllable, sounds)):
            yield syllables, "gap" if is_syllable(phrase[-1]) else phrase[-1]


def respelled(text: str) -> str:
    """Hangul respelled by the standard pronunciation rules, including those that depend on grammar: 신고 → 신꼬."""
    with _G2P_LOCK:
        g2p = _g2p()
        from ko_speech_tools.g2p.utils import annotate

        tagged = annotate(text, g2p.mecab)
        for missed, said in _MISSED_BY_THE_LIBRARY:
            tagged = re.sub(missed, said, tagged)
        return pronounced(g2p(tagged, descriptive=True))


@cache
def _g2p() -> Any:
    with needs_extra("cpu", "The embedded voice"):
        import mecab_ko  # noqa: F401
        from ko_speech_tools import G2p

    return G2p()
