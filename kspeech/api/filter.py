"""Derive a harder bench from earlier runs."""

from collections.abc import Sequence
from pathlib import Path

from kspeech.bench import Bench, require_own_folder
from kspeech.errors import BadInput
from kspeech.evals.conditions import parse_condition
from kspeech.evals.filtering import RECIPE, Keep, filter_bench
from kspeech.evals.run import open_runs
from kspeech.files import working_in


def filter_items(
    runs: Sequence[str | Path],
    *,
    out: str | Path,
    keep: Keep = "all-wrong",
    bench: str | None = None,
    input_label: str | None = None,
) -> Bench:
    """`kspeech filter`. `bench` is needed when the runs asked several; the input defaults to their first."""
    opened, folder = list(open_runs([Path(run) for run in runs])), Path(out)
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
