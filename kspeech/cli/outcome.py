"""What several commands do alike: take a judge, and end after failures."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from kspeech.errors import BadInput

if TYPE_CHECKING:
    from kspeech.api.choices import Judge


def chosen_judge(
    name: str | None, base_url: str | None, label_errors: bool, verdicts: Path | None, timeout: float
) -> Judge | None:
    from kspeech.api.choices import Judge

    if name is None and (base_url or label_errors or verdicts):
        raise BadInput("--judge-base-url, --label-errors and --verdicts need --judge NAME.")
    return Judge(name, base_url, label_errors, verdicts, timeout) if name else None


def exit_on_failures(failures: Counter[str], reasons_shown: int = 5) -> None:
    from kspeech.progress import say

    if not failures:
        return
    say(f"{failures.total()} failed:", style="red")
    for reason, count in failures.most_common(reasons_shown):
        say(f"  {count} × {reason}" if count > 1 else f"  {reason}")
    if len(failures) > reasons_shown:
        say(f"  and {len(failures) - reasons_shown} other reasons")
    raise typer.Exit(1)
