from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from kspeech.cli import options

_FAILURES_SHOWN = 10


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A corpus folder or a bench.")],
    out: Annotated[Path, Option(metavar="FILE", help="JSON Lines to write, a row for each clip.")],
    profile: options.Profile = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
) -> None:
    """Check that each clip of a corpus or bench says what its text says.

    Exits with 1 if any clip fails. Transcripts are cached, so repeating the command redoes only changed clips.
    """
    from kspeech.api.check import check
    from kspeech.progress import printable

    checked = check(folder, out=out, profile=profile, workers=workers, ray=ray)
    failed = checked.failed
    print(f"{len(checked.clips) - len(failed)} of {len(checked.clips)} clips passed.")
    if failed:
        print("Faults: " + ", ".join(f"{kind} ({count})" for kind, count in checked.faults.most_common()))
    for clip in failed[:_FAILURES_SHOWN]:
        print(printable(" ".join(f"- {clip.file_name}: {'; '.join(clip.reasons)}".split())))
    print(printable(f"Every clip is in {out}"))
    if failed:
        raise Exit(1)
