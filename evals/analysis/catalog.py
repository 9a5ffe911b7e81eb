"""The items of a run, each once, laid out as tasks and twins."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from kspeech.bench import Bench
from kspeech.evals.analysis.identity import repeated_items
from kspeech.evals.statistics.samples import NO_LINKS, Flags, Indices, Links
from kspeech.records import REDESIGNED, Basis, Item, Language
from kspeech.scorers import scorer_named

COMPARED: tuple[Language, Language] = ("en", "ko")
SPOKEN_QA = ("open-ended", "short-answer", "knowledge", "reasoning", "instruction-following", "safety")
AUDIO_UNDERSTANDING = ("speaker", "content")
_FAMILY_ORDER = (*SPOKEN_QA, *AUDIO_UNDERSTANDING, "transcription")

type Sides = dict[Language, Indices]
"""Positions in a catalog, per language. Twins stand at the same place in both."""


@dataclass(frozen=True, eq=False)
class Task:
    family: str
    name: str
    basis: Basis | None
    """None when the task has one language."""
    sides: Sides
    """The items that count."""
    without_twin: int
    """Items that do not count, because others of the task have twins."""
    transcription: bool

    @property
    def comparable(self) -> bool:
        return self.basis in ("twins", "same-task")


class Catalog:
    def __init__(self, benches: Sequence[Bench], rejected: Collection[tuple[str, str]] = ()) -> None:
        """`rejected` names, by bench and id, the items to leave out because reviewers rejected their pair."""
        self.rejected = rejected
        benches = [
            replace(bench, items=[item for item in bench.items if (bench.name, item.id) not in rejected])
            for bench in benches
        ]
        self.items: list[Item] = []
        self.benches: list[Bench] = []
        """The bench of each item."""
        self.positions: dict[str, dict[str, int]] = {bench.name: {} for bench in benches}
        repeated = repeated_items(benches)
        self.repeated = len(repeated)
        for bench in benches:
            positions = self.positions[bench.name]
            for item in bench.items:
                if first := repeated.get((bench.name, item.id)):
                    positions[item.id] = self.positions[first[0]][first[1]]
                else:
                    positions[item.id] = len(self.items)
                    self.items.append(item)
                    self.benches.append(bench)
        korean = np.array([item.language == "ko" for item in self.items], bool)
        self.in_language: dict[Language, Flags] = {"en": ~korean, "ko": korean}
        self.has_audio: Flags = np.array([bool(item.audio) for item in self.items], bool)
        self.accented: Flags = np.array([bool(item.rendering and item.rendering.accented) for item in self.items], bool)
        self.scorers = [scorer_named(item.scorer) for item in self.items]
        self.twin: Indices = np.full(len(self.items), -1)
        self._find_twins(benches)
        self.families: dict[str, list[Task]] = defaultdict(list)
        for task in sorted(self._tasks(), key=lambda task: family_rank(task.family)):
            self.families[task.family].append(task)

    def links(self, *sides: Indices) -> Links:
        """The speakers and sources of items; with two sides, of each pair of twins."""
        starts, clusters = self._clusters
        positions = np.concatenate(sides)
        counts = starts[positions + 1] - starts[positions]
        if not counts.any():
            return NO_LINKS
        rows = np.repeat(np.tile(np.arange(len(sides[0])), len(sides)), counts)
        offsets = np.repeat(starts[positions] - (np.cumsum(counts) - counts), counts)
        return Links(rows, clusters[offsets + np.arange(len(rows))])

    @cached_property
    def _clusters(self) -> tuple[Indices, Indices]:
        """Item `i` is in `clusters[starts[i]:starts[i + 1]]`.

        A name in both languages is two clusters. Corpora reuse names, and one person in both would only steady a gap.
        """
        names = [
            [(item.language, "speaker", name) for name in speakers_of(item)]
            + [(item.language, "source", name) for name in item.sources]
            for item in self.items
        ]
        holders = Counter(chain.from_iterable(names))
        numbers = {name: number for number, name in enumerate(name for name in holders if holders[name] > 1)}
        shared = [[numbers[name] for name in own if name in numbers] for own in names]
        starts = np.cumsum([0, *map(len, shared)])
        return starts, np.array([number for own in shared for number in own], np.intp)

    def _find_twins(self, benches: Sequence[Bench]) -> None:
        """Within a bench first. Two benches share a pair only for a task that each holds in one language."""
        strays: dict[tuple[str, ...], dict[Language, dict[int, None]]] = defaultdict(lambda: {"en": {}, "ko": {}})
        for bench in benches:
            pairs: dict[tuple[str, ...], dict[Language, int]] = defaultdict(dict)
            for item in bench.items:
                if item.pair and REDESIGNED not in item.tags and not _stated_basis(bench, item.task):
                    pairs[item.family, item.task, item.pair][item.language] = self.positions[bench.name][item.id]
            languages = Counter(task for task, _ in {(item.task, item.language) for item in bench.items})
            for key, found in pairs.items():
                if len(found) == 2:
                    self._join(found["en"], found["ko"])
                elif languages[key[1]] == 1:
                    ((language, position),) = found.items()
                    strays[key][language][position] = None
        for waiting in strays.values():
            for english, korean in zip(waiting["en"], waiting["ko"], strict=False):
                self._join(english, korean)

    def _join(self, english: int, korean: int) -> None:
        if self.twin[english] < 0 and self.twin[korean] < 0:
            self.twin[english], self.twin[korean] = korean, english

    def _tasks(self) -> Iterator[Task]:
        members: dict[tuple[str, str], dict[bool, list[int]]] = defaultdict(lambda: {False: [], True: []})
        for position, (item, bench) in enumerate(zip(self.items, self.benches, strict=True)):
            members[item.family, item.task][_stated_basis(bench, item.task) == "different-tests"].append(position)
        for (family, name), by_kind in members.items():
            plain, different = np.array(by_kind[False], np.intp), np.array(by_kind[True], np.intp)
            if len(different) and not all(self.in_language[language][plain].any() for language in COMPARED):
                plain, different = plain[:0], np.concatenate([plain, different])
            if len(plain):
                yield self._task(family, name, plain, "same-task")
            if len(different):
                yield self._task(family, name, different, "different-tests")

    def _task(self, family: str, name: str, members: Indices, basis: Basis) -> Task:
        transcription = all(self.scorers[member].answers == "transcript" for member in members)
        sides = {language: members[self.in_language[language][members]] for language in COMPARED}
        paired = sides["en"][self.twin[sides["en"]] >= 0]
        if len(paired) and basis == "same-task":
            twins: Sides = {"en": paired, "ko": self.twin[paired]}
            return Task(family, name, "twins", twins, len(members) - 2 * len(paired), transcription)
        stated = basis == "different-tests" or all(map(len, sides.values()))
        return Task(family, name, basis if stated else None, sides, 0, transcription)


def family_rank(family: str) -> int:
    return _FAMILY_ORDER.index(family) if family in _FAMILY_ORDER else len(_FAMILY_ORDER)


def speakers_of(item: Item) -> Sequence[str]:
    """The people heard. A synthetic voice was chosen, not drawn from a population, so it is nobody."""
    if item.rendering:
        return ()
    own = item.speakers or own_field(item, "speaker")
    if own is None or own == "":
        return ()
    return [str(name) for name in own] if isinstance(own, list) else [str(own)]


def own_field(item: Item, name: str) -> object:
    """A field that the maker of a bench added to its items."""
    return (item.model_extra or {}).get(name)


def _stated_basis(bench: Bench, task: str) -> Basis | None:
    """What the manifest says of a task whose `pair` fields, if any, do not make twins."""
    basis = bench.manifest.basis.get(task) if bench.manifest else None
    return None if basis == "twins" else basis
