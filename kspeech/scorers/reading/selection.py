"""The set of options, or of statements such as ㄱ, ㄷ, that a reply picks."""

import re
import unicodedata
from collections.abc import Sequence

from kspeech.records import OPTION_LABELS
from kspeech.scorers.reading.choice import read_options
from kspeech.scorers.reading.conclusion import Mention, conclusion
from kspeech.scorers.reading.cues import announced
from kspeech.text.korean.words import TAIL
from kspeech.text.replies import plain, without_thinking

_SERIES = ("ㄱㄴㄷㄹㅁㅂㅅㅇ", "가나다라마바사", "123456789", OPTION_LABELS[:8])
_SAME_LABEL = str.maketrans(
    "㉠㉡㉢㉣㉤㉥㉦㉧" + unicodedata.normalize("NFKC", _SERIES[0]) + "㉮㉯㉰㉱㉲㉳㉴" + "①②③④⑤⑥⑦⑧⑨" + "ⓐⓑⓒⓓⓔⓕⓖⓗ",
    _SERIES[0] + "".join(_SERIES),
)
_JAMO_NAMES = {"기역": "ㄱ", "니은": "ㄴ", "디귿": "ㄷ", "리을": "ㄹ", "미음": "ㅁ"}
_JAMO_NAME = re.compile("|".join(_JAMO_NAMES))
_STATEMENT = {
    _SERIES[0]: re.compile(rf"\(?([{_SERIES[0]}])\)?"),
    _SERIES[1]: re.compile(rf"\(?(?<![가-힣])([{_SERIES[1]}])\)?(?={TAIL})"),
}
_MAY_GO_ON = re.compile(r"[^.\n]*(?<![다요])\Z")
_RUN_OF_LETTERS = re.compile(r"\b(?=[A-H]{2})A?B?C?D?E?F?G?H?\b")


def labels_of(answers: Sequence[str]) -> frozenset[str] | None:
    """Gold answers such as ["ㄱ", "ㄷ"] or ["①, ③"] as labels; None unless they are labels of one series."""
    labels = frozenset(re.findall(r"[^\s,.()·번]", " ".join(answers).translate(_SAME_LABEL).upper()))
    return labels if labels and any(labels <= set(series) for series in _SERIES) else None


def read_selection(
    reply: str, choices: Sequence[str], gold: frozenset[str], *, question: str = "", cut_off: bool = False
) -> frozenset[str] | None:
    """The chosen options' texts or, with no options, labels. Of `gold`, only its series of labels is used."""
    if cut_off and (answer := announced(plain(reply))) and _MAY_GO_ON.match(answer.string, answer.start("answer")):
        return None
    if choices:
        chosen = read_options(reply, choices, question=question, cut_off=cut_off)
        return frozenset(choices[position] for position in chosen.values) or None if chosen else None
    series = next(series for series in _SERIES if gold <= set(series))
    if series not in _STATEMENT:
        spaced = _RUN_OF_LETTERS.sub(lambda run: ", ".join(run[0]), reply)
        chosen = read_options(spaced, OPTION_LABELS[: len(series)], question=question, cut_off=cut_off)
        return frozenset(series[position] for position in chosen.values) or None if chosen else None
    text = _JAMO_NAME.sub(lambda name: _JAMO_NAMES[name[0]], plain(without_thinking(reply)).translate(_SAME_LABEL))
    mentions = [_mention(text, match) for match in _STATEMENT[series].finditer(text)]
    said = conclusion(text, mentions, cut_off=cut_off)
    return said.values or None if said else None


def _mention(text: str, match: re.Match[str]) -> Mention[str]:
    start, end = match.span()
    heads_a_remark = text[start - 1 : start] in ("", "\n") and bool(re.match(r"[.:] \w\w", text[end : end + 4]))
    return Mention(start, end, frozenset(match[1]), weak=match[0] in _SERIES[1], listed=heads_a_remark)
