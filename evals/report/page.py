"""`report.html`: one page with both languages, its styles, script, figures and replies inside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from kspeech.evals.analysis.caveats import URGENT
from kspeech.evals.analysis.findings import Report
from kspeech.evals.report.figures import Figure
from kspeech.evals.report.table import Table
from kspeech.evals.report.tables import tables_of
from kspeech.evals.report.words import Words, words_in
from kspeech.records import LANGUAGES, Language

_ASSETS = Path(__file__).parent / "assets"
_LONG_TABLE = 30
_DATA_PLACE = "<!-- data -->"

# What each section shows, by a table's key or a figure's kind.
_SECTIONS = {
    "comparison": ("heat-map", "leaderboard", "ranking_changes", "tests"),
    "gaps": ("dumbbell", "gaps", "scores", "transcription"),
    "caveats": (),
    "suspects": ("suspect_gaps", "suspects"),
    "inputs": ("split", "splits", "speech_drop", "silence", "robustness"),
    "items": ("korean_specific", "breakdowns", "points", "difficulty"),
    "rotations": ("rotations",),
    "replies": ("rates", "error_kinds", "politeness", "costs"),
    "scales": ("official", "judge_agreement"),
}


@dataclass(frozen=True)
class _Pane:
    """What a section shows in one language, of one run or of all of them."""

    words: Words
    run: int | None
    heading: str
    blocks: Sequence[Figure | Table | list[str]]


def page_of(report: Report, figures: Mapping[Language, Sequence[Figure]], data: Sequence[bytes]) -> bytes:
    sections: dict[str, list[_Pane]] = {name: [] for name in _SECTIONS}
    for language in LANGUAGES:
        words = words_in(language)
        _add_panes(sections, Report(report.folder, language, comparison=report.comparison), None, figures, words)
        for number, run in enumerate(report.runs):
            _add_panes(sections, report.of_run(run.run), number, figures, words)
    html = page_template().render(
        report=report,
        sections={name: panes for name, panes in sections.items() if panes},
        wordings=[words_in(language) for language in sorted(LANGUAGES)],
        styles=(_ASSETS / "page.css").read_text("utf-8"),
        script=(_ASSETS / "page.js").read_text("utf-8"),
        data_place=_DATA_PLACE,
        urgent=URGENT,
        folded=_is_folded,
    )
    # Tens of megabytes of replies stay out of the template engine.
    before, _, after = html.rpartition(_DATA_PLACE)
    return b"".join((before.encode(), *data, after.encode()))


@cache
def page_template() -> Template:
    environment = Environment(loader=FileSystemLoader(_ASSETS), autoescape=True, undefined=StrictUndefined)
    return environment.get_template("page.html")


def _is_folded(table: Table) -> bool:
    """Long tables that few readers want open at first."""
    long = table.key == "tests" or (table.key in ("breakdowns", "suspects") and len(table.rows) > _LONG_TABLE)
    return long or (table.key != "robustness" and table.input not in (None, "audio", "text"))


def _add_panes(
    sections: dict[str, list[_Pane]],
    part: Report,
    run: int | None,
    figures: Mapping[Language, Sequence[Figure]],
    words: Words,
) -> None:
    tables, name = tables_of(part, words), None if run is None else part.runs[0].run
    own = [figure for figure in figures[words.language] if figure.run == name]
    for section, keys in _SECTIONS.items():
        blocks: list[Figure | Table | list[str]] = []
        for key in keys:
            blocks += [figure for figure in own if figure.kind == key]
            blocks += [table for table in tables if table.key == key]
        if section == "caveats" and part.caveats:
            blocks.append([words.caveat(caveat) for caveat in part.caveats])
        if blocks:
            heading = "scores" if section == "gaps" and not any(gap.basis for gap in part.gaps) else section
            sections[section].append(_Pane(words, run, words(f"section.{heading}"), blocks))
