"""The number that a reply ends on, after any working."""

import re
from collections.abc import Iterator
from fractions import Fraction

from kspeech.scorers.reading.conclusion import Mention, conclusion
from kspeech.scorers.reading.cues import is_requested
from kspeech.scorers.reading.phrases import numerals
from kspeech.text.replies import MARKED, plain, without_thinking

_OPERATOR = r"(?:[+*/^×÷√-]|\\(?:times|cdot|div|sqrt|frac|pm))"
_TERM_BEFORE = re.compile(rf"(?:[\w)] ?{_OPERATOR} ?\(?|[A-Za-z^_√]|\\[a-z]+ ?|\w\()\Z")
_TERM_AFTER = re.compile(
    rf" ?{_OPERATOR} ?[\d(\\A-Za-z]\w?\b| ?(?:\\(?:pi|sqrt|ln|log)|[π√])|[A-Za-z]\^|[abd-fi-knp-rx-z]\b|!\W*="
)
_UNIT = re.compile(
    r" ?(?:%|°C?|(?:[kcm]?m|[km]?g|m?L)(?:\^?[23²³])?\b|(?:percent|dollars|won|years|days|hours|minutes|degrees"
    r"|times)\b"
    r"|개월|시간|가지|마리|퍼센트|[개명원년월일살세번회점분초도배권장대층])"
)
_RESULT = re.compile(
    rf"(?:=|≈|\b(?:is|are|be|equals|get|gives)\b:?|[은는]|므로|\bso\b|{MARKED}) ?"
    rf"(?:about |approximately |약 |총 )?\n?\Z"
)
_WORKING = re.compile(
    rf"(?:(?<=answer is )|(?<=답은 )|(?<=[Aa]nswer: )|(?<=답: )|(?<={MARKED}))"
    rf"(?:(?![A-Za-z]{{3}}|\. )[^\n,가-힣]){{1,60}}= ?"
)
_MAY_GO_ON = re.compile(r"\d[,/]?\Z")
_UNSURE = re.compile(r"\b(?:not|cannot|can't|unable|between|if)\b|없|모르|않|아[니닙]|사이", re.IGNORECASE)
_MOST_CHARACTERS_OF_A_FAREWELL = 80


def number_of(answer: str) -> Fraction | None:
    """The value of a gold answer, if it is one number with at most a unit."""
    numbers = list(_numbers(plain(answer)))
    return next(iter(numbers[0].values), None) if len(numbers) == 1 else None


def read_number(reply: str, *, cut_off: bool = False) -> Fraction | None:
    """The number called the answer; failing that, the result that closes the working. An expression is not a number."""
    text = _WORKING.sub("", plain(without_thinking(reply)))
    mentions = list(_numbers(text))
    if cut_off and _MAY_GO_ON.search(text[-3:]):
        mentions = mentions[:-1]
    said = conclusion(text, mentions, cut_off=cut_off)
    if cut_off or (said and said.basis == "stated"):
        return said.only if said else None
    if mentions and _is_the_result(text, mentions):
        return next(iter(mentions[-1].values), None)
    return said.only if said else None


def _is_the_result(text: str, mentions: list[Mention[Fraction]]) -> bool:
    """Whether the last number closes the working, or is the only one in the last line."""
    last = mentions[-1]
    line = text.rfind("\n", 0, last.start) + 1
    previous = mentions[-2].end if len(mentions) > 1 else 0
    sentence = max(text.rfind(". ", 0, last.start), line)
    if _UNSURE.search(text, sentence) or is_requested(text[sentence : last.start][-100:], text[last.end :]):
        return False
    if previous > line and re.search(r"\bor\b|또는|혹은", text[previous : last.start]):
        return False
    afterwards = text[last.end :]
    if _RESULT.search(text[max(last.start - 30, 0) : last.start]):
        return len(afterwards) < _MOST_CHARACTERS_OF_A_FAREWELL
    return previous <= line and "\n" not in afterwards


def _numbers(text: str) -> Iterator[Mention[Fraction]]:
    for number in numerals(text):
        if number.ordinal:
            continue
        start, end = number.start, number.end
        unit = _UNIT.match(text, end)
        is_a_term = _TERM_BEFORE.search(text[max(start - 10, 0) : start]) or (not unit and _TERM_AFTER.match(text, end))
        yield Mention(start, unit.end() if unit else end, frozenset(() if is_a_term else {number.value}), weak=True)
