"""Twins that nearly every model gets right in one language and wrong in the other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kspeech.evals.analysis.common import match
from kspeech.evals.analysis.contrast import contrast, family_tasks
from kspeech.evals.analysis.outcomes import RIGHT, RunOutcomes
from kspeech.evals.statistics.intervals import Estimate
from kspeech.evals.statistics.samples import Flags, Floats
from kspeech.records import Language

LEAST_MODELS = 3
_NEARLY_ALL = 0.8


@dataclass(frozen=True, slots=True)
class Suspect:
    input: str
    family: str
    task: str
    en_bench: str
    en_id: str
    ko_bench: str
    ko_id: str
    wrong_in: Language
    agreeing: int
    """The models that were wrong in that language and right in the other."""
    models: int


@dataclass(frozen=True, slots=True)
class SuspectGap:
    """A run's gap in a family that has suspect twins."""

    input: str
    run: str
    family: str
    gap: Estimate
    without: Estimate | None
    """None when no other twin is left. The twins were chosen by these outcomes, which its interval ignores."""
    wrong_in_ko: int
    wrong_in_en: int
    accented: bool


def first_of_each_model(runs: Sequence[RunOutcomes]) -> list[RunOutcomes]:
    """A model that is run again repeats its own mistakes, which says nothing about the twins."""
    firsts: dict[str, RunOutcomes] = {}
    for run in runs:
        firsts.setdefault(run.info.model.name, run)
    return list(firsts.values())


def suspects_of(runs: Sequence[RunOutcomes], label: str, values: Mapping[str, Floats]) -> Iterator[Suspect]:
    """`values` has each run's scores on the common items, at the places of the first run's catalog."""
    catalog, voters = runs[0].catalog, first_of_each_model(runs)
    if len(voters) < LEAST_MODELS or label not in ("audio", "text"):
        return
    scores = np.array([values[run.name] for run in voters])
    # A reply that ran out of tokens is no evidence against its question.
    cut_off = np.array([run.inputs[label].cut_off[match(catalog, run.catalog)[0]] for run in voters])
    right, wrong = scores >= RIGHT, (scores < RIGHT) & ~cut_off
    for task in (task for tasks in catalog.families.values() for task in tasks):
        if task.basis != "twins" or task.transcription:
            continue
        en, ko = task.sides["en"], task.sides["ko"]
        directions: dict[Language, Flags] = {"ko": right[:, en] & wrong[:, ko], "en": wrong[:, en] & right[:, ko]}
        for language, votes in directions.items():
            for pair in np.flatnonzero(votes.mean(axis=0) >= _NEARLY_ALL).tolist():
                a, b = ((catalog.benches[at].name, catalog.items[at].id) for at in (en[pair], ko[pair]))
                yield Suspect(label, task.family, task.name, *a, *b, language, int(votes[:, pair].sum()), len(voters))


def suspect_gaps_of(runs: Sequence[RunOutcomes], suspects: Sequence[Suspect]) -> Iterator[SuspectGap]:
    """Over all of each run's own twins, so that `gap` is the run's headline. The suspects share one input."""
    if not suspects:
        return
    first, label = runs[0].catalog, suspects[0].input
    places = [first.positions[one.ko_bench][one.ko_id] for one in suspects]
    for run in runs:
        outcomes, rest = run.inputs[label], run.inputs[label].values.copy()
        rest[match(first, run.catalog)[0][places]] = np.nan
        for family, everything in run.catalog.families.items():
            tasks = family_tasks(everything)
            names = {task.name for task in tasks}
            wrong_in = [one.wrong_in for one in suspects if one.family == family and one.task in names]
            if wrong_in and (gap := (whole := contrast(run.catalog, tasks, outcomes.values)).gap()):
                without, counts = contrast(run.catalog, tasks, rest).gap(), (wrong_in.count("ko"), wrong_in.count("en"))
                yield SuspectGap(label, run.name, family, gap, without, *counts, whole.includes(outcomes.accented))
