"""The Report: everything that is found in one or more runs, as `report.json` holds it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from kspeech import __version__
from kspeech.evals.analysis import groups, inputs, replies, scales
from kspeech.evals.analysis.caveats import Caveat, caveats_of
from kspeech.evals.analysis.comparison import Comparison, compare_runs
from kspeech.evals.analysis.gaps import Gap, gaps_of
from kspeech.evals.analysis.outcomes import RunOutcomes
from kspeech.records import Language

REPORT_FORMAT_VERSION = 1
_NOT_BY_RUN = ("caveats", "files")


@dataclass(frozen=True, slots=True)
class RunSummary:
    run: str
    model: str
    backend: str
    benches: list[str]
    inputs: list[str]
    items: int
    limit: int | None
    seed: int
    judge: str | None
    settings: dict[str, Any]


@dataclass
class Report:
    """Each list has rows for every run, which name their run. A list without data is empty."""

    folder: Path
    language: Language
    format_version: int = REPORT_FORMAT_VERSION
    kspeech_version: str = __version__
    runs: list[RunSummary] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    """One for each family and input."""
    tasks: list[Gap] = field(default_factory=list)
    splits: list[inputs.Split] = field(default_factory=list)
    drops: list[inputs.Drop] = field(default_factory=list)
    rotations: list[inputs.Rotation] = field(default_factory=list)
    rates: list[replies.Rates] = field(default_factory=list)
    breakdowns: list[groups.Breakdown] = field(default_factory=list)
    korean_specific: list[groups.SpecificGap] = field(default_factory=list)
    points: list[groups.Points] = field(default_factory=list)
    difficulty: list[groups.Difficulty] = field(default_factory=list)
    error_kinds: list[replies.ErrorKinds] = field(default_factory=list)
    politeness: list[replies.Politeness] = field(default_factory=list)
    costs: list[replies.Cost] = field(default_factory=list)
    official: list[scales.OfficialScore] = field(default_factory=list)
    judge_agreement: list[scales.Agreement] = field(default_factory=list)
    comparison: Comparison = field(default_factory=Comparison)
    caveats: list[Caveat] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """What was written, inside `folder`."""

    def of_run(self, run: str) -> Report:
        """The part that is about one run alone."""
        lists = (one.name for one in fields(self) if one.default_factory is list and one.name not in _NOT_BY_RUN)
        own: dict[str, Any] = {name: [row for row in getattr(self, name) if row.run == run] for name in lists}
        return replace(self, **own, comparison=Comparison(), caveats=[one for one in self.caveats if run in one.runs])

    def attributed(self, caveat: Caveat, text: str | None = None) -> str:
        """The caveat's text, after the runs that it is about unless that is all of them."""
        whose = "" if len(caveat.runs) == len(self.runs) else f"{', '.join(caveat.runs)}: "
        return whose + (text or caveat.text)


def analyse(runs: Sequence[RunOutcomes], folder: Path, language: Language) -> Report:
    report = Report(folder, language, comparison=compare_runs(runs))
    report.caveats = caveats_of(runs, report.comparison)
    for run in runs:
        _add_run(report, run)
    return report


def _add_run(report: Report, run: RunOutcomes) -> None:
    report.runs.append(_summary(run))
    for outcomes in run.inputs.values():
        for family, tasks in gaps_of(outcomes, run.inputs.get("text")):
            report.gaps.append(family)
            report.tasks += tasks
    for outcomes in run.unrotated:
        report.rates += replies.rates_of(outcomes)
    for outcomes in run.plain:
        report.breakdowns += groups.breakdowns_of(outcomes)
        report.korean_specific += groups.specific_gaps_of(outcomes)
        report.points += groups.points_of(outcomes)
        report.difficulty += groups.difficulties_of(outcomes)
        report.error_kinds += replies.error_kinds_of(outcomes)
        report.politeness += replies.politeness_of(outcomes)
        report.costs += replies.costs_of(outcomes)
    report.splits += inputs.splits_of(run)
    report.drops += inputs.drops_of(run)
    report.rotations += inputs.rotations_of(run)
    report.official += scales.official_of(run)
    report.judge_agreement += scales.agreements_of(run)


def _summary(run: RunOutcomes) -> RunSummary:
    info = run.info
    return RunSummary(
        run=run.name,
        model=info.model.name,
        backend=info.model.backend,
        benches=[bench.name for bench in run.benches],
        inputs=list(run.inputs),
        items=len(run.catalog.items),
        limit=info.limit,
        seed=info.seed,
        judge=info.judge,
        settings=info.model.settings,
    )
