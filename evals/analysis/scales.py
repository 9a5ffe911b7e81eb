"""Figures on scales other than the gap's: the benchmarks' official scores, and the judge against people."""

from collections.abc import Iterator
from dataclasses import dataclass

from kspeech.evals.analysis.outcomes import RunOutcomes
from kspeech.evals.official import PERCENT_SCALE, Official
from kspeech.records import Language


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
    for label, bench, result in run.official:
        yield from _flat(result, run.name, label, bench)


def _flat(result: Official, run: str, label: str, bench: str) -> Iterator[OfficialScore]:
    head, items = (run, label, bench, result.benchmark, result.language), sum(task.items for task in result.tasks)
    yield OfficialScore(*head, None, result.overall, PERCENT_SCALE, items, None, result.averaging, result.reason)
    for task in result.tasks:
        yield OfficialScore(
            *head, task.task, task.value, task.scale, task.items, 100 * task.coverage, None, task.reason
        )


def agreements_of(run: RunOutcomes) -> Iterator[Agreement]:
    for found in run.info.judge_agreement:
        yield Agreement(run.name, run.info.judge, found.scorer, found.items, 100 * found.agreement, found.kappa)
