import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

_TWINS_SHOWN = 20


def command(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Runs of at least three models on the same twins.")],
) -> None:
    """Send twins that nearly every model gets right in one language only to review.

    A pair that a reviewer rejects no longer counts in any report. `kspeech report` on the same runs lists them all,
    and gives the gap with and without them.
    """
    from kspeech.api.suspects import suspects
    from kspeech.progress import printable
    from kspeech.records import LANGUAGE_NAMES

    found = suspects(runs)
    lines = [
        f"{one.ko_id} ({one.input}): wrong only in {LANGUAGE_NAMES[one.wrong_in]} for {one.agreeing} of {one.models}"
        for one in found.twins[:_TWINS_SHOWN]
    ] or ["No twin is suspect."]
    if more := len(found.twins[_TWINS_SHOWN:]):
        lines.append(f"and {more:,} more, which `kspeech report` lists")
    for folder, states in found.queues.items():
        lines += ["", f"Pairs to decide: {states.total() - states['approved']:,}. Kept so far: {states['approved']:,}."]
        lines.append(f"  kspeech review {shlex.quote(str(folder))}")
    print(printable("\n".join(lines)))
