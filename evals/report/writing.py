"""Writing a report's files."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import fields, replace
from pathlib import Path

import orjson

from kspeech.errors import BadInput
from kspeech.evals.analysis.comparison import Comparison
from kspeech.evals.analysis.findings import Report, analyse
from kspeech.evals.analysis.outcomes import Rejected, line_up
from kspeech.evals.report.browser import browser_data, browser_scripts
from kspeech.evals.report.figures import figures_of
from kspeech.evals.report.markup import latex_table, markdown_report
from kspeech.evals.report.page import page_of
from kspeech.evals.report.sheets import sheets_of
from kspeech.evals.report.tables import tables_of
from kspeech.evals.report.words import words_in
from kspeech.evals.run import Run
from kspeech.files import is_file, is_folder, replacing, status_of
from kspeech.records import LANGUAGES, Language

JSON_FILE, PAGE_FILE, MARKDOWN_FILE = "report.json", "report.html", "report.md"
_OWN_FILE = re.compile(rb'"((?:tables|figures)/[\w.+-]+\.(?:csv|tex|svg))"')
_FIGURE_NAMES = "(?:dumbbell|difficulty|heat-map)-.+|split(?:-.+)?"
_JSON_START = re.compile(rb'\{\s*"language": "\w+",\s*"format_version": \d+,\s*"kspeech_version": ')
_MADE_BY = re.compile(r"Made by kspeech \d|kspeech \d\S* 버전으로 작성".encode())
"""How the page and the Markdown end. Reports of earlier releases have to be known by it too."""


def write_report(
    runs: Iterable[Run], out: Path, *, language: Language = "en", rejected: Rejected | None = None
) -> Report:
    """Analyse the runs and write every form of the report. The page opens in `language` and holds both."""
    lined, words = line_up(runs, rejected), words_in(language)
    report = analyse(lined, out, language)
    report.caveats = [replace(caveat, text=words.caveat(caveat)) for caveat in report.caveats]
    tables = tables_of(report, words)
    figures = {one: figures_of(report, words_in(one)) for one in LANGUAGES}
    files = {
        MARKDOWN_FILE: markdown_report(report, tables, figures[language], words).encode(),
        **{f"tables/{table.name}.tex": latex_table(table).encode() for table in tables},
        **{f"tables/{name}.csv": sheet for name, sheet in sheets_of(orjson.loads(_json(report))).items()},
        **{figure.path: figure.svg.encode() for figure in figures[language]},
    }
    report.files = [JSON_FILE, PAGE_FILE, *files]
    files |= {PAGE_FILE: page_of(report, figures, browser_scripts(browser_data(lined, out))), JSON_FILE: _json(report)}
    _replace_report(out, files)
    return report


def require_report_folder(out: Path) -> None:
    """Refuse, before any work, a folder in which a report could replace a file that kspeech did not write."""
    lists = "|".join(one.name for one in (*fields(Report), *fields(Comparison)))
    tables = "|".join(words_in("en").sections["title"])
    possible = rf"tables/(?:{lists})\.csv|tables/(?:{tables})(?:-.+)?\.tex|figures/(?:{_FIGURE_NAMES})\.svg"
    there = (f"{folder}/{path.name}" for folder in ("tables", "figures") for path in (out / folder).glob("*"))
    _require_own(out, [JSON_FILE, PAGE_FILE, MARKDOWN_FILE, *(name for name in there if re.fullmatch(possible, name))])


def _require_own(out: Path, names: Collection[str]) -> None:
    if status_of(out) and not is_folder(out):
        raise BadInput("this is a file, and a report needs a folder. Change --out.", out)
    signed = {name for name in (PAGE_FILE, MARKDOWN_FILE) if _MADE_BY.search(_read(out / name))}
    listed = _written_before(out)
    if signed and not status_of(out / JSON_FILE):
        # The list of its files was deleted, but the report is still kspeech's.
        listed = {name for name in names if "/" in name}
    own = signed | listed | ({JSON_FILE} if _JSON_START.match(_read(out / JSON_FILE)) else set())
    others = [name for name in ("tables", "figures") if is_file(out / name)]
    others += sorted(name for name in names if name not in own and status_of(out / name))
    if others:
        problem = f"the report would replace {', '.join(others):.200}, which kspeech did not write."
        raise BadInput(f"{problem} Change --out, or move {'them' if others[1:] else 'it'}.", out)


def _read(path: Path) -> bytes:
    return path.read_bytes() if is_file(path) else b""


def _replace_report(out: Path, files: Mapping[str, bytes]) -> None:
    """No file takes its place until all are written, so that a full disk cannot mix two reports."""
    _require_own(out, files)
    outdated = _written_before(out) - files.keys()
    with ExitStack() as written:
        for name, data in files.items():
            written.enter_context(replacing(out / name)).write_bytes(data)
    for name in outdated:
        (out / name).unlink(missing_ok=True)


def _json(report: Report) -> bytes:
    document = {key: value for key, value in vars(report).items() if key != "folder"}
    return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _written_before(out: Path) -> set[str]:
    """The tables and figures that the folder's last report lists, which would otherwise pass for this one's."""
    if not _JSON_START.match(earlier := _read(out / JSON_FILE)):
        return set()
    return {name.decode() for name in _OWN_FILE.findall(earlier.partition(b'\n  "files": [')[2])}
