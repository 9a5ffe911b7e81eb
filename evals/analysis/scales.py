"""Figures on scales other than the gap's: the benchmarks' official scores, and the judge against people."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from kspeech.evals.analysis.outcomes import RunOutcomes
from kspeech.evals.official import PERCENT_SCALE, Official, official_scores
from kspeech.evals.records import Score
from kspeech.records import Item, Language


@dataclass(frozen=True, slots=True)
class OfficialScore:
    run: str
    input: str
    bench: str
    benchmark: str
    language: Language
    task: str | None
    """None for the benchmark's overall score."""
    score: float | None
    scale: str
    items: int
    coverage: float | None
    """Of a task, in percent."""
    averaging: str | None
    remark: str | None
    """Why there is no score, or how it departs from the official one."""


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
            for result in official_scores(recipe, rows[bench.name, outcomes.input]):
                yield from _flat(result, run.name, outcomes.input, bench.name)


def _flat(result: Official, run: str, label: str, bench: str) -> Iterator[OfficialScore]:
    head, items = (run, label, bench, result.benchmark, result.language), sum(task.items for task in result.tasks)
    yield OfficialScore(*head, None, result.overall, PERCENT_SCALE, items, None, result.averaging, result.reason)
    for task in result.tasks:
        yield OfficialScore(
            *head, task.task, task.value, task.scale, task.items, 100 * task.coverage, None, task.reason
        )


def agreements_of(run: RunOutcomes) -> Iterator[Agreement]:
    for found in run.run.info.judge_agreement:
        yield Agreement(run.name, run.run.info.judge, found.scorer, found.items, 100 * found.agreement, found.kappa)
