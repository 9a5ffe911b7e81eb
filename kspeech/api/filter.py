"""Derive a harder bench from earlier runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from kspeech.bench import Bench, require_own_folder
from kspeech.errors import BadInput, unknown_name
from kspeech.evals.conditions import parse_condition
from kspeech.evals.filtering import RECIPE, Keep, filter_bench
from kspeech.evals.run import open_runs
from kspeech.files import working_in


def filter_items(
    runs: str | Path | Sequence[str | Path],
    *,
    out: str | Path,
    keep: Keep = "all-wrong",
    bench: str | None = None,
    input_label: str | None = None,
) -> Bench:
    """`kspeech filter`. `bench` is needed when the runs asked several; the input defaults to their first."""
    if keep not in get_args(Keep):
        raise unknown_name("filter", keep, get_args(Keep))
    named = [runs] if isinstance(runs, str | Path) else runs
    opened, folder = list(open_runs([Path(run) for run in named])), Path(out)
    if not opened:
        raise BadInput("Name at least one run.")
    names = [asked.name for asked in opened[0].benches]
    if bench is None and len(names) > 1:
        raise BadInput(f"Choose one bench with --bench: {', '.join(names)}.")
    if any(asked.folder == folder.resolve() for run in opened for asked in run.benches):
        raise BadInput("the runs asked this bench, and filtering would replace it. Change --out.", folder)
    require_own_folder(folder, RECIPE)
    label = str(parse_condition(input_label or opened[0].info.inputs[0]))
    with working_in(folder):
        return filter_bench(opened, Path(bench).name if bench else names[0], label, keep, folder)
