"""English against Korean over a set of tasks: which items count, and with what weight."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kspeech.evals.analysis.catalog import COMPARED, Catalog, Sides, Task
from kspeech.evals.statistics.intervals import Estimate, estimate
from kspeech.evals.statistics.samples import Flags, Floats, Indices, Sample, averaged
from kspeech.records import Basis, Language


def family_tasks(tasks: Sequence[Task]) -> list[Task]:
    """The tasks that a family's mean is over: those in both languages, where it has any."""
    scored = [task for task in tasks if not task.transcription] or tasks
    comparable = [task for task in scored if task.comparable]
    return comparable or [task for task in scored if all(map(len, task.sides.values()))] or list(scored)


def basis_of(tasks: Sequence[Task]) -> Basis | None:
    """A family that mixes twins with other items makes the weaker claim."""
    if all(task.comparable for task in tasks):
        return "twins" if all(task.basis == "twins" for task in tasks) else "same-task"
    both = all(any(len(task.sides[language]) for task in tasks) for language in COMPARED)
    return "different-tests" if both or any(task.basis for task in tasks) else None


@dataclass(frozen=True)
class Contrast:
    catalog: Catalog
    values: Floats
    counted: dict[Task, Sides]
    has_gap: bool
    differences: bool
    """The values are differences between two scores of one item."""

    def size(self, language: Language) -> int:
        return sum(len(sides[language]) for sides in self.counted.values())

    @property
    def pairs(self) -> int:
        return sum(len(sides["en"]) for task, sides in self.counted.items() if task.basis == "twins")

    def groups(self, language: Language) -> list[Indices]:
        """The items that count, task by task."""
        return [sides[language] for sides in self.counted.values() if len(sides[language])]

    def includes(self, flags: Flags) -> bool:
        """Whether any of the items that count has the flag."""
        return any(flags[positions].any() for language in COMPARED for positions in self.groups(language))

    def score_samples(self, language: Language) -> list[Sample]:
        return averaged([self._sample(positions) for positions in self.groups(language)])

    def gap_samples(self) -> list[Sample]:
        if not self.has_gap:
            return []
        samples, weight = [], 1 / len(self.counted)
        for task, sides in self.counted.items():
            en, ko = sides["en"], sides["ko"]
            if task.basis == "twins":
                samples.append(Sample(self.values[en] - self.values[ko], self.catalog.links(en, ko), weight, True))
            else:
                samples += [self._sample(en, weight), self._sample(ko, -weight)]
        return samples

    def score(self, language: Language) -> Estimate | None:
        return estimate_of(self.score_samples(language))

    def gap(self) -> Estimate | None:
        return estimate_of(self.gap_samples())

    def _sample(self, positions: Indices, weight: float = 1.0) -> Sample:
        return Sample(self.values[positions], self.catalog.links(positions), weight, self.differences)


def contrast(catalog: Catalog, tasks: Sequence[Task], values: Floats, *, differences: bool = False) -> Contrast:
    """`values` has NaN for each item that does not count; such an item takes its twin out."""
    counted = {task: _answered(task, values) for task in tasks}
    whole = {task: sides for task, sides in counted.items() if task.comparable and all(map(len, sides.values()))}
    has_gap = bool(whole) and not any(task.transcription for task in whole)
    return Contrast(catalog, values, whole or counted, has_gap, differences)


def estimate_of(samples: Sequence[Sample]) -> Estimate | None:
    return estimate(samples) if samples else None


def pooled(catalog: Catalog, values: Floats, positions: Indices, weight: float = 1.0) -> list[Sample]:
    """Those of the items that have a value, as one sample whatever their tasks."""
    kept = positions[~np.isnan(values[positions])]
    return [Sample(values[kept], catalog.links(kept), weight)] if len(kept) else []


def _answered(task: Task, values: Floats) -> Sides:
    kept = {language: ~np.isnan(values[positions]) for language, positions in task.sides.items()}
    if task.basis == "twins":
        kept = dict.fromkeys(COMPARED, kept["en"] & kept["ko"])
    return {language: task.sides[language][kept[language]] for language in COMPARED}
