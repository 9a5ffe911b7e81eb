from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option


def command(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="The baselines' runs.")],
    out: Annotated[Path, Option(metavar="DIR", help="The new bench.")],
    keep: Annotated[
        Literal["all-wrong", "not-all-right"], Option(help="What every baseline gets wrong, or all but the easy.")
    ] = "all-wrong",
    bench: Annotated[str | None, Option(metavar="NAME", help="Which bench, when the runs asked several.")] = None,
    input_label: Annotated[
        str | None, Option("--input", metavar="KIND", help="Whose scores count.  [default: the runs' first input]")
    ] = None,
) -> None:
    """Derive a harder bench from earlier runs."""
    from kspeech.api.filter import filter_items
    from kspeech.builder.request import BuildResult
    from kspeech.builder.summary import print_summary

    print_summary(BuildResult(filter_items(runs, out=out, keep=keep, bench=bench, input_label=input_label)))
