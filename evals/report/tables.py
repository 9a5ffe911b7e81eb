"""Every table of the report."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, get_args

from kspeech.evals.analysis.comparison import LeaderboardRow, RankingChange, Scope
from kspeech.evals.analysis.findings import Report
from kspeech.evals.analysis.gaps import Gap
from kspeech.evals.analysis.suspects import SuspectGap
from kspeech.evals.conditions import parse_condition
from kspeech.evals.records import ErrorKind
from kspeech.evals.report.table import (
    Cell,
    Column,
    Table,
    build_table,
    count,
    difference_cell,
    gap_cell,
    score_cell,
    table_per_input,
)
from kspeech.evals.report.words import NOTHING, Words, both, coverage, interval, number, once
from kspeech.evals.statistics.intervals import Estimate
from kspeech.records import SpeechLevel

PARTIAL_MARK, APART_MARK = "*", "†"

type _Columns = list[Column[Any]]
_RATES = (
    "unparsed",
    "cut_off",
    "failed",
    "wrong_language",
    "skipped",
    "unjudged",
    "truncated",
    "looped",
    "filtered",
    "read_by_judge",
)


def tables_of(report: Report, words: Words) -> list[Table]:
    """In reading order, and only those that have rows."""
    tables = (
        *_comparison_tables(report, words),
        *_gap_tables(report, words),
        *_suspect_tables(report, words),
        *_input_tables(report, words),
        *_item_tables(report, words),
        *_reply_tables(report, words),
        *_scale_tables(report, words),
    )
    return [table for table in tables if table.rows]


def families_with_tasks(report: Report) -> list[Gap]:
    """Each family followed by its tasks. Rotated options have a table of their own."""
    tasks = defaultdict(list)
    for task in report.tasks:
        tasks[task.run, task.input, task.family].append(task)
    families = [gap for gap in report.gaps if not parse_condition(gap.input).rotation]
    return [row for family in families for row in (family, *tasks[family.run, family.input, family.family])]


def row_name(row: Gap, words: Words) -> str:
    name = row.task or words.name("family", row.family)
    return name + PARTIAL_MARK * row.partial + APART_MARK * (not row.in_family)


def _labels(words: Words, *keys: str) -> _Columns:
    """Text columns of the fields of these names."""

    def label(key: str) -> Callable[[Any], str]:
        if key in words.sections:
            return lambda row: words.name(key, getattr(row, key))
        return lambda row: str(getattr(row, key) or NOTHING)

    return [Column(key, label(key), numeric=False) for key in keys]


def _each(format_: Callable[[Any], str | Cell], *keys: str) -> _Columns:
    """Numeric columns of the fields of these names."""

    def cell(key: str) -> Callable[[Any], str | Cell]:
        return lambda row: format_(getattr(row, key))

    return [Column(key, cell(key)) for key in keys]


def _shares(field: str, keys: Sequence[str]) -> _Columns:
    def cell(key: str) -> Callable[[Any], str]:
        return lambda row: number(getattr(row, field).get(key))

    return [Column(key, cell(key)) for key in keys]


def _heard(*keys: str) -> _Columns:
    """Columns of the differences of these names, in which an accented voice may have a share."""

    def cell(key: str) -> Callable[[Any], Cell]:
        return lambda row: gap_cell(getattr(row, key), row.accented)

    return [Column(key, cell(key)) for key in keys]


def _gap_tables(report: Report, words: Words) -> list[Table]:
    rows = families_with_tasks(report)
    first: _Columns = [*_labels(words, "run", "input"), Column("name", lambda row: row_name(row, words), numeric=False)]
    last: _Columns = [
        Column("items", lambda row: once(count(row.n_en), count(row.n_ko))),
        Column("coverage", lambda row: once(coverage(row.coverage_en), coverage(row.coverage_ko))),
    ]
    if any(row.cut_off_en or row.cut_off_ko for row in rows):
        last.append(Column("cut_off", lambda row: both(count(row.cut_off_en), count(row.cut_off_ko))))
    scores: _Columns = [
        Column("en", lambda row: Cell(number(row.en), interval(row.en_low, row.en_high))),
        Column("ko", lambda row: Cell(number(row.ko), interval(row.ko_low, row.ko_high))),
        Column("gap", lambda row: difference_cell(row.gap, row.low, row.high, row.accented)),
        Column("text_gap", lambda row: difference_cell(row.text_gap, row.text_low, row.text_high)),
        Column(
            "complete_gap",
            lambda row: difference_cell(row.complete_gap, row.complete_low, row.complete_high, row.accented),
        ),
        Column("chance", lambda row: once(number(row.chance_en), number(row.chance_ko))),
        Column("constant", lambda row: once(number(row.constant_en), number(row.constant_ko))),
        *last,
        *_each(count, "items_needed"),
        *_labels(words, "basis"),
    ]
    errors: _Columns = [
        Column("cer_en", lambda row: number(row.en)),
        Column("cer_ko", lambda row: number(row.ko)),
        *_each(number, "wer_en", "wer_ko"),
        *last,
    ]
    scored, transcribed = ([row for row in rows if row.metric == metric] for metric in ("score", "cer"))
    key = "gaps" if any(row.basis for row in scored) else "scores"
    return [
        *table_per_input(key, words, scored, first + scores, lambda row: bool(row.task)),
        *table_per_input("transcription", words, transcribed, first + errors, lambda row: bool(row.task)),
    ]


def _input_tables(report: Report, words: Words) -> list[Table]:
    splits: _Columns = [*_labels(words, "run", "family"), *_heard("total"), *_each(gap_cell, "text"), *_heard("speech")]
    splits.append(Column("items", lambda row: once(count(row.n_en), count(row.n_ko))))

    def drops(key: str, rows: Sequence[Any], before: str, after: str, *labels: str) -> Table:
        columns = _labels(words, "run", *labels, "family", "language")
        columns += [
            Column(before, lambda row: score_cell(row.before)),
            Column(after, lambda row: score_cell(row.after)),
        ]
        columns += [*_heard("drop"), Column("items", lambda row: count(row.drop.n))]
        return build_table(key, words, rows, columns)

    rotations = _labels(words, "run", "input", "family", "language")
    rotations += [
        Column("orders", lambda row: str(row.orders) + PARTIAL_MARK * (not row.all_orders_asked)),
        *_each(score_cell, "original", "mean", "every_order"),
        Column("picked", lambda row: " · ".join(f"{letter} {share:.0f}" for letter, share in row.picked.items())),
        *_each(number, "bias"),
        Column("items", lambda row: count(row.mean.n)),
    ]
    spoiled = [row for row in report.drops if row.input.startswith("audio+")]
    return [
        build_table("splits", words, report.splits, splits),
        drops("speech_drop", [row for row in report.drops if row.input == "audio"], "as_text", "as_speech"),
        drops("silence", [row for row in report.drops if row.input == "silence"], "as_speech", "in_silence"),
        drops("robustness", spoiled, "unchanged", "changed", "input"),
        build_table("rotations", words, report.rotations, rotations),
    ]


def _item_tables(report: Report, words: Words) -> list[Table]:
    first = _labels(words, "run", "input")
    breakdowns: _Columns = [
        *_labels(words, "family", "by"),
        Column("value", lambda row: words.name("trait", row.value) if row.by != "tag" else row.value, numeric=False),
        *_each(score_cell, "en", "ko"),
        Column("items", lambda row: both(*(count(side and side.n) for side in (row.en, row.ko)))),
    ]
    specific = [*_labels(words, "family"), *_each(score_cell, "other", "tagged"), *_each(gap_cell, "gap")]
    specific.append(Column("items", lambda row: both(count(row.other.n), count(row.tagged.n))))
    points = [*_labels(words, "task", "language"), *_each("{:,g}".format, "earned", "possible"), *_each(count, "items")]
    difficulty: _Columns = [
        Column("band", lambda row: f"{row.band_low:.0f}–{row.band_high:.0f}", numeric=False),
        *_each(number, "human"),
        Column("model_errors", lambda row: score_cell(row.model)),
        Column("items", lambda row: count(row.model.n)),
    ]
    return [
        *table_per_input("breakdowns", words, report.breakdowns, first + breakdowns),
        build_table("korean_specific", words, report.korean_specific, first + specific),
        build_table("points", words, report.points, first + points),
        build_table("difficulty", words, report.difficulty, first + difficulty),
    ]


def _reply_tables(report: Report, words: Words) -> list[Table]:
    first = _labels(words, "run", "input")
    rates = [key for place, key in enumerate(_RATES) if place < 4 or any(getattr(row, key) for row in report.rates)]
    faults = [*_labels(words, "language"), *_each(count, "items"), *_each(number, *rates)]
    kinds = [*_labels(words, "language"), *_each(count, "replies")]
    kinds += [Column(f"error_{column.key}", column.cell) for column in _shares("kinds", get_args(ErrorKind))]
    levels = [*_each(count, "replies"), *_shares("levels", get_args(SpeechLevel)), *_each(number, "falls")]
    costs = [*_labels(words, "measure"), *_each(lambda value: number(value, 2), "en", "ko", "ratio")]
    return [
        build_table("rates", words, report.rates, first + faults),
        build_table("error_kinds", words, report.error_kinds, first + kinds),
        build_table("politeness", words, report.politeness, first + levels),
        build_table("costs", words, report.costs, first + costs + _each(count, "n_pairs")),
    ]


def _scale_tables(report: Report, words: Words) -> list[Table]:
    official: _Columns = [
        *_labels(words, "run", "input"),
        Column("benchmark", lambda row: row.task or row.benchmark, numeric=False),
        *_labels(words, "language"),
        *_each(lambda score: number(score, 2), "score"),
        *_labels(words, "scale"),
        *_each(count, "items"),
        Column("remark", lambda row: row.remark or row.averaging or "", numeric=False),
    ]
    agreement = [*_labels(words, "run", "judge", "scorer"), *_each(count, "items"), *_each(number, "agreement")]
    agreement += _each(lambda kappa: number(kappa, 2), "kappa")
    return [
        *table_per_input("official", words, report.official, official, lambda row: bool(row.task)),
        build_table("judge_agreement", words, report.judge_agreement, agreement),
    ]


def _comparison_tables(report: Report, words: Words) -> list[Table]:
    def items(row: LeaderboardRow) -> str:
        return once(*(count(side.n if side else None) for side in (row.en, row.ko)))

    def ranking(row: RankingChange) -> str:
        return words(f"phrase.between_{row.between}", language=words.name("language", row.language))

    standings = [row for row in report.comparison.leaderboard if row.scope != "family"]
    board = _labels(words, "input", *["scope"] * any(row.scope != "all" for row in standings), "run")
    board += [*_each(score_cell, "en", "ko"), *_heard("gap")]
    board += [
        Column("text_gap", lambda row: gap_cell(text_gap_beside(row, standings))),
        *_each(count, "rank_en", "rank_ko"),
    ]
    tests: _Columns = [
        *_labels(words, "input", "scope", "language", "better", "worse"),
        Column("difference", lambda row: gap_cell(row.difference)._replace(strong=row.significant)),
        *_each(lambda p: "<0.001" if p < 0.001 else number(p, 3), "p", "p_holm"),
    ]
    changes: _Columns = [
        *_labels(words, "input"),
        Column("between", ranking, numeric=False),
        Column("first", lambda row: " > ".join(row.first), numeric=False),
        Column("second", lambda row: " > ".join(row.second), numeric=False),
        *_each(lambda tau: number(tau, 2), "tau"),
        *_each(lambda swaps: str(len(swaps)), "swaps", "significant_swaps"),
    ]
    ordered = sorted(report.comparison.tests, key=lambda row: (get_args(Scope).index(row.scope), row.language))
    return [
        *table_per_input("leaderboard", words, standings, [*board, Column("items", items)]),
        *_by_family(report, words),
        *table_per_input("ranking_changes", words, report.comparison.ranking_changes, changes),
        *table_per_input("tests", words, ordered, tests),
    ]


def text_gap_beside(row: LeaderboardRow, standings: Iterable[LeaderboardRow]) -> Estimate | None:
    """For an accented gap, the run's on the leaderboard of the input `text`."""
    wanted = ("text", row.scope, row.family, row.run)
    found = (one.gap for one in standings if (one.input, one.scope, one.family, one.run) == wanted)
    return next(found, None) if row.accented else None


