"""Several runs on the items that all of them answered."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Literal

import numpy as np

from kspeech.evals.analysis.catalog import AUDIO_UNDERSTANDING, COMPARED, SPOKEN_QA, Catalog, Task
from kspeech.evals.analysis.contrast import Contrast, contrast, estimate_of, family_tasks
from kspeech.evals.analysis.identity import item_key
from kspeech.evals.analysis.outcomes import Outcomes, RunOutcomes
from kspeech.evals.statistics.intervals import Estimate, tested
from kspeech.evals.statistics.rankings import holm, kendall_tau, ranks
from kspeech.evals.statistics.samples import Flags, Floats, Indices, Sample, averaged
from kspeech.records import Language

Scope = Literal["all", "spoken-qa", "audio-understanding", "one-language", "family"]
_SIGNIFICANT = 0.05


@dataclass(frozen=True, slots=True)
class Standing:
    """A run's mean over the families of a scope, or its score in one family."""

    input: str
    scope: Scope
    family: str | None
    run: str
    en: Estimate | None
    ko: Estimate | None
    gap: Estimate | None
    """Over those of the families that have a gap."""
    rank_en: int | None = None
    rank_ko: int | None = None


@dataclass(frozen=True, slots=True)
class PairedTest:
    input: str
    scope: Scope
    language: Language
    better: str
    worse: str
    difference: Estimate
    p: float
    p_holm: float
    """Corrected for every test of this input."""
    significant: bool


@dataclass(frozen=True, slots=True)
class RankingChange:
    """Two rankings of the runs: in the two languages, or in one language on two kinds of task."""

    input: str
    between: Literal["languages", "kinds"]
    language: Language | None
    first: list[str]
    """Best first: in English, or on spoken QA."""
    second: list[str]
    changed: bool
    tau: float | None
    swaps: list[tuple[str, str]]
    """Pairs of runs in opposite order."""
    significant_swaps: list[tuple[str, str]]
    """Those whose order is significant in both rankings."""


@dataclass(frozen=True, slots=True)
class Overlap:
    """How many items the runs of one input can be compared on, and why not on more."""

    input: str
    runs: list[str]
    items: int
    content_differs: int
    judges_differ: int


@dataclass
class Comparison:
    overlaps: list[Overlap] = field(default_factory=list)
    leaderboard: list[Standing] = field(default_factory=list)
    tests: list[PairedTest] = field(default_factory=list)
    ranking_changes: list[RankingChange] = field(default_factory=list)


def compare_runs(runs: Sequence[RunOutcomes]) -> Comparison:
    comparison = Comparison()
    for label in dict.fromkeys(outcomes.input for run in runs for outcomes in run.unrotated):
        members = [run for run in runs if label in run.inputs]
        if len(members) < 2:
            continue
        overlap, values = _common_items(members, label)
        board = _Board(label, members[0].catalog, values)
        tests = board.tests()
        standings = list(board.standings())
        comparison.overlaps.append(overlap)
        comparison.leaderboard += standings
        comparison.tests += tests
        comparison.ranking_changes += _ranking_changes(standings, tests)
    return comparison


def _common_items(runs: Sequence[RunOutcomes], label: str) -> tuple[Overlap, dict[str, Floats]]:
    """Each run's scores at the places of the first run's catalog, with NaN for the items that are not common."""
    catalog, outcomes = runs[0].catalog, [run.inputs[label] for run in runs]
    matches = {other: _match(catalog, other) for other in {run.catalog for run in runs}}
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


def _match(catalog: Catalog, other: Catalog) -> tuple[Indices, Flags]:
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


