from pathlib import Path
from typing import Annotated

from typer import Option

from kspeech.cli import options
from kspeech.cli.outcome import exit_on_failures


def command(
    out: Annotated[Path, Option(metavar="DIR", help="Where the benches and the run go.")] = Path("demo"),
    profile: options.Profile = None,
    language: options.ReportLanguage = "en",
) -> None:
    """Run the whole path on the bundled samples, with real local models.

    It needs no key, GPU or data set. The first run downloads about 7 GB of models.
    """
    from kspeech.api.demo import demo
    from kspeech.evals.report import print_report

    evaluation = demo(out, profile=profile, language=language)
    print_report(evaluation.report)
    exit_on_failures(evaluation.failures)
