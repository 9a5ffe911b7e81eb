"""Review drafts, in the browser or in a spreadsheet."""

from pathlib import Path

from kspeech.agents.desk import Desk
from kspeech.agents.drafts import Filter
from kspeech.agents.review.spreadsheet import SheetResult, apply_sheet, write_sheet
from kspeech.agents.store import Store
from kspeech.records import Language


def review(folder: str | Path, *, host: str = "127.0.0.1", port: int = 8765) -> None:
    """`kspeech review`. Prints the app's address, and serves it until Ctrl-C."""
    from kspeech.agents.review.serving import ReviewApp

    app = ReviewApp(Path(folder), host, port)
    print(f"Review at {app.url}", flush=True)
    if app.token:
        print("Anyone who has this link can decide on drafts. It is not encrypted: use a network that you trust.")
    print("Every decision is saved at once. Ctrl-C stops the app.", flush=True)
    app.serve()


def drafts_to_sheet(folder: str | Path, sheet: str | Path, *, language: Language = "en") -> int:
    """`kspeech review --to-sheet`. Writes the waiting drafts, and returns how many."""
    with Store(Path(folder)) as store:
        return write_sheet(store, Path(sheet), Filter(), language)


def decisions_from_sheet(folder: str | Path, sheet: str | Path, *, reviewer: str | None = None) -> SheetResult:
    """`kspeech review --from-sheet`. `reviewer` is for the rows that name none."""
    with Store(Path(folder)) as store:
        return apply_sheet(Desk(store), Path(sheet), reviewer)