def _suspect_tables(report: Report, words: Words) -> list[Table]:
    gaps: _Columns = [
        *_labels(words, "input", "run", "family"),
        *_heard("gap"),
        Column("without", without_cell),
        *_each("{:,}".format, "wrong_in_ko", "wrong_in_en"),
    ]
    twins: _Columns = [
        *_labels(words, "input", "task", "en_id", "ko_id"),
        Column("wrong_in", lambda row: words.name("language", row.wrong_in), numeric=False),
        Column("agreeing", lambda row: f"{row.agreeing} / {row.models}"),
    ]
    return [
        *table_per_input("suspect_gaps", words, report.comparison.suspect_gaps, gaps),
        *table_per_input("suspects", words, report.comparison.suspects, twins),
    ]


def without_cell(row: SuspectGap) -> Cell:
    """Never strong: the twins were chosen by their outcomes, so this is no test."""
    return gap_cell(row.without, row.accented)._replace(strong=False)


def _by_family(report: Report, words: Words) -> list[Table]:
    """The heat map as a table."""
    cells = {(row.input, row.run, row.family): row for row in report.comparison.leaderboard if row.family}

    def column(family: str) -> Column[LeaderboardRow]:
        def cell(row: LeaderboardRow) -> Cell:
            return standing_cell(found) if (found := cells.get((row.input, row.run, family))) else Cell(NOTHING)

        return Column("family", cell, heading=words.name("family", family))

    columns = [*_labels(words, "input", "run"), *map(column, dict.fromkeys(family for *_, family in cells))]
    overall = [row for row in report.comparison.leaderboard if row.scope == "all"]
    return table_per_input("by_family", words, overall, columns)


def standing_cell(row: LeaderboardRow) -> Cell:
    """The gap over both scores, or the only score over its interval."""
    if row.en and row.ko:
        return gap_cell(row.gap, row.accented)._replace(detail=both(number(row.en.value), number(row.ko.value)))
    return score_cell(row.en or row.ko)
