"""Which published Korean item is the twin of which English one. No release says, so only gold answers can tell."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from kspeech.records import REDESIGNED, Item
from kspeech.scorers import scorer_named

type Link = tuple[Item, Item]

_ENOUGH_LINKS = 20
_AGREEMENT = 0.85
"""Below this, the ids were renumbered. The Korean releases corrected a few labels, so it is not 1."""
_MOST_BY_CHANCE = 0.6
_ROW_NUMBER = re.compile(r"(?<=[-_])\d{1,9}\Z")


def find_twins(korean: Sequence[Item], english: Sequence[Item]) -> list[Link]:
    """Within one task: the Korean and English items that an id links and whose gold answers agree.

    An id links two items when both have it, or when it ends in the English item's row number and the gold
    answers bear that out for the task as a whole.
    """
    checkable = [item for item in korean if _gold(item) is not None and REDESIGNED not in item.tags]
    by_id = {item.id: item for item in english}
    by_subtask: dict[str | None, list[Link]] = defaultdict(list)
    for item in checkable:
        if item.id in by_id and not by_id[item.id].skip:
            by_subtask[item.groups.get("subtask")].append((item, by_id[item.id]))
    believed = [links for links in by_subtask.values() if len(links) < _ENOUGH_LINKS or _agreement(links) >= _AGREEMENT]
    if by_subtask:
        return [link for links in believed for link in _agreeing(links)]
    return _agreeing(next(filter(_beyond_chance, _by_row_number(checkable, english)), []))


def _gold(item: Item) -> object:
    if item.skip:
        return None
    if (kind := scorer_named(item.scorer).answers) == "option":
        return len(item.choices), item.choices.index(item.answers[0])
    return item.answers[0] if kind == "yes-no" else None


def _agreeing(links: Sequence[Link]) -> list[Link]:
    return [(korean, english) for korean, english in links if _gold(korean) == _gold(english)]


def _agreement(links: Sequence[Link]) -> float:
    return len(_agreeing(links)) / len(links)


def _beyond_chance(links: Sequence[Link]) -> bool:
    if len(links) < _ENOUGH_LINKS or len({english.id for _, english in links}) < len(links):
        return False
    korean, english = (Counter(_gold(link[side]) for link in links) for side in (0, 1))
    by_chance = sum(count * english[gold] for gold, count in korean.items()) / len(links) ** 2
    return by_chance <= _MOST_BY_CHANCE and _agreement(links) >= _AGREEMENT


def _by_row_number(korean: Sequence[Item], english: Sequence[Item]) -> Iterator[list[Link]]:
    """The links under each way of counting: within the subject that the id names or overall, from 0 or from 1."""
    subjects: dict[str, list[Item]] = defaultdict(list)
    for item in english:
        subjects[item.groups.get("subject", "")].append(item)
    numbered = [(item, int(match[0])) for item in korean if (match := _ROW_NUMBER.search(item.id))]
    for by_subject in (True, False):
        for first in (0, 1):
            links = []
            for item, number in numbered:
                named = (rows for subject, rows in subjects.items() if subject in item.id)
                rows = next(named, []) if by_subject else english
                if first <= number < len(rows) + first and not rows[number - first].skip:
                    links.append((item, rows[number - first]))
            yield links
