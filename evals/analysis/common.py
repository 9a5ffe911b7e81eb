"""The items that several runs have in common."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kspeech.evals.analysis.catalog import Catalog
from kspeech.evals.analysis.identity import item_key
from kspeech.evals.analysis.outcomes import Outcomes, RunOutcomes
from kspeech.evals.statistics.samples import Flags, Floats, Indices


@dataclass(frozen=True, slots=True)
class Overlap:
    """How many items the runs of one input can be compared on, and why not on more."""

    input: str
    runs: list[str]
    items: int
    content_differs: int
    judges_differ: int


def common_items(runs: Sequence[RunOutcomes], label: str) -> tuple[Overlap, dict[str, Floats]]:
    """Each run's scores at the places of the first run's catalog, with NaN for the items that are not common."""
    catalog, outcomes = runs[0].catalog, [run.inputs[label] for run in runs]
    matches = {other: match(catalog, other) for other in {run.catalog for run in runs}}
    places = [matches[run.catalog][0] for run in runs]
    differs = np.any([different for _, different in matches.values()], axis=0) | _clips_differ(outcomes, places)
    values = np.array([np.where(at >= 0, one.values[at], np.nan) for one, at in zip(outcomes, places, strict=True)])
    common = ~np.isnan(values).any(axis=0) & ~differs
    judged = common & np.array([scorer.mark is None for scorer in catalog.scorers], bool)
    judges = {
        verdict.judge if (verdict := one.scores["verdict"][place]) else run.info.judge
        for run, one, at in zip(runs, outcomes, places, strict=True)
        for place in at[judged].tolist()
    }
    unlike = judged & (len(judges - {None}) > 1)
    common &= ~unlike
    overlap = Overlap(label, [run.name for run in runs], int(common.sum()), int(differs.sum()), int(unlike.sum()))
    return overlap, {run.name: np.where(common, own, np.nan) for run, own in zip(runs, values, strict=True)}


def match(catalog: Catalog, other: Catalog) -> tuple[Indices, Flags]:
    """Where `other` has each item, or -1; and the items for which it has other content under the same id."""
    if other is catalog:
        return np.arange(len(catalog.items)), np.zeros(len(catalog.items), bool)
    known = {key: place for place, key in enumerate(_item_keys(other))}
    places = np.array([known.get(key, -1) for key in _item_keys(catalog)], np.intp)
    named = {(item.task, item.id) for item in other.items}
    return places, (places < 0) & np.array([(item.task, item.id) in named for item in catalog.items], bool)


def _item_keys(catalog: Catalog) -> Iterator[Hashable]:
    """Without the bench's name, which is only its folder's."""
    seen = Counter[Hashable]()
    for item in catalog.items:
        voice = item.rendering and (item.rendering.engine, item.rendering.voice)
        key = item.id, item_key(item), item.spoken, voice, *item.sources, *item.images
        seen[key] += 1
        yield key, seen[key]


def _clips_differ(outcomes: Sequence[Outcomes], places: Sequence[Indices]) -> Flags:
    differs, first = np.zeros(len(places[0]), bool), np.full(len(places[0]), "", object)
    for one, at in zip(outcomes, places, strict=True):
        own = np.array([clip or "" for clip in one.replies["clip"]], object)
        clips = np.where((at >= 0) & ~one.truncated[at], own[at], "")
        first = np.where(first == "", clips, first)
        differs |= (clips != "") & (clips != first)
    return differs
