from pathlib import Path
from typing import Annotated

from typer import Option

from kspeech.cli import options
from kspeech.cli.outcome import chosen_judge, exit_on_failures


def command(
    model: Annotated[
        str, Option(metavar="NAME", help="A name from `kspeech doctor`, a YAML file, FILE.py:Class, or a served name.")
    ] = "cascade",
    bench: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|PATH",
            help="Bench, export or YAML file. Repeatable.  [default: all under ./benches, else the published]",
        ),
    ] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible server.")] = None,
    concurrency: options.Concurrency = 16,
    inputs: Annotated[
        list[str] | None,
        Option("--input", metavar="KIND", help="audio, text, silence, audio+noise10 or audio+speed1.25. Repeatable."),
    ] = None,
    rotate: Annotated[bool, Option("--rotate", help="Also ask under every rotation of the options.")] = False,
    limit: Annotated[int | None, Option(metavar="N", min=1, help="A seeded sample per task, twins together.")] = None,
    seed: options.Seed = 0,
    out: Annotated[Path | None, Option(metavar="DIR", help="The run folder.  [default: runs/MODEL]")] = None,
    judge: options.JudgeName = None,
    judge_base_url: options.JudgeBaseUrl = None,
    label_errors: options.LabelErrors = False,
    verdicts: options.Verdicts = None,
    weights: Annotated[str | None, Option(metavar="ID|DIR", help="Other weights for the same kind of model.")] = None,
    max_seconds: Annotated[float | None, Option(metavar="S", help="The longest clip that the model hears.")] = None,
    truncate: Annotated[bool, Option("--truncate", help="Send the start of a longer clip; do not skip it.")] = False,
    max_tokens: Annotated[
        int | None, Option(metavar="N", min=1, help="A fixed reply budget in English; Korean gets three times as much.")
    ] = None,
    batch_size: Annotated[int | None, Option(metavar="N", min=1, help="Clips per batch of a local model.")] = None,
    timeout: options.Timeout = 300,
    trust_remote_code: Annotated[
        bool, Option("--trust-remote-code", help="Allow code from the model's hub repository to run.")
    ] = False,
    profile: options.Profile = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    published: options.Published = None,
    language: options.ReportLanguage = "en",
    fresh: options.Fresh = False,
) -> None:
    """Ask a model, score its replies and report the gap.

    Repeating the command asks only what is missing. A server's key is read from KSPEECH_API_KEY.
    """
    from kspeech.api.choices import Model
    from kspeech.api.evaluate import evaluate

    evaluation = evaluate(
        Model(model, weights, max_seconds, truncate, max_tokens, batch_size, timeout, trust_remote_code),
        bench or (),
        out=out,
        inputs=inputs or (),
        rotate=rotate,
        limit=limit,
        seed=seed,
        base_url=base_url,
        concurrency=concurrency,
        profile=profile,
        workers=workers,
        ray=ray,
        judge=chosen_judge(judge, judge_base_url, label_errors, verdicts, timeout),
        published=published,
        language=language,
        fresh=fresh,
    )
    from kspeech.evals.report import print_report

    print_report(evaluation.report)
    exit_on_failures(evaluation.failures)