class _Board:
    def __init__(self, label: str, catalog: Catalog, values: dict[str, Floats]) -> None:
        self._input, self._catalog, self._values = label, catalog, values
        chosen = {family: family_tasks(tasks) for family, tasks in catalog.families.items()}
        self._tasks: dict[str, list[Task]] = {f: tasks for f, tasks in chosen.items() if not tasks[0].transcription}
        contrasts = {run: self._by_family(own) for run, own in values.items()}
        self._samples = {
            run: {f: (*map(found.score_samples, COMPARED), found.gap_samples()) for f, found in own.items()}
            for run, own in contrasts.items()
        }
        some = next(iter(contrasts.values()))
        self._families = [family for family, found in some.items() if any(map(found.size, COMPARED))]
        # The two languages are ranked on the same families.
        overall = [family for family in self._families if all(map(some[family].size, COMPARED))] or self._families
        questions, sounds = ([f for f in self._families if f in kind] for kind in (SPOKEN_QA, AUDIO_UNDERSTANDING))
        scopes: dict[Scope, list[str]] = {
            "all": overall,
            "spoken-qa": questions if sounds else [],
            "audio-understanding": sounds if questions else [],
            "one-language": [family for family in self._families if family not in overall],
        }
        self._scopes = {scope: families for scope, families in scopes.items() if families}

    def standings(self) -> Iterator[Standing]:
        for scope, families in self._scopes.items():
            yield from self._ranked(scope, None, families)
        for family in self._families:
            yield from self._ranked("family", family, [family])

    def tests(self) -> list[PairedTest]:
        tests = []
        for a, b in combinations(self._values, 2):
            differences = self._by_family(self._values[a] - self._values[b], differences=True)
            for language in COMPARED:
                samples = {family: found.score_samples(language) for family, found in differences.items()}
                for scope, families in self._scopes.items():
                    if terms := _mean_of([samples[family] for family in families]):
                        found, p = tested(terms)
                        order = (a, b, found) if found.value >= 0 else (b, a, found.negated())
                        tests.append(PairedTest(self._input, scope, language, *order, p, p, False))
        corrected = zip(tests, holm([test.p for test in tests]), strict=True)
        return [replace(test, p_holm=p, significant=p < _SIGNIFICANT) for test, p in corrected]

    def _by_family(self, values: Floats, *, differences: bool = False) -> dict[str, Contrast]:
        return {f: contrast(self._catalog, tasks, values, differences=differences) for f, tasks in self._tasks.items()}

    def _ranked(self, scope: Scope, family: str | None, families: Sequence[str]) -> list[Standing]:
        rows = []
        for run, samples in self._samples.items():
            en, ko, gap = (estimate_of(_mean_of(side)) for side in zip(*(samples[f] for f in families), strict=True))
            rows.append(Standing(self._input, scope, family, run, en, ko, gap))
        english = ranks({row.run: row.en.value for row in rows if row.en})
        korean = ranks({row.run: row.ko.value for row in rows if row.ko})
        ranked = [replace(row, rank_en=english.get(row.run), rank_ko=korean.get(row.run)) for row in rows]
        return sorted(ranked, key=lambda row: (row.rank_ko or 0, row.rank_en or 0))


def _mean_of(families: Sequence[list[Sample]]) -> list[Sample]:
    present = [samples for samples in families if samples]
    return [term for samples in present for term in averaged(samples, len(samples) / len(present))]


def _ranking_changes(standings: Sequence[Standing], tests: Sequence[PairedTest]) -> Iterator[RankingChange]:
    scores: dict[tuple[Scope, Language], dict[str, float]] = {}
    for row in standings:
        for language, score in zip(COMPARED, (row.en, row.ko), strict=True):
            if score:
                scores.setdefault((row.scope, language), {})[row.run] = score.value
    firm = {(test.scope, test.language, frozenset((test.better, test.worse))) for test in tests if test.significant}
    wanted: list[tuple[tuple[Scope, Language], tuple[Scope, Language]]] = [(("all", "en"), ("all", "ko"))]
    wanted += [(("spoken-qa", language), ("audio-understanding", language)) for language in COMPARED]
    for sides in wanted:
        if not all(side in scores for side in sides):
            continue
        first, second = (scores[side] for side in sides)
        orders = [sorted(side, key=side.__getitem__, reverse=True) for side in (first, second)]
        swaps = [(a, b) for a, b in combinations(orders[0], 2) if first[a] > first[b] and second[a] < second[b]]
        by_language = sides[0][0] == "all"
        yield RankingChange(
            standings[0].input,
            "languages" if by_language else "kinds",
            None if by_language else sides[0][1],
            orders[0],
            orders[1],
            bool(swaps),
            kendall_tau(list(first.values()), [second[run] for run in first]),
            swaps,
            [swap for swap in swaps if all((*side, frozenset(swap)) in firm for side in sides)],
        )
