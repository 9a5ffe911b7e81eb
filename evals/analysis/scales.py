"""Figures on scales other than the gap's: the benchmarks' official scores, and the judge against people."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from kspeech.evals.analysis.outcomes import RunOutcomes
from kspeech.evals.official import Official, official_scores
from kspeech.evals.records import Score
from kspeech.records import Item


@dataclass(frozen=True, slots=True)
class OfficialScore:
    run: str
    input: str
    bench: str
    result: Official


@dataclass(frozen=True, slots=True)
class Agreement:
    run: str
    judge: str | None
    scorer: str
    items: int
    agreement: float
    """In percent."""
    kappa: float | None


def official_of(run: RunOutcomes) -> Iterator[OfficialScore]:
    """A benchmark's own score is over all of its items, with or without twins."""
    published = [(bench, bench.manifest.recipe) for bench in run.run.benches if bench.manifest]
    items = {bench.name: {item.id: item for item in bench.items} for bench, _ in published}
    rows: dict[tuple[str, str], list[tuple[Item, Score]]] = defaultdict(list)
    for score in run.run.scores:
        if score.bench in items:
            rows[score.bench, score.input].append((items[score.bench][score.id], score))
    for outcomes in run.plain:
        for bench, recipe in published:
            if scored := rows[bench.name, outcomes.input]:
                for result in official_scores(recipe, scored):
                    yield OfficialScore(run.name, outcomes.input, bench.name, result)


def agreements_of(run: RunOutcomes) -> Iterator[Agreement]:
    for found in run.run.info.judge_agreement:
        yield Agreement(run.name, run.run.info.judge, found.scorer, found.items, 100 * found.agreement, found.kappa)
