"""Writing a report's files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import orjson

from kspeech.evals.analysis.findings import Report, analyse
from kspeech.evals.analysis.outcomes import line_up
from kspeech.evals.report.words import words_in
from kspeech.evals.run import Run
from kspeech.files import write_bytes
from kspeech.records import Language


def write_report(runs: Sequence[Run], out: Path, *, language: Language = "en") -> Report:
    report = analyse(line_up(runs), out, language)
    report.caveats = [replace(caveat, text=words_in(language).caveat(caveat)) for caveat in report.caveats]
    document = {key: value for key, value in vars(report).items() if key != "folder"}
    write_bytes(out / "report.json", orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    return report
