"""Writing a report's files."""

import re
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import orjson

from kspeech.collector import collector_paused
from kspeech.evals.analysis.findings import Report, analyse
from kspeech.evals.analysis.outcomes import line_up
from kspeech.evals.report.browser import browser_data, browser_scripts
from kspeech.evals.report.figures import figures_of
from kspeech.evals.report.markup import latex_table, markdown_report
from kspeech.evals.report.page import page_of
from kspeech.evals.report.sheets import sheets_of
from kspeech.evals.report.tables import tables_of
from kspeech.evals.report.words import words_in
from kspeech.evals.run import Run
from kspeech.files import replacing
from kspeech.records import LANGUAGES, Language

JSON_FILE, PAGE_FILE, MARKDOWN_FILE = "report.json", "report.html", "report.md"
_OWN_FILE = re.compile(rb'"((?:tables|figures)/[\w.+-]+\.(?:csv|tex|svg))"')


@collector_paused()
def write_report(runs: Iterable[Run], out: Path, *, language: Language = "en") -> Report:
    """Analyse the runs and write every form of the report. The page opens in `language` and holds both."""
    lined, words = line_up(runs), words_in(language)
    with ThreadPoolExecutor(1) as pool:
        # Deflating releases the GIL, so it runs beside the analysis.
        scripts = pool.submit(browser_scripts, browser_data(lined, out))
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
    files |= {PAGE_FILE: page_of(report, figures, scripts.result()), JSON_FILE: _json(report)}
    _replace_report(out, files)
    return report


def _replace_report(out: Path, files: Mapping[str, bytes]) -> None:
    """No file takes its place until all are written, so that a full disk cannot mix two reports."""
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
    earlier = (out / JSON_FILE).read_bytes() if (out / JSON_FILE).is_file() else b""
    return {name.decode() for name in _OWN_FILE.findall(earlier.partition(b'\n  "files": [')[2])}
