"""The report in a terminal of 80 columns."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.text import Text

from kspeech.evals.analysis.caveats import URGENT
from kspeech.evals.analysis.findings import Report
from kspeech.evals.analysis.gaps import Gap
from kspeech.evals.report.table import VOICE_MARK, Cell, count, difference_cell, gap_cell, score_cell
from kspeech.evals.report.tables import (
    APART_MARK,
    PARTIAL_MARK,
    families_with_tasks,
    row_name,
    text_gap_beside,
    without_cell,
)
from kspeech.evals.report.words import NOTHING, Words, both, coverage, interval, number, once, signed, words_in
from kspeech.evals.report.writing import PAGE_FILE
from kspeech.progress import printable

_WIDTH, _NAME_WIDTH = 80, 26

# Each table's columns, with their widths.
type _Layout = Mapping[str, int]
_GAPS = {"en": 8, "ko": 7, "gap": 7, "interval": 16, "chance": 7, "coverage": 9}
_SCORES = {"score": 8, "interval": 15, "chance": 7, "constant": 9, "items": 6, "coverage": 9}
_ERRORS = {"cer_en": 11, "cer_ko": 11, "wer_en": 11, "wer_ko": 11, "coverage": 10}
_BOARD = {"en": 8, "ko": 7, "gap": 7, "interval": 16, "rank": 16}
_SUSPECTS = {"gap": 8, "without": 12, "interval": 16, "suspects": 18}
_SPLITS = {"gap": 22, "interval": 16}
_DROPS = {"before": 8, "after": 7, "drop": 7, "interval": 16, "items": 7}
_RATES = {"items": 8, "unparsed": 11, "cut_off": 9, "failed": 8, "wrong_language": 18}


def print_report(report: Report) -> None:
    """The main tables and the caveats. The rest is in the files."""
    words = words_in(report.language)
    lines = list(_gap_lines(report, words))
    if len(report.runs) > 1:
        lines += [*_comparison_lines(report, words), *_suspect_lines(report, words)]
    else:
        lines += [*_split_lines(report, words), *_drop_lines(report, words), *_rate_lines(report, words)]
        lines += _headlines(report, words)
    if report.caveats:
        lines += _heading(words("section.caveats"))
    for caveat in report.caveats:
        lines += _wrapped(f"- {report.attributed(caveat)}", "yellow" if caveat.kind in URGENT else "")
    lines += [Text(), Text(printable(words("phrase.written", path=report.folder / PAGE_FILE)))]
    Console(highlight=False, emoji=False).print(Text("\n").join(lines), soft_wrap=True)


def _heading(title: str) -> list[Text]:
    return [Text(), *_wrapped(title, "bold underline")]


def _wrapped(text: str, style: str = "", indent: str = "") -> list[Text]:
    # textwrap counts letters and Hangul takes two columns, so each wide letter gets a filler while it wraps.
    padded = "".join(letter + "\0" * (cell_len(letter) - 1) for letter in printable(text))
    lines = textwrap.wrap(
        padded, _WIDTH, initial_indent=indent, subsequent_indent=indent + "  ", break_on_hyphens=False
    )
    return [Text(line.replace("\0", ""), style) for line in lines]


def _header(layout: _Layout, words: Words) -> list[Text]:
    return _row("", [words(f"short.{key}") for key in layout], layout, "dim")


def _row(name: str, cells: Iterable[str], layout: _Layout, style: str = "") -> list[Text]:
    *above, last = chop_cells(printable(name.replace("\n", " ").replace("\t", " ")), _NAME_WIDTH) or [""]
    widths = zip(cells, layout.values(), strict=True)
    figures = "".join(" " * max(width - cell_len(cell), 1) + cell for cell, width in widths)
    # Bold only heads a group of rows here, but on an accented gap it would read as resolved.
    last_line = Text.assemble(
        (last + " " * (_NAME_WIDTH - cell_len(last)), style), (figures, "" if VOICE_MARK in figures else style)
    )
    return [*(Text(line, style) for line in above), last_line]


def _gap_lines(report: Report, words: Words) -> Iterator[Text]:
    """Tasks and details only for a single run's items as they are."""
    detailed = ("audio", "text", *report.runs[0].inputs[:1]) if len(report.runs) == 1 else ()
    rows = [row for row in families_with_tasks(report) if row.input in detailed or not row.task]
    for (run, label), group in groupby(rows, lambda row: (row.run, row.input)):
        yield from _heading(f"{run} · {label}")
        yield from _input_lines(list(group), words, detailed=label in detailed)
    if any(row.gap is not None or row.partial or not row.in_family for row in rows):
        yield Text()
    if any(row.gap is not None for row in rows):
        yield from _wrapped(words("phrase.legend"), "dim")
    if any(row.accented for row in rows):
        yield from _wrapped(f"{VOICE_MARK} {words('phrase.accented')}")
    if any(row.partial for row in rows):
        yield from _wrapped(f"{PARTIAL_MARK} {words('phrase.partial')}", "dim")
    if not all(row.in_family for row in rows):
        yield from _wrapped(f"{APART_MARK} {words('phrase.apart')}", "dim")


