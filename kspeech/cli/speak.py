from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from kspeech.cli import options

_LINES_SHOWN = 10


def command(
    file: Annotated[Path, Argument(metavar="FILE", help="Plain text, with what one clip says on each line.")],
    out: Annotated[Path, Option(metavar="DIR", help="The corpus folder to write.")],
    language: Annotated[
        Literal["ko", "en"] | None, Option(help="The language of every line.  [default: by each line's letters]")
    ] = None,
    voice: Annotated[str | None, Option(metavar="NAME", help="One voice for every line.  [default: all]")] = None,
    seed: options.Seed = 0,
    profile: options.Profile = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    accept_licence: Annotated[
        list[str] | None, Option(metavar="NAME", help="Accept a voice model's licence. Repeatable.")
    ] = None,
) -> None:
    """Speak each line of a text file, and check that each clip says its line.

    A line that fails is kept out of the corpus and listed, and the exit status is 1. Repeating the command
    continues it, and redoes only the lines that changed.
    """
    from kspeech.api.speak import FAILED_FILE, METADATA_FILE, speak
    from kspeech.progress import printable, say

    spoken = speak(
        file,
        out=out,
        language=language,
        voice=voice,
        seed=seed,
        profile=profile,
        workers=workers,
        ray=ray,
        accept_licences=accept_licence or (),
    )
    record, total = spoken.record, len(spoken.clips) + len(spoken.failed)
    print(printable(f"{len(spoken.clips)} of {total} lines are in {spoken.folder / METADATA_FILE}"))
    for code, retries in record.retries.items():
        print(f"{code}: {retries} retries, {record.rejections[code]} rejected")
    doubts = [f"- line {clip.line}: {clip.flags}" for clip in spoken.clips if clip.flags]
    failures = [f"- line {line.line}: {'; '.join(line.reasons)}" for line in spoken.failed]
    for heading, lines in (
        (f"Uncertain readings, all in the `flags` column ({len(doubts)}):", doubts),
        (f"Failed, all in {spoken.folder / FAILED_FILE} ({len(failures)}):", failures),
    ):
        if lines:
            print(printable("\n".join([heading, *lines[:_LINES_SHOWN]])))
    for note in record.notes:
        say(note)
    if spoken.failed:
        raise Exit(1)
