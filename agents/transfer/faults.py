"""Faults planted in a good twin's Korean. Code plants them, so that what is wrong is known for certain."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from kspeech.agents.drafts import Draft, Fields, as_lines, lines_of
from kspeech.spoken import with_spoken_particle
from kspeech.text.korean.morphemes import kiwi, morphemes
from kspeech.text.sentences import sentences

_OPPOSITES = {"있는 ": "없는 ", "없는 ": "있는 "}
_PARTICLE_PAIRS = ("이/가", "은/는", "을/를", "과/와", "으로/로")
_CONDITION = re.compile(r"\A.{4,}?(?:[으하되이라다]면|[ ]때|[ ]경우|에서|동안),? (?=\S+ \S)")

type Planter = Callable[[Draft, Sequence[str]], Fields | None]
"""Takes a draft and the names in other twins. Gives the changed fields, or None if the twin has no place for it."""


def names_in(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(each.form for text in texts for each in morphemes(text) if each.tag == "NNP"))


def with_fault(kind: str, draft: Draft, names: Sequence[str]) -> Draft | None:
    changed = FAULTS[kind](draft, names)
    return draft.having(fields=draft.fields | changed) if changed else None


def _spliced(question: str, start: int, end: int, text: str) -> Fields:
    return {"question": question[:start] + text + question[end:]}


def _negation(draft: Draft, names: Sequence[str]) -> Fields | None:
    """Of a clause that describes a noun. A negative question, as in 뜨지 않나요, would ask the same."""
    question = draft.fields["question"]
    if found := re.search(r"[이가] 아닌 ", question):
        return _spliced(question, *found.span(), "인 ")
    if found := re.search(r"지 않는 ", question):
        return _spliced(question, *found.span(), "는 ")
    if found := re.search("|".join(_OPPOSITES), question):
        return _spliced(question, *found.span(), _OPPOSITES[found[0]])
    for stem, ending in pairwise(morphemes(question)):
        if (
            stem.tag.startswith(("VV", "VA", "VX", "XSV", "XSA"))
            and ending.tag == "ETM"
            and stem.form not in ("대하", "위하", "않", "못하")
        ):
            negated = kiwi().join([(stem.form, stem.tag), ("지", "EC"), ("않", "VX"), (ending.form, "ETM")])
            return _spliced(question, stem.start, ending.end, negated)
    return None


def _number(draft: Draft, names: Sequence[str]) -> Fields | None:
    found = re.search("[1-9]", question := draft.fields["question"])
    return _spliced(question, *found.span(), str(int(found[0]) % 9 + 1)) if found else None


def _entity(draft: Draft, names: Sequence[str]) -> Fields | None:
    question, whole = draft.fields["question"], " ".join(draft.fields.values())
    other = next((name for name in names if name not in whole), None)
    own = next((each for each in morphemes(question) if each.tag == "NNP"), None)
    if not (own and other):
        return None
    particle = re.match(r"\w*", question[own.end :])
    for pair in _PARTICLE_PAIRS:
        if particle and particle[0] in pair.split("/"):
            return _spliced(question, own.start, own.end + particle.end(), with_spoken_particle(other, pair))
    return _spliced(question, own.start, own.end, other)


def _swapped_option(draft: Draft, names: Sequence[str]) -> Fields | None:
    """The key keeps its letter, which then stands for a wrong option."""
    if not (choices := lines_of(draft.fields.get("choices", ""))):
        return None
    right = choices.index(draft.fields["answers"])
    choices[right], choices[right - 1] = choices[right - 1], choices[right]
    return {"choices": as_lines(choices), "answers": choices[right]}


def _lost_condition(draft: Draft, names: Sequence[str]) -> Fields | None:
    """The longest sentence before the last, or else an opening clause of condition, time or place."""
    question = draft.fields["question"]
    if len(said := sentences(question)) > 1:
        return {"question": question.replace(max(said[:-1], key=len), "", 1).strip()}
    found = _CONDITION.match(question)
    return _spliced(question, *found.span(), "") if found and not found[0].endswith("중에서 ") else None


FAULTS: dict[str, Planter] = {
    "negation": _negation,
    "number": _number,
    "entity": _entity,
    "swapped option": _swapped_option,
    "lost condition": _lost_condition,
}