def _input_lines(rows: Sequence[Gap], words: Words, *, detailed: bool) -> Iterator[Text]:
    scored = [row for row in rows if row.metric == "score"]
    compared = {row.family for row in scored if row.basis}
    for layout, members in (
        (_GAPS, [row for row in scored if row.family in compared]),
        (_SCORES, [row for row in scored if row.family not in compared]),
        (_ERRORS, [row for row in rows if row.metric == "cer"]),
    ):
        if members:
            yield from _header(layout, words)
        for row in members:
            cells, name = _cells(row, one_language=layout is _SCORES), "  " * bool(row.task) + row_name(row, words)
            yield from _row(name, (cells[key] for key in layout), layout, "" if row.task else "bold")
            if row.text_gap is not None:
                yield from _as_text(difference_cell(row.text_gap, row.text_low, row.text_high), words)
            if not row.task and (detailed or row.basis == "different-tests"):
                yield from (line for detail in _details(row, words) for line in _wrapped(detail, "dim", "    "))


def _as_text(gap: Cell, words: Words) -> list[Text]:
    """The text gap, in the columns of the accented gap above it."""
    layout = {"gap": _GAPS["en"] + _GAPS["ko"] + _GAPS["gap"], "interval": _GAPS["interval"]}
    return _row(f"    {words('column.text_gap')}", gap[:2], layout)


def _cells(row: Gap, *, one_language: bool) -> dict[str, str]:
    korean = row.ko is not None
    own = interval(row.ko_low, row.ko_high) if korean else interval(row.en_low, row.en_high)
    return {
        "en": number(row.en),
        "ko": number(row.ko),
        "gap": signed(row.gap) + VOICE_MARK * row.accented,
        "score": number(row.ko if korean else row.en),
        "interval": (own if one_language else interval(row.low, row.high)) or NOTHING,
        "chance": _chance(row),
        "constant": number(row.constant_ko if korean else row.constant_en),
        "items": count(row.n_ko or row.n_en),
        "coverage": both(coverage(row.coverage_en), coverage(row.coverage_ko)).replace("% / ", "/"),
        "cer_en": number(row.en),
        "cer_ko": number(row.ko),
        "wer_en": number(row.wer_en),
        "wer_ko": number(row.wer_ko),
    }


def _chance(row: Gap) -> str:
    if row.chance_en is None or row.chance_ko is None or number(row.chance_en) == number(row.chance_ko):
        return once(number(row.chance_en), number(row.chance_ko))
    return f"{row.chance_en:.0f}/{row.chance_ko:.0f}"


def _details(row: Gap, words: Words) -> Iterator[str]:
    if row.cut_off_en or row.cut_off_ko:
        yield words("phrase.cut_off", en=row.cut_off_en, ko=row.cut_off_ko)
    if not row.basis:
        yield words("phrase.only", language=words.name("language", "en" if row.coverage_ko is None else "ko"))
        return
    facts = [words(f"phrase.{row.basis}", en=row.n_en, ko=row.n_ko)]
    if (constant := once(number(row.constant_en), number(row.constant_ko))) != NOTHING:
        facts.append(words("phrase.constant", score=constant))
    yield "; ".join(facts)
    if row.gap is not None and (row.complete_n_en, row.complete_n_ko) != (row.n_en, row.n_ko):
        gap = " ".join(
            difference_cell(row.complete_gap, row.complete_low, row.complete_high, row.accented)[:2]
        ).rstrip()
        yield words("phrase.complete", gap=gap, en=row.complete_n_en, ko=row.complete_n_ko)
    if row.items_needed:
        yield words("phrase.needed", items=row.items_needed)


def _split_lines(report: Report, words: Words) -> Iterator[Text]:
    if report.splits:
        yield from _heading(words("title.splits")) + _header(_SPLITS, words)
    for split in report.splits:
        yield from _row(words.name("family", split.family), gap_cell(split.total, split.accented)[:2], _SPLITS, "bold")
        yield from _row(f"  {words('column.text')}", gap_cell(split.text)[:2], _SPLITS)
        yield from _row(f"  {words('column.speech')}", gap_cell(split.speech, split.accented)[:2], _SPLITS)


def _drop_lines(report: Report, words: Words) -> Iterator[Text]:
    """From text to speech only where there is no split to say it."""
    split = {row.family for row in report.splits}
    drops = [row for row in report.drops if row.input != "audio" or row.family not in split]
    for (before, after), rows in groupby(drops, lambda row: (row.reference, row.input)):
        yield from _heading(f"{before} → {after}") + _header(_DROPS, words)
        for row in rows:
            drop = gap_cell(row.drop, row.accented)[:2]
            cells = (number(row.before.value), number(row.after.value), *drop, count(row.drop.n))
            yield from _row(f"{words.name('family', row.family)}, {row.language}", cells, _DROPS)
    if any(row.accented for row in drops):
        yield from _wrapped(f"{VOICE_MARK} {words('phrase.accented_key')}")


