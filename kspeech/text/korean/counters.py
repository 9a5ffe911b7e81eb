"""Which numerals a counter takes: 세 개 but 삼 개월, and 삼 번 버스 but 하루에 세 번."""

import re
from functools import cache
from typing import Any, NamedTuple

from kspeech.text.korean.hangul import is_syllable, split_syllable
from kspeech.text.korean.particles import ENDING
from kspeech.text.readings import any_of, table

NATIVE = frozenset(table("counters")["native"].split())
SINO = frozenset(table("counters")["sino"].split())
TWO_WAY: dict[str, dict[str, Any]] = table("counters")["two_way"]

_COUNTER = re.compile(f"( ?)({any_of([*NATIVE, *SINO, *TWO_WAY])})(?=(?P<ends>(?![가-힣])|{ENDING})?)")
# Most one-syllable counters also begin other words, or are words of their own.
_SURE_INSIDE_A_WORD = "명개살시번"
_SURE_AFTER_A_SPACE = "명개살시번권장대잔병배달곳분년월일원초층세회도"
_HIGHEST_NATIVE = {"시": 12, "시간": 20, "배": 20, "번": 20, "자": 20, "분": 20, "점": 20, "장": 30, "편": 30, "타": 20}
_PARTS_OF_A_WORK = ("권", "편", "장")
_NEXT_WORD = re.compile(" ([가-힣]+)")
_VERB_END = re.compile("(?:[다요까죠고서면며라자니게]|[하되보가오먹읽치]는|[해봐])$")


class Counter(NamedTuple):
    word: str
    end: int
    """Where it ends in the text after the number."""


class Choice(NamedTuple):
    native: bool
    sure: bool = True


def counter_at(right: str) -> Counter | None:
    """The counter at the start of the text after a number."""
    match = _COUNTER.match(right)
    if not match:
        return None
    spaced, word, ends = match[1], match[2], match["ends"] is not None
    if spaced:
        is_counter = ends and (len(word) > 1 or word in _SURE_AFTER_A_SPACE)
    else:
        is_counter = ends or len(word) > 1 or word in _SURE_INSIDE_A_WORD or word in SINO
    return Counter(word, match.end()) if is_counter else None


def choose_numerals(number: int, counter: str, left: str, right: str) -> Choice:
    """`left` is the text before the number, and `right` the text after its counter."""
    if counter in SINO or not 0 < number <= _HIGHEST_NATIVE.get(counter, 99):
        return Choice(native=False)
    if re.search("(?<![가-힣])제$" if counter in NATIVE else "(?<![가-힣])제 ?$", left):
        return Choice(native=False)
    # 3장 16절 names a place in a book, and 3대 2 is a score.
    if counter in ("장", "권", "통", "편", "가구") and re.match(r" ?\d+(?:[절호반항쪽과책]|주택)", right):
        return Choice(native=False)
    if counter == "분" and (re.search("시간? ?$", left) or re.match(r"의 ?\d", right)):
        return Choice(native=False)
    # 중2 and 고3 are school years.
    if number <= 3 and re.search("(?<![가-힣])[중고]$", left) and counter not in ("명", "개"):
        return Choice(native=False)
    if counter == "판" and re.match(r" ?\d선?승", right):
        return Choice(native=False)
    if counter == "대" and re.match(r" ?\d", right):
        return Choice(native=False)
    return Choice(native=True) if counter in NATIVE else _by_context(number, counter, left, right)


def _by_context(number: int, counter: str, left: str, right: str) -> Choice:
    if counter in _PARTS_OF_A_WORK and (choice := _part_of_a_work(counter, left, right)):
        return choice
    # 께 is "at about" after minutes, and "to" after people.
    if counter == "분" and re.match("께(?!서)", right) and not _has_cue(counter, "native", "before", left):
        return Choice(native=False, sure=_has_cue(counter, "sino", "before", left))
    for system, side in (("sino", "after"), ("native", "before"), ("sino", "before"), ("native", "after")):
        if _has_cue(counter, system, side, left if side == "before" else right):
            is_age_group = (counter, side) == ("대", "after") and number % 10 == 0
            return Choice(native=system == "native" and not is_age_group)
    if counter == "번" and (
        _leads_to_a_verb(right) or re.search(r"\d번 중에? $", left) or re.match(r" 중에? \d", right)
    ):
        # 3번 중 2번 is two times in three, unless the two belong to a list of labels.
        return Choice(native=True, sure=not re.search(r"\d번?[과,] |번 중", left + right))
    if counter == "대" and (number % 10 == 0 or (right[:1] == " " and not _leads_to_a_verb(right))):
        return Choice(native=False, sure=number % 10 == 0)
    entry = TWO_WAY[counter]
    is_bare_label = counter == "번" and not re.match(" ?[가-힣]", right)
    return Choice(entry["usual"] == "native", entry.get("sure", is_bare_label))


def _part_of_a_work(counter: str, left: str, right: str) -> Choice | None:
    """『토지』 1권 and 2권의 주인공 name a volume, where 책 2권 and 2권의 책 count books."""
    if re.match(r" ?\d+[장권편]", right) or re.search(r"\d[권편부] ?$", left):
        return Choice(native=False)
    if re.search("[』」》〉>’”'\"] ?$", left):
        return Choice(native=False, sure=False)
    if right.startswith("의 ") and not _has_cue(counter, "native", "before", left):
        is_counted = any(_has_cue(counter, "native", "before", word) for word in re.findall("[가-힣]+", right)[1:3])
        return Choice(native=True) if is_counted else Choice(native=False, sure=False)
    return None


def _has_cue(counter: str, system: str, side: str, text: str) -> bool:
    cue = _cue(counter, system, side)
    return bool(cue and cue.search(text))


@cache
def _cue(counter: str, system: str, side: str) -> re.Pattern[str] | None:
    words = TWO_WAY[counter].get(system, {}).get(side)
    if not words:
        return None
    # One syllable is too little to tell a word by, unless the word also begins or ends there.
    cue, long_cue = any_of(words.split()), any_of(word for word in words.split() if len(word) > 1)
    if side == "before":
        return re.compile(f"(?:(?<![가-힣]){cue}|{long_cue})(?:[이가은는을를도만에]|에는)?:? ?(?:(?:약|총|각각) )?$")
    particle = "[이가을를도]?" if system == "native" else ""
    return re.compile(f"^(?:{cue}|{particle} {long_cue}| {cue}(?![가-힣]{{2}}))")


def _leads_to_a_verb(right: str) -> bool:
    """As in `3번 읽었다`, where a label would be followed by a noun or take a particle."""
    match = _NEXT_WORD.match(right)
    if not match:
        return False
    word = match[1]
    in_the_past = any(is_syllable(syllable) and split_syllable(syllable)[2] == "ㅆ" for syllable in word)
    return in_the_past or bool(_VERB_END.search(word))
