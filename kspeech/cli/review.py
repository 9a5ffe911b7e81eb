from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from kspeech.cli.outcome import exit_on_failures
from kspeech.errors import BadInput


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The bench.")],
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8765,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but loopback needs a token, made for you.")] = "127.0.0.1",
    to_sheet: Annotated[Path | None, Option(metavar="FILE", help="Write the waiting drafts as .xlsx or .csv.")] = None,
    from_sheet: Annotated[Path | None, Option(metavar="FILE", help="Take in a sheet's edits and decisions.")] = None,
    reviewer: Annotated[str | None, Option(metavar="NAME", help="Who filled in the sheet.")] = None,
    language: Annotated[Literal["en", "ko"], Option(help="The language of the sheet's headings.")] = "en",
) -> None:
    """Open the reviewers' web app, or exchange drafts with a spreadsheet."""
    from kspeech.api.review import decisions_from_sheet, drafts_to_sheet, review

    if to_sheet and from_sheet:
        raise BadInput("Give --to-sheet or --from-sheet, not both.")
    if to_sheet:
        print(f"{drafts_to_sheet(folder, to_sheet, language=language)} drafts written to {to_sheet}")
    elif from_sheet:
        result = decisions_from_sheet(folder, from_sheet, reviewer=reviewer)
        print(f"{result.edited} edits and {result.decided} decisions recorded.")
        exit_on_failures(Counter(result.refused), reasons_shown=len(result.refused))
    else:
        review(folder, host=host, port=port)
