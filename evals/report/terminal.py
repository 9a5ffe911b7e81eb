"""The report in a terminal of 80 columns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich import box
from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from kspeech.evals.analysis.comparison import Standing
from kspeech.evals.analysis.findings import Report
from kspeech.evals.analysis.gaps import Gap
from kspeech.evals.report.table import Table, count, gap_cell, score_cell
from kspeech.evals.report.tables import APART_MARK, PARTIAL_MARK, families_with_tasks, row_name, tables_of
from kspeech.evals.report.words import NOTHING, Words, both, coverage, interval, number, once, one_line, signed, words_in
from kspeech.evals.report.writing import PAGE_FILE
from kspeech.progress import printable

_WIDTH = 80
_NAME_WIDTH = 26
_GAP_COLUMNS = {"en": 8, "ko": 7, "gap": 7, "interval": 16, "chance": 7, "coverage": 9}
_SCORE_COLUMNS = {"score": 7, "interval": 16, "chance": 7, "constant": 9, "items": 6, "coverage": 9}
_BOARD_COLUMNS = {"en": 8, "ko": 7, "gap": 7, "interval": 16, "rank": 16}
_ERROR_COLUMNS = {"cer_en": 11, "cer_ko": 11, "wer_en": 11, "wer_ko": 11, "coverage": 10}
_TABLES_OF_ONE_RUN = ("splits", "speech_drop", "silence", "robustness", "rates")


def print_report(report: Report) -> None:
    """The main tables and the caveats. The rest is in the files."""
    words = words_in(report.language)
    console = Console(markup=False, highlight=False, emoji=False)
    several = len(report.runs) > 1
    rows = [row for row in families_with_tasks(report) if not (several and row.task)]
    for (run, label), group in groupby(rows, lambda row: (row.run, row.input)):
        console.print(Text(printable(f"\n{run} · {label}"), "bold underline"))
        console.print(Text("\n").join(_input_lines(list(group), words)), soft_wrap=True)
    console.print()
    for line in _legend(rows, words):
        console.print(Text(line, "dim"), width=_WIDTH)
    for label, standings in groupby(report.comparison.leaderboard, lambda row: row.input):
        console.print(Text(f"\n{words('title.leaderboard')} · {label}", "bold underline"))
        console.print(Text("\n").join(_leaderboard_lines(standings, words)), soft_wrap=True)
    tables = {} if several else tables_of(report, words)
    for key in _TABLES_OF_ONE_RUN:
        if key in tables and not (key == "speech_drop" and report.splits):
            console.print(Text(printable(f"\n{tables[key].title}"), "bold"))
            console.print(_rich_table(tables[key]))
    for line in _headlines(report, words):
        console.print(Text(printable(line)), width=_WIDTH)
    _print_caveats(console, report, words)
    console.print(Text(printable(f"\n{words('phrase.written', path=report.folder / PAGE_FILE)}")), soft_wrap=True)


def _input_lines(rows: Sequence[Gap], words: Words) -> Iterator[Text]:
    compared = {row.family for row in rows if row.basis and row.metric == "score"}
    scored = [row for row in rows if row.metric == "score"]
    layouts = (
        (_GAP_COLUMNS, [row for row in scored if row.family in compared]),
        (_SCORE_COLUMNS, [row for row in scored if row.family not in compared]),
        (_ERROR_COLUMNS, [row for row in rows if row.metric == "cer"]),
    )
    for columns, members in layouts:
        if members:
            yield from _lines("", [words(f"short.{key}") for key in columns], columns, "dim")
        for row in members:
            cells = _cells(row)
            name = "  " * bool(row.task) + row_name(row, words)
            yield from _lines(name, [cells[key] for key in columns], columns, "" if row.task else "bold")
            if not row.task:
                yield from (Text(f"    {printable(line)}", "dim") for line in _details(row, words))


def _cells(row: Gap) -> dict[str, str]:
    korean = row.ko is not None
    own = interval(row.ko_low, row.ko_high) if korean else interval(row.en_low, row.en_high)
    shares = (coverage(row.coverage_en), coverage(row.coverage_ko))
    return {
        "en": number(row.en),
        "ko": number(row.ko),
        "gap": signed(row.gap),
        "score": number(row.ko if korean else row.en),
        "interval": (interval(row.low, row.high) if row.basis else own) or NOTHING,
        "chance": _chance(row),
        "constant": number(row.constant_ko if korean else row.constant_en),
        "items": count(row.n_ko or row.n_en),
        "coverage": both(*shares).replace("% / ", "/"),
        "cer_en": number(row.en),
        "cer_ko": number(row.ko),
        "wer_en": number(row.wer_en),
        "wer_ko": number(row.wer_ko),
    }


def _chance(row: Gap) -> str:
    if row.chance_en is None or row.chance_ko is None or number(row.chance_en) == number(row.chance_ko):
        return once(number(row.chance_en), number(row.chance_ko))
    return f"{row.chance_en:.0f}/{row.chance_ko:.0f}"


def _lines(name: str, cells: Sequence[str], columns: dict[str, int], style: str) -> Iterator[Text]:
    *above, last = chop_cells(printable(name.replace("\n", " ")), _NAME_WIDTH) or [""]
    yield from (Text(line, style) for line in above)
    figures = "".join(
        " " * max(width - cell_len(cell), 1) + cell for cell, width in zip(cells, columns.values(), strict=True)
    )
    yield Text(last + " " * (_NAME_WIDTH - cell_len(last)) + figures, style)


def _details(row: Gap, words: Words) -> Iterator[str]:
    if not row.basis:
        yield words("phrase.only", language=words.name("language", "en" if row.coverage_ko is None else "ko"))
        return
    facts = [words(f"phrase.{row.basis}", en=row.n_en, ko=row.n_ko)]
    if (constant := once(number(row.constant_en), number(row.constant_ko))) != NOTHING:
        facts.append(words("phrase.constant", score=constant))
    yield "; ".join(facts)
    if row.gap is not None and (row.complete_n_en, row.complete_n_ko) != (row.n_en, row.n_ko):
        gap = f"{signed(row.complete_gap)} {interval(row.complete_low, row.complete_high)}".rstrip()
        yield words("phrase.complete", gap=gap, en=row.complete_n_en, ko=row.complete_n_ko)
    if row.items_needed:
        yield words("phrase.needed", items=row.items_needed)


def _leaderboard_lines(standings: Iterable[Standing], words: Words) -> Iterator[Text]:
    yield from _lines("", [words(f"short.{key}") for key in _BOARD_COLUMNS], _BOARD_COLUMNS, "dim")
    for row in (row for row in standings if row.scope == "all"):
        en, ko, gap = score_cell(row.en), score_cell(row.ko), gap_cell(row.gap)
        ranks = both(count(row.rank_en), count(row.rank_ko))
        yield from _lines(row.run, [en.text, ko.text, gap.text, gap.detail or NOTHING, ranks], _BOARD_COLUMNS, "")


def _legend(rows: Sequence[Gap], words: Words) -> Iterator[str]:
    if any(row.gap is not None for row in rows):
        yield words("phrase.legend")
    if any(row.partial for row in rows):
        yield f"{PARTIAL_MARK} {words('phrase.partial')}"
    if not all(row.in_family for row in rows):
        yield f"{APART_MARK} {words('phrase.apart')}"


def _rich_table(table: Table) -> RichTable:
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, header_style="dim")
    for heading, numeric in zip(table.headings, table.numeric, strict=True):
        shown.add_column(Text(heading), justify="right" if numeric else "left", overflow="fold")
    for row in table.rows:
        texts = (Text(printable(cell.text), "bold" if cell.strong else "") for cell in row)
        shown.add_row(*(t.append(f"\n{c.detail}", "dim") if c.detail else t for t, c in zip(texts, row, strict=True)))
    return shown


def _headlines(report: Report, words: Words) -> Iterator[str]:
    """A line for each finding that has no table here."""
    lines = []
    for change in report.comparison.ranking_changes:
        between = words(f"phrase.between_{change.between}", language=words.name("language", change.language))
        swaps = {"swaps": len(change.swaps), "significant": len(change.significant_swaps)}
        lines.append(words(f"phrase.ranking_{'changes' if change.changed else 'holds'}", between=between, **swaps))
        lines[-1] += f" ({change.input})"
    if len(report.runs) == 1:
        for row in report.official:
            if row.task is None and row.score is not None:
                score = number(row.score, 2)
                lines.append(words("phrase.official", benchmark=row.benchmark, input=row.input, score=score))
        for turn in report.rotations:
            names = {"family": words.name("family", turn.family), "language": words.name("language", turn.language)}
            figures = {"score": number(turn.every_order.value), "bias": number(turn.bias)}
            lines.append(words("phrase.rotation", input=turn.input, orders=turn.orders, **names, **figures))
        lines += [
            words("phrase.kappa", scorer=found.scorer, kappa=number(found.kappa, 2), items=found.items)
            for found in report.judge_agreement
        ]
    yield from ["", *lines] if lines else []


def _print_caveats(console: Console, report: Report, words: Words) -> None:
    if report.caveats:
        console.print(Text(f"\n{words('section.caveats')}", "bold"))
    for caveat in report.caveats:
        console.print(Text(f"- {one_line(report.attributed(caveat))}"), width=_WIDTH)
