"""A table for people, before it is set as HTML, Markdown, LaTeX or terminal text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kspeech.evals.report.words import NOTHING, Words, interval, number, signed
from kspeech.evals.statistics.intervals import Estimate

VOICE_MARK = "‡"
_SAID_ONCE = ("run", "input")
_NESTING = ("name", "benchmark")


class Cell(NamedTuple):
    text: str
    detail: str = ""
    """An interval or the like, set smaller."""
    strong: bool = False
    accented: bool = False
    """An accented voice has a share in the figure, which the table's note then says."""


@dataclass(frozen=True)
class Column[R]:
    key: str
    """Its heading, in the wording's `column` section."""
    cell: Callable[[R], str | Cell]
    numeric: bool = True
    heading: str | None = None
    """In place of the wording's."""


@dataclass(frozen=True)
class Table:
    key: str
    input: str | None
    """Of every row, where they share one."""
    title: str
    note: str
    headings: list[str]
    numeric: list[bool]
    rows: list[list[Cell]]
    minor: list[bool]
    """Rows that detail the one above them, as tasks do their family."""
    name_column: int | None

    @property
    def name(self) -> str:
        """Unique within a report."""
        return f"{self.key}-{self.input}" if self.input else self.key

    def has_details(self, column: int) -> bool:
        return any(row[column].detail for row in self.rows)

    def indented(self, row: int) -> list[tuple[Cell, bool]]:
        """The cells of a row, each with whether it is the name of a minor row."""
        return [(cell, self.minor[row] and place == self.name_column) for place, cell in enumerate(self.rows[row])]


def build_table[R](
    key: str,
    words: Words,
    records: Sequence[R],
    columns: Sequence[Column[R]],
    minor: Callable[[R], bool] = lambda _: False,
) -> Table:
    """Columns with nothing in them are left out. A run or input that every row shares moves to the title."""
    label, kept = None, []
    for column in columns:
        cells = [cell if isinstance(cell := column.cell(record), Cell) else Cell(cell) for record in records]
        texts = {cell.text for cell in cells}
        if column.key in _SAID_ONCE and len(texts) == 1:
            label = cells[0].text if column.key == "input" else label
        elif texts - {NOTHING, ""}:
            kept.append((column, cells))
    accented = any(cell.accented for _, cells in kept for cell in cells)
    return Table(
        key,
        label,
        words(f"title.{key}") + (f" ({label})" if label else ""),
        words(f"note.{key}") + f" {VOICE_MARK} {words('phrase.accented')}" * accented,
        [column.heading or words(f"column.{column.key}") for column, _ in kept],
        [column.numeric for column, _ in kept],
        [list(row) for row in zip(*(cells for _, cells in kept), strict=True)],
        [minor(record) for record in records],
        next((place for place, (column, _) in enumerate(kept) if column.key in _NESTING), None),
    )


def table_per_input(
    key: str,
    words: Words,
    records: Sequence[Any],
    columns: Sequence[Column[Any]],
    minor: Callable[[Any], bool] = lambda _: False,
) -> list[Table]:
    labels = dict.fromkeys(record.input for record in records)
    return [build_table(key, words, [r for r in records if r.input == label], columns, minor) for label in labels]


def score_cell(score: Estimate | None) -> Cell:
    return Cell(number(score.value), interval(score.low, score.high)) if score else Cell(NOTHING)


def gap_cell(gap: Estimate | None, accented: bool = False) -> Cell:
    return difference_cell(gap.value, gap.low, gap.high, accented) if gap else Cell(NOTHING)


def difference_cell(value: float | None, low: float | None, high: float | None, accented: bool = False) -> Cell:
    """Strong when the interval leaves 0 out, unless an accented voice has a share in the difference."""
    if low is None or high is None:
        return Cell(NOTHING)
    resolved = (low > 0 or high < 0) and not accented
    return Cell(signed(value) + VOICE_MARK * accented, interval(low, high), resolved, accented)


def count(value: int | None) -> str:
    return f"{value:,}" if value else NOTHING
