"""How `eval` and `score` take their judge and end."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from kspeech.errors import BadInput

if TYPE_CHECKING:
    from kspeech.api.choices import Judge

_REASONS_SHOWN = 5


def chosen_judge(name: str | None, base_url: str | None, label_errors: bool, verdicts: Path | None) -> "Judge | None":
    from kspeech.api.choices import Judge

    if name is None and (base_url or label_errors or verdicts):
        raise BadInput("--judge-base-url, --label-errors and --verdicts need --judge NAME.")
    return Judge(name, base_url, label_errors, verdicts) if name else None


def exit_on_failures(failures: Counter[str]) -> None:
    from kspeech.progress import say

    if not failures:
        return
    say(f"{failures.total()} failed:", style="red")
    for reason, count in failures.most_common(_REASONS_SHOWN):
        say(f"  {count} × {reason}")
    if len(failures) > _REASONS_SHOWN:
        say(f"  and {len(failures) - _REASONS_SHOWN} other reasons")
    raise typer.Exit(1)
