from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kspeech.cli import options
from kspeech.cli.outcome import chosen_judge, exit_on_failures


def command(
    bench: Annotated[list[str], Option(metavar="NAME|PATH", help="Benches, exports or benchmark files.")],
    replies: Annotated[Path, Option(metavar="FILE", help="JSON Lines, JSON, CSV or Excel, with `id` and `reply`.")],
    out: Annotated[Path, Option(metavar="DIR", help="The run folder to write.")],
    # Lets one --bench be followed by several folders, as a shell pattern gives them.
    more_benches: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    name: Annotated[str | None, Option("--name", metavar="NAME", help="The model's name in reports.")] = None,
    judge: options.JudgeName = None,
    judge_base_url: options.JudgeBaseUrl = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="The judge's server, with KSPEECH_API_KEY.")] = None,
    concurrency: options.Concurrency = 16,
    timeout: options.Timeout = 300,
    label_errors: options.LabelErrors = False,
    verdicts: options.Verdicts = None,
    profile: options.Profile = None,
    published: options.Published = None,
    language: options.ReportLanguage = "en",
    fresh: options.Fresh = False,
) -> None:
    """Score replies made elsewhere, or earlier, and report the gap.

    A missing reply counts as failed. An unknown or repeated id is an error.
    """
    from kspeech.api.score import score
    from kspeech.evals.report import print_report

    evaluation = score(
        [*bench, *(more_benches or ())],
        replies,
        out=out,
        name=name,
        judge=chosen_judge(judge, judge_base_url, label_errors, verdicts, timeout),
        base_url=base_url,
        concurrency=concurrency,
        profile=profile,
        published=published,
        language=language,
        fresh=fresh,
    )
    print_report(evaluation.report)
    exit_on_failures(evaluation.failures)
