"""A run's scores and replies, lined up with the items of its catalog."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, get_args

import numpy as np

from kspeech.errors import BadInput
from kspeech.evals.analysis.catalog import Catalog
from kspeech.evals.conditions import Condition, parse_condition
from kspeech.evals.records import Reply, RunRow, Score, Status
from kspeech.evals.run import SCORES_FILE, Run
from kspeech.evals.statistics.samples import Flags, Floats, Indices

STATUSES: tuple[Status, ...] = get_args(Status)
_CODES = {None: -1} | {status: code for code, status in enumerate(STATUSES)}


Columns = dict[str, Sequence[Any]]
"""By field, the records' values: None where an item has no record."""


class Outcomes:
    """One run under one input. Every array and column has a place for each item of the catalog."""

    def __init__(self, run: str, label: str, catalog: Catalog, scores: Columns, replies: Columns) -> None:
        self.run, self.input, self.catalog, self.scores, self.replies = run, label, catalog, scores, replies
        self.condition: Condition = parse_condition(label)
        self.values: Floats = np.array(scores["score"], float)
        """NaN where the item was not asked or has no score."""
        self.status: Indices = np.array([_CODES[status] for status in scores["status"]], np.intp)
        """Places in `STATUSES`, and -1 where the item was not asked."""
        self.asked: Flags = self.status >= 0
        self.answered: Flags = ~np.isnan(self.values)
        self.cut_off: Flags = np.array(replies["cut_off"], bool)
        self.truncated: Flags = np.array(replies["truncated"], bool)
        self.wrong_language: Flags = np.array(scores["wrong_language"], bool)
        told = zip(scores["reason"], replies["failed"], replies["skipped"], strict=True)
        self.reasons: list[str | None] = [reason or failed or skipped for reason, failed, skipped in told]

    def with_status(self, status: Status) -> Flags:
        found: Flags = self.status == _CODES[status]
        return found


@dataclass(frozen=True)
class RunOutcomes:
    name: str
    run: Run
    catalog: Catalog
    inputs: dict[str, Outcomes]

    @property
    def unrotated(self) -> list[Outcomes]:
        return [outcomes for outcomes in self.inputs.values() if not outcomes.condition.rotation]

    @property
    def plain(self) -> list[Outcomes]:
        """The items as they are, heard or read."""
        return [self.inputs[label] for label in ("audio", "text") if label in self.inputs]


def line_up(runs: Sequence[Run]) -> list[RunOutcomes]:
    catalogs: dict[Hashable, Catalog] = {}
    lined = []
    for name, run in zip(_names(runs), runs, strict=True):
        key = tuple((bench.name, bench.folder, id(bench.items), repr(bench.manifest)) for bench in run.benches)
        if key not in catalogs:
            catalogs[key] = Catalog(run.benches)
        lined.append(RunOutcomes(name, run, catalogs[key], _by_input(name, run, catalogs[key])))
    return lined


def _names(runs: Sequence[Run]) -> list[str]:
    """The models' names, with the folder's where two runs have one model."""
    models = Counter(run.info.model.name for run in runs)
    names = [
        model if models[model := run.info.model.name] == 1 else f"{model} ({run.folder.resolve().name})" for run in runs
    ]
    return [name if names.count(name) == 1 else f"{name} #{number}" for number, name in enumerate(names, 1)]


def _by_input(name: str, run: Run, catalog: Catalog) -> dict[str, Outcomes]:
    scores: dict[str, dict[int, Score]] = defaultdict(dict, {label: {} for label in run.info.inputs})
    for score in run.scores:
        try:
            position = catalog.positions[score.bench][score.id]
        except KeyError:
            problem = f"the run did not ask an item {score.id!r} of bench {score.bench!r}."
            raise BadInput(problem, run.folder / SCORES_FILE) from None
        # Of an item in two benches, the first copy with a score counts.
        first = scores[score.input].setdefault(position, score)
        if first is not score and first.score is None and score.score is not None:
            scores[score.input][position] = score
    inputs = {}
    for label, found in scores.items():
        if found:
            rows = list(map(found.get, range(len(catalog.items))))
            replies = [None if row is None else run.replies.get((row.bench, label, row.id)) for row in rows]
            inputs[label] = Outcomes(name, label, catalog, _columns(Score, rows), _columns(Reply, replies))
    return inputs


def _columns(kind: type[RunRow], records: Sequence[RunRow | None]) -> Columns:
    """One visit to each record, where each analysis would otherwise make its own."""
    names = [name for name in kind.model_fields if name not in RunRow.model_fields]
    values, blank = itemgetter(*names), (None,) * len(names)
    rows = (blank if record is None else values(record.__dict__) for record in records)
    return dict(zip(names, zip(*rows, strict=True), strict=True))
