from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from kspeech.cli import options
from kspeech.cli.outcome import exit_on_failures


def command(
    bench: Annotated[str, Option(metavar="NAME|FILE", help="A benchmark file, or one that `kspeech benches` lists.")],
    corpus: Annotated[list[str] | None, Option(metavar="DIR", help="A Korean speech corpus. Repeatable.")] = None,
    english_corpus: Annotated[list[str] | None, Option(metavar="DIR", help="An English one. Repeatable.")] = None,
    source: Annotated[str | None, Option(metavar="PATH", help="Source items: a file, a folder, or `hub`.")] = None,
    tasks: Annotated[str, Option(metavar="A,B", help="Only these tasks.", show_default=False)] = "",
    limit: Annotated[int | None, Option(metavar="N", min=1, help="At most this many per task and language.")] = None,
    seed: options.Seed = 0,
    review: Annotated[
        Literal["human", "none"], Option(help="With `none`, model-written items enter unseen, and are marked so.")
    ] = "human",
    reviewers: Annotated[int | None, Option(metavar="N", min=1, max=2, help="Approvals that a draft needs.")] = None,
    profile: options.Profile = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="A server for the agents' model.")] = None,
    agent_model: Annotated[str | None, Option(metavar="NAME", help="The agents' model.")] = None,
    concurrency: Annotated[int | None, Option(metavar="N", min=1, help="Requests to that server at once.")] = None,
    rules: Annotated[
        Path | None,
        Option(metavar="FILE", help="Your rules, glossary and speech level for twins. The bench keeps them."),
    ] = None,
    text_only: Annotated[bool, Option("--text-only", help="Stop at approved text, with no voice.")] = False,
    english_audio: Annotated[
        Literal["render", "original"], Option(help="Speak the English twin in the same voice, or keep its recording.")
    ] = "render",
    accept_licence: Annotated[
        list[str] | None, Option(metavar="NAME", help="Accept a voice model's licence. Repeatable.")
    ] = None,
    spoken: Annotated[bool, Option("--spoken", help="Exams: also render each question as speech.")] = False,
    shots: Annotated[int | None, Option(metavar="N", min=0, help="Exams: worked examples before a question.")] = None,
    chain_of_thought: Annotated[bool, Option("--chain-of-thought", help="Exams: ask for reasoning first.")] = False,
    ocr: Annotated[bool, Option("--ocr", help="KoNET: text read from the images, in their place.")] = False,
    papers: Annotated[Path | None, Option(metavar="DIR", help="KoNET: your exam PDFs or page images.")] = None,
    labels: Annotated[Path | None, Option(metavar="FILE", help="Exams: your own labels for the items.")] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="The bench folder.  [default: benches/NAME]")] = None,
) -> None:
    """Build a bench, or continue building it.

    Without --corpus or --source, kmmau, kvoicebench and kopenaudiobench use the bundled samples.
    """
    from kspeech.api.build import build
    from kspeech.builder.summary import print_summary

    result = build(
        bench,
        out=out,
        corpus=corpus or (),
        english_corpus=english_corpus or (),
        source=source,
        tasks=tasks,
        limit=limit,
        seed=seed,
        review=review,
        reviewers=reviewers,
        profile=profile,
        workers=workers,
        ray=ray,
        base_url=base_url,
        agent_model=agent_model,
        concurrency=concurrency,
        rules=rules,
        text_only=text_only,
        english_audio=english_audio,
        accept_licences=accept_licence or (),
        spoken=spoken,
        shots=shots,
        chain_of_thought=chain_of_thought,
        ocr=ocr,
        papers=papers,
        labels=labels,
    )
    print_summary(result)
    exit_on_failures(Counter(result.failed))
