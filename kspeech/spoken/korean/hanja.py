"""Hanja, read in Korean, and read once where it only glosses the Hangul beside it."""

import re
from functools import cache

from kspeech.files import read_text
from kspeech.settings import CONFIGS
from kspeech.spoken.scan import Match, Scan, after, before, rule
from kspeech.text.korean.hangul import is_syllable, join_syllable, split_syllable
from kspeech.text.readings import any_of, pairs, table

_HANJA = "㐀-䶿一-鿿\U00020000-\U0002fa1f"
_RUN = re.compile(f"[{_HANJA}]+")
_ABROAD_PRECEDES = re.compile("일본|중국|대만|홍콩|도쿄|베이징|상하이")
_ABROAD_FOLLOWS = re.compile(
    r"[성현](?:[에의은이을]|\b)| (?:전 )?(?:일본|중국|대만|총리|국가 ?주석|주석|외무상|관방|총통|외교부)"
)
_BEFORE_I = "ㅣㅑㅕㅖㅛㅠ"


@cache
def _usual_readings() -> dict[str, str]:
    lines = (line for line in read_text(CONFIGS / "readings" / "hanja.txt").splitlines() if line[0] != "#")
    return {character: line[0] for line in lines for character in line[2:]}


@cache
def _exceptions() -> tuple[dict[str, str], dict[str, str], re.Pattern[str]]:
    words = pairs(table("hanja")["words"])
    return pairs(table("hanja")["other_readings"]), words, re.compile(f"{any_of(words)}|.")


def _at_word_start(syllable: str) -> str:
    """The initial-sound rule: 력사 is 역사, 로인 is 노인, 녀자 is 여자."""
    if not is_syllable(syllable):
        return syllable
    initial, vowel, final = split_syllable(syllable)
    if initial in "ㄴㄹ":
        initial = "ㅇ" if vowel in _BEFORE_I else "ㄴ"
    return join_syllable(initial, vowel, final)


def _read(run: str, *, starts_word: bool = True) -> tuple[str, bool]:
    """The reading, with any unknown character left in it, and whether it is certain."""
    others, words, pieces = _exceptions()
    usual, sure = _usual_readings(), True
    syllables: list[str] = []
    for piece in pieces.findall(run):
        if piece in words:
            syllables += words[piece]
            continue
        position, syllable = len(syllables), usual.get(piece, piece)
        sure = sure and piece in usual and piece not in others
        following = usual.get(run[position + 1 : position + 2])
        if piece == "不" and following and split_syllable(following)[0] in "ㄷㅈ":
            syllable = "부"
        elif piece == "金" and position == 0 and len(run) == 3:
            syllable = "김"
        # A word of four characters is nearly always two words of two.
        elif (position == 0 and starts_word) or (position, len(run)) == (2, 4) or _is_softened(syllable, syllables):
            syllable = _at_word_start(syllable)
        syllables.append(syllable)
    return "".join(syllables), sure


def _is_softened(syllable: str, earlier: list[str]) -> bool:
    """렬 and 률 are 열 and 율 after a vowel or ㄴ."""
    if syllable not in "렬률" or not earlier or not is_syllable(earlier[-1]):
        return False
    return split_syllable(earlier[-1])[2] in ("", "ㄴ")


def _spells(hanja: str, hangul: str) -> bool:
    """Whether the Hangul is this Hanja's reading. One character in three may have a reading that is not listed."""
    usual, others = _usual_readings(), _exceptions()[0]
    misses = sum(
        _at_word_start(syllable) not in map(_at_word_start, usual.get(character, syllable) + others.get(character, ""))
        for character, syllable in zip(hanja, hangul, strict=False)
    )
    known = any(character in usual for character in hanja)
    return known and len(hanja) == len(hangul) and (misses <= len(hanja) // 3 or _read(hanja)[0] == hangul)


@rule("([", rf"[(\[]([{_HANJA}][{_HANJA} ·]{{0,20}})(?:[)\]]|(, ?|·(?![{_HANJA}])))")
def _gloss(match: Match, scan: Scan) -> str | None:
    hanja, hangul = "".join(_RUN.findall(match[1])), re.sub("[^가-힣]", "", before(match))
    # The gloss may cover only the start of the word, as in 세종대왕(世宗).
    ends = range(len(hangul), max(len(hangul) - 4, 0) if len(hanja) > 1 else len(hangul) - 1, -1)
    if not any(_spells(hanja, hangul[max(end - len(hanja), 0) : end]) for end in ends):
        # Hanja that do not spell the word give a foreign name in its own script, or a native word's meaning.
        word = re.search("([가-힣]+)[’'”]?( ?)$", before(match))
        if not word:
            return None
        is_abroad = _ABROAD_FOLLOWS.match(after(match)) or (len(hanja) > 1 and _ABROAD_PRECEDES.search(before(match)))
        if not is_abroad and len(hanja) == 1:
            return None
        if word[2] and not is_abroad:
            scan.flag(word[0] + match[0], "read out: or only a gloss?")
            return None
        if not is_abroad:
            scan.flag(word[0] + match[0], "left out as a gloss, though it does not spell the word")
    return match[0][0] if match[2] else scan.attached("")


@rule(_HANJA, rf"([{_HANJA}]{{1,40}})\(([가-힣]{{1,40}})\)")
def _glossed(match: Match, scan: Scan) -> str | None:
    return match[2] if _spells(match[1], match[2]) else None


@rule(_HANJA, f"[{_HANJA}]+")
def _word(match: Match, scan: Scan) -> str:
    # A gloss that has lost its brackets.
    if len(match[0]) > 1 and _spells(match[0], before(match)[-len(match[0]) :]):
        return ""
    spoken, sure = _read(match[0], starts_word=not before(match)[-1:].isdigit())
    if sure:
        return spoken
    return scan.doubt(
        match[0], spoken, "not every character has a known reading" if _RUN.search(spoken) else "it has other readings"
    )


RULES = [_gloss, _glossed, _word]
