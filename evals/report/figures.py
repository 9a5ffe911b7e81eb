"""The report's figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kspeech.evals.analysis.comparison import LeaderboardRow
from kspeech.evals.analysis.findings import Report
from kspeech.evals.analysis.gaps import Gap
from kspeech.evals.analysis.groups import Difficulty
from kspeech.evals.analysis.inputs import Split
from kspeech.evals.report import drawing as draw
from kspeech.evals.report.drawing import Drawing, Scale, Shape, scale_around_zero, text_width, tint
from kspeech.evals.report.table import VOICE_MARK, Cell, difference_cell, gap_cell
from kspeech.evals.report.tables import families_with_tasks, row_name, standing_cell
from kspeech.evals.report.words import Words, interval, number

_WIDTH, _TOP, _AXIS_HEIGHT = 960, 68, 52
_ENGLISH: tuple[Shape, str] = ("circle", draw.BLUE)
_KOREAN: tuple[Shape, str] = ("diamond", draw.VERMILION)
_FEW_FAMILIES = 3
"""With fewer, the dumbbell plot has room for their tasks."""


@dataclass(frozen=True)
class Figure:
    kind: str
    run: str | None
    """None when it compares runs."""
    title: str
    path: str
    svg: str


def figures_of(report: Report, words: Words) -> list[Figure]:
    figures = list(_heat_maps(report, words))
    for place, run in enumerate(report.runs, 1):
        # The number keeps apart two names that differ only in what a file name cannot hold.
        suffix = f"-{place}-{re.sub(r'[^0-9A-Za-z.]+', '-', run.run).strip('-')[:60]}" * (len(report.runs) > 1)
        for kind, label, title, svg in _of_one_run(report.of_run(run.run), run.run, words):
            figures.append(Figure(kind, run.run, title, f"figures/{kind}{label}{suffix.rstrip('-')}.svg", svg))
    return figures


def _of_one_run(report: Report, run: str, words: Words) -> Iterator[tuple[str, str, str, str]]:
    rows = [row for row in families_with_tasks(report) if row.metric == "score" and row.n_en + row.n_ko]
    labels = [label for label in ("audio", "text") if any(row.input == label for row in rows)]
    for label in labels or dict.fromkeys(row.input for row in rows):
        own = [row for row in rows if row.input == label]
        families = [row for row in own if not row.task]
        with_tasks = len(families) < _FEW_FAMILIES and len(own) > 2 * len(families)
        kind = "dumbbell" if any(row.n_en for row in own) and any(row.n_ko for row in own) else "scores"
        title = f"{words(f'title.{kind}')}: {run} ({label})"
        yield "dumbbell", f"-{label}", title, _dumbbell(own if with_tasks else families, title, words)
        if bands := [band for band in report.difficulty if band.input == label]:
            title = f"{words('title.difficulty')}: {run} ({label})"
            yield "difficulty", f"-{label}", title, _difficulty(bands, title, words)
    if report.splits:
        title = f"{words('title.splits')}: {run}"
        yield "split", "", title, _split(report.splits, title, words)


def _rows(title: str, names: Sequence[str], height: float, bold: Sequence[bool]) -> tuple[Drawing, float, float]:
    """A drawing with a banded row for each name; where the names end, and where the rows do."""
    left, bottom = max(max(map(text_width, names)) + 44, 130), _TOP + height * len(names)
    drawing = Drawing(title, left + _WIDTH - 200, bottom + _AXIS_HEIGHT)
    for place, name in enumerate(names):
        if place % 2 == 0:
            drawing.box(8, _TOP + place * height, left + _WIDTH - 216, height, draw.BAND)
        drawing.text(16 + 12 * (any(bold) and not bold[place]), _TOP + (place + 0.5) * height, name, bold=bold[place])
    return drawing, left, bottom


def _value(drawing: Drawing, x: float, y: float, cell: Cell, size: float = 13) -> None:
    drawing.text(x, y, cell.text, "end", size=size, bold=cell.strong)
    drawing.text(x + 6, y, cell.detail, size=11, colour=draw.MUTED)


def _gap_notes(rows: Sequence[Gap | Split], words: Words) -> list[str]:
    if any(row.accented for row in rows):
        return [words("phrase.hollow_accented", mark=VOICE_MARK)]
    return [words("phrase.hollow")]


def _dumbbell(rows: Sequence[Gap], title: str, words: Words) -> str:
    height, with_tasks = 38, any(row.task for row in rows)
    drawing, left, bottom = _rows(
        title, [row_name(r, words) for r in rows], height, [with_tasks and not r.task for r in rows]
    )
    ends = [end for row in rows for end in (row.low, row.high) if end is not None]
    scores = Scale(0, 100, left, left + (370 if ends else 590), 20)
    gaps = scale_around_zero(ends, left + 425, left + 600, 5)
    drawing.axis(scores, _TOP, bottom, words("phrase.score_axis"))
    if ends:
        drawing.axis(gaps, _TOP, bottom, words("phrase.gap_axis"))
    keys: list[tuple[Shape, str, str]] = [(*_ENGLISH, words("column.en"))] * any(row.n_en for row in rows)
    keys += [(*_KOREAN, words("column.ko"))] * any(row.n_ko for row in rows)
    keys += [("tick", draw.MUTED, words("column.chance"))] * any(row.chance_ko or row.chance_en for row in rows)
    notes = _gap_notes(rows, words) * bool(ends) + [words("phrase.partial_key")] * any(row.partial for row in rows)
    drawing.legend(48, keys, notes)
    for place, row in enumerate(rows):
        y = _TOP + (place + 0.5) * height
        _scores(drawing, scores, y, row)
        if row.gap is not None and row.low is not None and row.high is not None:
            drawing.whisker(gaps(row.low), gaps(row.high), y, draw.INK)
            drawing.marker(gaps(row.gap), y, "square", draw.INK, filled=row.resolved)
            _value(drawing, left + 656, y, difference_cell(row.gap, row.low, row.high, row.accented))
        elif row.n_en and row.n_ko:
            drawing.text(left + 620, y, words.name("basis", row.basis), size=11, colour=draw.MUTED)
        elif not ends:
            value, low, high = (row.ko, row.ko_low, row.ko_high) if row.n_ko else (row.en, row.en_low, row.en_high)
            _value(drawing, left + 656, y, Cell(number(value), interval(low, high)))
    return drawing.svg()


def _scores(drawing: Drawing, scale: Scale, y: float, row: Gap) -> None:
    if chance := row.chance_ko or row.chance_en:
        drawing.marker(scale(chance), y, "tick", draw.MUTED)
    if row.gap is not None and row.en is not None and row.ko is not None:
        drawing.line((scale(row.en), y), (scale(row.ko), y), tint(draw.MUTED, 0.5), 4)
    apart = 10 if row.n_en and row.n_ko else 0
    sides = ((_ENGLISH, -apart, row.en, row.en_low, row.en_high), (_KOREAN, apart, row.ko, row.ko_low, row.ko_high))
    for (shape, colour), offset, value, low, high in sides:
        if value is not None and low is not None and high is not None:
            drawing.whisker(scale(low), scale(high), y + offset, colour)
            drawing.line((scale(value), y), (scale(value), y + offset), colour, 1.3)
            drawing.marker(scale(value), y, shape, colour)


def _split(rows: Sequence[Split], title: str, words: Words) -> str:
    height, parts = 62, (("text", draw.GREEN), ("speech", draw.PURPLE), ("total", draw.INK))
    drawing, left, bottom = _rows(
        title, [words.name("family", row.family) for row in rows], height, [False] * len(rows)
    )
    found = [getattr(row, part) for row in rows for part, _ in parts]
    scale = scale_around_zero((end for one in found for end in (one.low, one.high)), left, left + 590, 10)
    drawing.axis(scale, _TOP, bottom, words("phrase.points_axis"))
    drawing.legend(48, [("square", colour, words(f"column.{part}")) for part, colour in parts], _gap_notes(rows, words))
    for place, row in enumerate(rows):
        for line, (part, colour) in enumerate(parts):
            share, y = getattr(row, part), _TOP + place * height + 14 + 17 * line
            if part != "total":
                drawing.box(scale(0), y - 6, scale(share.value) - scale(0), 12, tint(colour, 0.45))
            drawing.whisker(scale(share.low), scale(share.high), y, colour)
            cell = gap_cell(share, row.accented and part != "text")
            drawing.marker(scale(share.value), y, "square", colour, filled=cell.strong)
            _value(drawing, left + 656, y, cell, 12)
    return drawing.svg()


def _difficulty(bands: Sequence[Difficulty], title: str, words: Words) -> str:
    bottom = _TOP + 340
    drawing, across, up = (
        Drawing(title, 520, bottom + _AXIS_HEIGHT),
        Scale(0, 100, 56, 496, 20),
        Scale(0, 100, bottom, _TOP, 20),
    )
    for tick in up.ticks:
        drawing.line((across.left, up(tick)), (across.right, up(tick)), draw.RULE)
        drawing.text(across.left - 8, up(tick), number(tick, 0), "end", size=11, colour=draw.MUTED)
    drawing.axis(across, _TOP, bottom, f"{words('column.human')}, %")
    drawing.line((across(0), up(0)), (across(100), up(100)), draw.MUTED)
    drawing.text(across(22), up(12), words("phrase.as_people"), size=11, colour=draw.MUTED)
    fit = words("phrase.correlation", r=number(bands[0].correlation, 2), items=sum(band.model.n for band in bands))
    drawing.legend(48, [(*_KOREAN, f"{words('column.model_errors')}, % ({fit})")])
    for band in bands:
        x, errors = across(band.human), band.model
        drawing.line((x, up(errors.low)), (x, up(errors.high)), draw.VERMILION, 1.3)
        drawing.marker(x, up(errors.value), *_KOREAN)
        drawing.text(x - 10, up(errors.value), f"n={errors.n:,}", "end", size=11, colour=draw.MUTED)
    return drawing.svg()


def _heat_maps(report: Report, words: Words) -> Iterator[Figure]:
    for label in ("audio", "text"):
        standings = [row for row in report.comparison.leaderboard if row.input == label]
        if cells := {(row.run, row.family): row for row in standings if row.family}:
            kind = "heat_map" if any(row.gap for row in cells.values()) else "heat_map_scores"
            title = f"{words(f'title.{kind}')} ({label})"
            runs = [row.run for row in standings if row.scope == "all"]
            voice = f" {VOICE_MARK} {words('phrase.accented_key')}" * any(row.accented for row in cells.values())
            svg = _heat_map(runs, cells, title, words(f"phrase.{kind}") + voice, words)
            yield Figure("heat-map", None, title, f"figures/heat-map-{label}.svg", svg)


def _heat_map(
    runs: Sequence[str], cells: dict[tuple[str, str], LeaderboardRow], title: str, key: str, words: Words
) -> str:
    names = {family: words.name("family", family) for _, family in cells}
    headings = {
        family: name.replace("-", "-\n", text_width(name, 12) > 90).split("\n") for family, name in names.items()
    }
    width = max(96, *(text_width(line, 12) + 12 for lines in headings.values() for line in lines))
    left, top, height = max(map(text_width, runs)) + 32, _TOP + 36, 48
    right = max(left + width * len(names) + 16, text_width(key, 12) + 32)
    drawing = Drawing(title, right, top + height * len(runs) + 16)
    drawing.text(16, 48, key, size=12, colour=draw.MUTED)
    widest = max((abs(row.gap.value) for row in cells.values() if row.gap), default=None)
    for column, (family, lines) in enumerate(headings.items()):
        x = left + column * width
        for above, line in enumerate(reversed(lines)):
            drawing.text(x + width / 2, top - 12 - 14 * above, line, "middle", size=12)
        for place, run in enumerate(runs):
            y, cell = top + place * height, standing_cell(cells[run, family])
            drawing.box(x + 1, y + 1, width - 2, height - 2, _heat(cells[run, family], widest))
            drawing.text(x + width / 2, y + 17, cell.text, "middle", size=14, bold=cell.strong)
            drawing.text(x + width / 2, y + 34, cell.detail, "middle", size=11)
    for place, run in enumerate(runs):
        drawing.text(16, top + (place + 0.5) * height, run)
    return drawing.svg()


def _heat(row: LeaderboardRow, widest_gap: float | None) -> str:
    """Colours stop short of full strength, so that dark text stays readable."""
    if widest_gap is None and (score := row.ko or row.en):
        return tint(draw.BLUE, 0.6 * score.value / 100)
    if not row.gap:
        return draw.BAND
    strength = 0.04 + 0.6 * abs(row.gap.value) / max(widest_gap or 0, 10)
    return tint(draw.VERMILION if row.gap.value > 0 else draw.BLUE, strength)
