from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kspeech.cli import options


def command(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Folders that `eval` or `score` wrote.")],
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where to write. By default the run's folder, or reports/comparison for several."),
    ] = None,
    language: options.ReportLanguage = "en",
) -> None:
    """Compare runs, or report one again.

    Writes report.html, report.json, report.md, tables in LaTeX and CSV, and SVG figures. No model is asked.
    """
    from kspeech.api.report import report
    from kspeech.evals.report import print_report

    print_report(report(runs, out, language=language))
