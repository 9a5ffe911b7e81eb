import shlex
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kspeech.cli import options
from kspeech.cli.outcome import exit_on_failures


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A bench, built or hand-made.")],
    profile: options.Profile = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="A server for the agent's model.")] = None,
    agent_model: Annotated[str | None, Option(metavar="NAME", help="The agent's model.")] = None,
    concurrency: Annotated[int | None, Option(metavar="N", min=1, help="Requests to that server at once.")] = None,
) -> None:
    """Tag the items that need knowledge particular to Korea.

    An agent proposes the tag. Approve it with `kspeech review`, then repeat this command to apply it.
    """
    from kspeech.api.tag import tag
    from kspeech.progress import printable

    result = tag(folder, profile=profile, base_url=base_url, agent_model=agent_model, concurrency=concurrency)
    lines = [f"Korean items tagged korean-specific: {result.tagged}"]
    if result.unread:
        lines.append(f"Not read, as they have no text: {result.unread}")
    if result.tagged:
        lines.append("Run or repeat `kspeech eval` to report the gap between these and the other items.")
    if result.waiting:
        lines.append(f"{result.waiting} waiting for review. Run this, then repeat the command:")
        lines.append(f"  kspeech review {shlex.quote(str(folder))}")
    print(printable("\n".join(lines)))
    exit_on_failures(Counter(result.failed))
