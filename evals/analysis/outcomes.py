"""A run's scores and replies, lined up with the items of its catalog."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, get_args

import numpy as np

from kspeech.bench import Bench
from kspeech.errors import BadInput
from kspeech.evals.analysis.catalog import Catalog
from kspeech.evals.conditions import Condition, parse_condition
from kspeech.evals.official import Official, official_scores
from kspeech.evals.records import Reply, RunRow, Score
from kspeech.evals.run import SCORES_FILE, Run
from kspeech.evals.statistics.samples import Flags, Floats, Indices
from kspeech.scorers.scorer import Status

RIGHT = 0.75
"""The least score that counts as right: a rating of 4."""
STATUSES: tuple[Status, ...] = get_args(Status)
_UNUSED_FIELDS = {*RunRow.model_fields, "model", "clip_seconds", "max_tokens", "served_model"}
_CODES = {None: -1} | {status: code for code, status in enumerate(STATUSES)}


type Rejected = Callable[[Sequence[Bench]], Collection[tuple[str, str]]]
"""Gives, by bench name and id, the items of the pairs that reviewers have rejected."""
type Columns = dict[str, Sequence[Any]]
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
        self.accented: Flags = catalog.accented & (self.condition.medium == "audio")
        """Heard in a voice that is not native to the language."""
        self.cut_off: Flags = np.array(replies["cut_off"], bool)
        self.looped: Flags = np.array(replies["looped"], bool)
        self.filtered: Flags = np.array(replies["filtered"], bool)
        self.truncated: Flags = np.array(replies["truncated"], bool)
        self.wrong_language: Flags = np.array(scores["wrong_language"], bool)
        told = zip(scores["reason"], replies["failed"], replies["skipped"], strict=True)
        self.reasons: list[str | None] = [reason or failed or skipped for reason, failed, skipped in told]

    def with_status(self, status: Status) -> Flags:
        found: Flags = self.status == _CODES[status]
        return found


class RunOutcomes:
    """What the analyses need of a run. It keeps none of the records, so that many runs fit in memory."""

    def __init__(self, run: Run, catalog: Catalog) -> None:
        self.folder, self.info, self.benches, self.catalog = run.folder, run.info, run.benches, catalog
        self.name = run.info.model.name
        self.inputs = _by_input(self.name, run, catalog)
        self.official = list(_official(run, [outcomes.input for outcomes in self.plain]))

    def rename(self, name: str) -> None:
        self.name = name
        for outcomes in self.inputs.values():
            outcomes.run = name

    @property
    def unrotated(self) -> list[Outcomes]:
        return [outcomes for outcomes in self.inputs.values() if not outcomes.condition.rotation]

    @property
    def plain(self) -> list[Outcomes]:
        """The items as they are, heard or read."""
        return [self.inputs[label] for label in ("audio", "text") if label in self.inputs]


def line_up(runs: Iterable[Run], rejected: Rejected | None = None) -> list[RunOutcomes]:
    catalogs: dict[Hashable, Catalog] = {}
    lined = []
    for run in runs:
        key = tuple((bench.name, bench.folder, id(bench.items), repr(bench.manifest)) for bench in run.benches)
        if key not in catalogs:
            catalogs[key] = Catalog(run.benches, rejected(run.benches) if rejected else ())
        lined.append(RunOutcomes(run, catalogs[key]))
    _tell_apart(lined, lambda run, _: f"({run.folder.resolve().name})")
    _tell_apart(lined, lambda _, number: f"#{number}")
    return lined


def _tell_apart(runs: Sequence[RunOutcomes], suffix: Callable[[RunOutcomes, int], str]) -> None:
    names = Counter(run.name for run in runs)
    for number, run in enumerate(runs, 1):
        if names[run.name] > 1:
            run.rename(f"{run.name} {suffix(run, number)}")


def _official(run: Run, labels: Sequence[str]) -> Iterator[tuple[str, str, Official]]:
    """With input and bench. A benchmark's own score is over all of its items, twins or not, repeated or not."""
    for bench in run.benches:
        if bench.manifest:
            items = {item.id: item for item in bench.items}
            for label in labels:
                rows = ((items[one.id], one) for one in run.scores if one.bench == bench.name and one.input == label)
                yield from ((label, bench.name, result) for result in official_scores(bench.manifest, rows))


def _by_input(name: str, run: Run, catalog: Catalog) -> dict[str, Outcomes]:
    scores: dict[str, dict[int, Score]] = defaultdict(dict, {label: {} for label in run.info.inputs})
    for score in run.scores:
        try:
            position = catalog.positions[score.bench][score.id]
        except KeyError:
            if (score.bench, score.id) in catalog.rejected:
                continue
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
    names = [name for name in kind.model_fields if name not in _UNUSED_FIELDS]
    values, blank = itemgetter(*names), (None,) * len(names)
    rows = (blank if record is None else values(record.__dict__) for record in records)
    return dict(zip(names, zip(*rows, strict=True), strict=True))