def _suspect_lines(report: Report, words: Words) -> Iterator[Text]:
    for label, group in groupby(report.comparison.suspect_gaps, lambda row: row.input):
        yield from _heading(f"{words('title.suspect_gaps')} · {label}") + _header(_SUSPECTS, words)
        for run, rows in groupby(group, lambda row: row.run):
            yield from _wrapped(run, "bold")
            for row in rows:
                without, counts = without_cell(row), f"{row.wrong_in_en:,} / {row.wrong_in_ko:,}"
                cells = (gap_cell(row.gap, row.accented).text, without.text, without.detail or NOTHING, counts)
                yield from _row(f"  {words.name('family', row.family)}", cells, _SUSPECTS)
    if report.comparison.suspect_gaps:
        yield from [Text(), *_wrapped(words("note.suspect_gaps"), "dim")]


def _rate_lines(report: Report, words: Words) -> Iterator[Text]:
    rates = [(row, (row.unparsed, row.cut_off, row.failed, row.wrong_language)) for row in report.rates]
    if any(any(shares) for _, shares in rates):
        yield from _heading(words("title.rates")) + _header(_RATES, words)
        for row, shares in rates:
            name = f"{row.input}, {words.name('language', row.language)}"
            yield from _row(name, (count(row.items), *map(number, shares)), _RATES)


def _comparison_lines(report: Report, words: Words) -> Iterator[Text]:
    overall = (row for row in report.comparison.leaderboard if row.scope == "all")
    for label, standings in groupby(overall, lambda row: row.input):
        yield from _heading(f"{words('title.leaderboard')} · {label}") + _header(_BOARD, words)
        for row in standings:
            gap, ranks = gap_cell(row.gap, row.accented), both(count(row.rank_en), count(row.rank_ko))
            cells = (score_cell(row.en).text, score_cell(row.ko).text, gap.text, gap.detail or NOTHING, ranks)
            yield from _row(row.run, cells, _BOARD)
            if in_text := text_gap_beside(row, report.comparison.leaderboard):
                yield from _as_text(gap_cell(in_text), words)
        for change in (change for change in report.comparison.ranking_changes if change.input == label):
            between = words(f"phrase.between_{change.between}", language=words.name("language", change.language))
            swaps = {"swaps": len(change.swaps), "significant": len(change.significant_swaps)}
            yield from _wrapped(
                words(f"phrase.ranking_{'changes' if change.changed else 'holds'}", between=between, **swaps)
            )


def _headlines(report: Report, words: Words) -> list[Text]:
    """A line for each finding that has no table here."""
    lines = [
        words("phrase.official", benchmark=row.benchmark, input=row.input, score=number(row.score, 2))
        for row in report.official
        if row.task is None and row.score is not None
    ]
    for tagged in report.korean_specific:
        family, gap = words.name("family", tagged.family), " ".join(gap_cell(tagged.gap)[:2])
        lines.append(words("phrase.specific", family=family, input=tagged.input, gap=gap))
    for turn in report.rotations:
        names = {"family": words.name("family", turn.family), "language": words.name("language", turn.language)}
        figures = {"score": number(turn.every_order.value), "bias": number(turn.bias)}
        lines.append(words("phrase.rotation", input=turn.input, **names, **figures))
    lines += _reply_headlines(report, words)
    lines += [
        words("phrase.kappa", scorer=found.scorer, kappa=number(found.kappa, 2), items=found.items)
        for found in report.judge_agreement
    ]
    return [Text(), *(part for line in lines for part in _wrapped(line))] if lines else []


def _reply_headlines(report: Report, words: Words) -> Iterator[str]:
    for found in report.error_kinds:
        kinds = _largest_first({f"error_{kind}": share for kind, share in found.kinds.items()}, words)
        yield words("phrase.errors", input=found.input, language=words.name("language", found.language), kinds=kinds)
    for polite in report.politeness:
        levels = _largest_first({str(level): share for level, share in polite.levels.items()}, words)
        yield words("phrase.politeness", input=polite.input, levels=levels, falls=number(polite.falls))
    for label, band in {band.input: band for band in report.difficulty if band.correlation is not None}.items():
        yield words("phrase.difficulty", input=label, r=number(band.correlation, 2))


def _largest_first(shares: Mapping[str, float], words: Words) -> str:
    present = sorted((name for name in shares if shares[name]), key=lambda name: -shares[name])
    return ", ".join(f"{words(f'column.{name}')} {shares[name]:.0f}%" for name in present)
