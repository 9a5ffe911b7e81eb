"""Scores by what the items are: their speakers, groups, tags, points and difficulty for people."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kspeech.evals.analysis.catalog import COMPARED, Catalog, own_field
from kspeech.evals.analysis.contrast import estimate_of, pooled
from kspeech.evals.analysis.outcomes import Outcomes
from kspeech.evals.statistics.intervals import Estimate, estimate
from kspeech.evals.statistics.samples import Indices
from kspeech.records import KOREAN_SPECIFIC, Item, Language

SPEAKER_TRAITS = ("gender", "age", "accent")
TAG = "tag"
MAX_VALUES = 200
"""A label with more values than this names items rather than groups them."""
_DIFFICULTY_BANDS = 5


@dataclass(frozen=True, slots=True)
class Breakdown:
    """The mean over all of a family's items that have one value of a label, with or without twins."""

    run: str
    input: str
    family: str
    by: str
    value: str
    en: Estimate | None
    ko: Estimate | None


@dataclass(frozen=True, slots=True)
class SpecificGap:
    """A family's Korean items that are tagged as Korean-specific, against its other Korean items."""

    run: str
    input: str
    family: str
    other: Estimate
    tagged: Estimate
    gap: Estimate


@dataclass(frozen=True, slots=True)
class Points:
    run: str
    input: str
    task: str
    language: Language
    items: int
    earned: float
    possible: float
    """Of the items that were answered."""


@dataclass(frozen=True, slots=True)
class Difficulty:
    """The model's error rate on the items whose human error rate lies in one band."""

    run: str
    input: str
    band_low: float
    band_high: float
    human: float
    model: Estimate
    correlation: float | None
    """Between the model's errors and the human error rate, over the items of every band."""


def breakdowns_of(outcomes: Outcomes) -> Iterator[Breakdown]:
    catalog = outcomes.catalog
    for (family, by), values in labelled_items(catalog).items():
        if len(values) > MAX_VALUES:
            continue
        for value, positions in values.items():
            en, ko = (
                estimate_of(pooled(catalog, outcomes.values, positions[catalog.in_language[language][positions]]))
                for language in COMPARED
            )
            if en or ko:
                yield Breakdown(outcomes.run, outcomes.input, family, by, value, en, ko)


def specific_gaps_of(outcomes: Outcomes) -> Iterator[SpecificGap]:
    catalog = outcomes.catalog
    for (family, by), values in labelled_items(catalog).items():
        if by != TAG or KOREAN_SPECIFIC not in values:
            continue
        korean = np.array([p for p, item in _scored_items(catalog) if item.family == family and item.language == "ko"])
        is_tagged = np.isin(korean, values[KOREAN_SPECIFIC])
        if is_tagged.all() or not is_tagged.any():
            continue
        other, tagged = (pooled(catalog, outcomes.values, korean[side]) for side in (~is_tagged, is_tagged))
        if other and tagged:
            gap = estimate(other + pooled(catalog, outcomes.values, korean[is_tagged], -1))
            yield SpecificGap(outcomes.run, outcomes.input, family, estimate(other), estimate(tagged), gap)


def points_of(outcomes: Outcomes) -> Iterator[Points]:
    tasks: dict[tuple[str, Language], list[tuple[float, float]]] = defaultdict(list)
    for position, item in _exam_items(outcomes.catalog):
        if item.points is not None and outcomes.answered[position]:
            tasks[item.task, item.language].append((item.points * outcomes.values[position], item.points))
    for (task, language), rows in tasks.items():
        earned, possible = np.sum(rows, axis=0).tolist()
        yield Points(outcomes.run, outcomes.input, task, language, len(rows), earned, possible)


def difficulties_of(outcomes: Outcomes) -> Iterator[Difficulty]:
    known = [place for place, item in _exam_items(outcomes.catalog) if item.human_error_rate is not None]
    positions = np.array([place for place in known if outcomes.answered[place]], np.intp)
    if not len(positions):
        return
    human = np.array([outcomes.catalog.items[place].human_error_rate for place in positions], float)
    errors = 1 - outcomes.values
    varies = np.ptp(human) and np.ptp(errors[positions])
    correlation = float(np.corrcoef(human, errors[positions])[0, 1]) if varies else None
    bands, width = (human * _DIFFICULTY_BANDS).astype(int).clip(0, _DIFFICULTY_BANDS - 1), 100 / _DIFFICULTY_BANDS
    for band in np.unique(bands).tolist():
        model = estimate(pooled(outcomes.catalog, errors, positions[bands == band]))
        mean = 100 * float(human[bands == band].mean())
        yield Difficulty(outcomes.run, outcomes.input, band * width, (band + 1) * width, mean, model, correlation)


@lru_cache(maxsize=1)
def labelled_items(catalog: Catalog) -> dict[tuple[str, str], dict[str, Indices]]:
    """By family and label, the items that have each value. A value that a whole family has tells nothing."""
    found: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    sizes: dict[str, int] = defaultdict(int)
    for position, item in _scored_items(catalog):
        sizes[item.family] += 1
        for by, value in _labels(item):
            found[item.family, by][value].append(position)
    order = {family: place for place, family in enumerate(catalog.families)}
    return {
        key: {
            value: np.array(values[value])
            for value in sorted(values, key=_teens_first)
            if len(values[value]) < sizes[key[0]]
        }
        for key, values in sorted(found.items(), key=lambda entry: order[entry[0][0]])
    }


@lru_cache(maxsize=1)
def _exam_items(catalog: Catalog) -> list[tuple[int, Item]]:
    return [(at, item) for at, item in _scored_items(catalog) if (item.points, item.human_error_rate) != (None, None)]


def _teens_first(value: str) -> tuple[bool, str]:
    return value != "teens", value


def _scored_items(catalog: Catalog) -> Iterator[tuple[int, Item]]:
    return ((at, item) for at, item in enumerate(catalog.items) if catalog.scorers[at].answers != "transcript")


def _labels(item: Item) -> list[tuple[str, str]]:
    labels = [*item.groups.items(), *((TAG, tag) for tag in item.tags)]
    if item.attributes or item.model_extra:
        traits = ((trait, getattr(item.attributes, trait, None) or own_field(item, trait)) for trait in SPEAKER_TRAITS)
        labels += [(trait, str(value)) for trait, value in traits if value]
    return list(dict.fromkeys(labels))
