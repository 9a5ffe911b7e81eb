"""Several runs on the items that all of them answered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Literal

from kspeech.evals.analysis.catalog import AUDIO_UNDERSTANDING, COMPARED, SPOKEN_QA, Task
from kspeech.evals.analysis.common import Overlap, common_items
from kspeech.evals.analysis.contrast import Contrast, contrast, estimate_of, family_tasks
from kspeech.evals.analysis.outcomes import Outcomes, RunOutcomes
from kspeech.evals.analysis.suspects import Suspect, SuspectGap, suspect_gaps_of, suspects_of
from kspeech.evals.statistics.intervals import Estimate, tested
from kspeech.evals.statistics.rankings import holm, kendall_tau, ranks
from kspeech.evals.statistics.samples import Floats, Sample, averaged
from kspeech.records import Language

Scope = Literal["all", "spoken-qa", "audio-understanding", "one-language", "family"]
_SIGNIFICANT = 0.05


@dataclass(frozen=True, slots=True)
class LeaderboardRow:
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
    accented: bool = False
    """The gap was heard in an accented voice, which has a share in it."""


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


@dataclass
class Comparison:
    overlaps: list[Overlap] = field(default_factory=list)
    leaderboard: list[LeaderboardRow] = field(default_factory=list)
    tests: list[PairedTest] = field(default_factory=list)
    ranking_changes: list[RankingChange] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    suspect_gaps: list[SuspectGap] = field(default_factory=list)


def compare_runs(runs: Sequence[RunOutcomes]) -> Comparison:
    comparison = Comparison()
    for label in dict.fromkeys(outcomes.input for run in runs for outcomes in run.unrotated):
        members = [run for run in runs if label in run.inputs]
        if len(members) < 2:
            continue
        overlap, values = common_items(members, label)
        board = _Board(members[0].inputs[label], values)
        tests = board.tests()
        standings = list(board.standings())
        comparison.overlaps.append(overlap)
        comparison.leaderboard += standings
        comparison.tests += tests
        comparison.ranking_changes += _ranking_changes(standings, tests)
        suspects = list(suspects_of(members, label, values))
        comparison.suspects += suspects
        comparison.suspect_gaps += suspect_gaps_of(members, suspects)
    return comparison


class _Board:
    def __init__(self, first: Outcomes, values: dict[str, Floats]) -> None:
        self._input, self._catalog, self._values = first.input, first.catalog, values
        chosen = {family: family_tasks(tasks) for family, tasks in first.catalog.families.items()}
        self._tasks: dict[str, list[Task]] = {f: tasks for f, tasks in chosen.items() if not tasks[0].transcription}
        contrasts = {run: self._by_family(own) for run, own in values.items()}
        self._samples = {
            run: {f: (*map(found.score_samples, COMPARED), found.gap_samples()) for f, found in own.items()}
            for run, own in contrasts.items()
        }
        some = next(iter(contrasts.values()))
        self._families = [family for family, found in some.items() if any(map(found.size, COMPARED))]
        self._accented = {family for family, found in some.items() if found.has_gap and found.includes(first.accented)}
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

    def standings(self) -> Iterator[LeaderboardRow]:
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

    def _ranked(self, scope: Scope, family: str | None, families: Sequence[str]) -> list[LeaderboardRow]:
        rows, accented = [], not self._accented.isdisjoint(families)
        for run, samples in self._samples.items():
            en, ko, gap = (estimate_of(_mean_of(side)) for side in zip(*(samples[f] for f in families), strict=True))
            rows.append(LeaderboardRow(self._input, scope, family, run, en, ko, gap, accented=accented))
        english = ranks({row.run: row.en.value for row in rows if row.en})
        korean = ranks({row.run: row.ko.value for row in rows if row.ko})
        ranked = [replace(row, rank_en=english.get(row.run), rank_ko=korean.get(row.run)) for row in rows]
        return sorted(ranked, key=lambda row: (row.rank_ko or 0, row.rank_en or 0))


def _mean_of(families: Sequence[list[Sample]]) -> list[Sample]:
    present = [samples for samples in families if samples]
    return [term for samples in present for term in averaged(samples, len(samples) / len(present))]


def _ranking_changes(standings: Sequence[LeaderboardRow], tests: Sequence[PairedTest]) -> Iterator[RankingChange]:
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
