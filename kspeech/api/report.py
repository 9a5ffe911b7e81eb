"""Report one finished run again, or compare several."""

from collections.abc import Sequence
from pathlib import Path

from kspeech.agents.suspects import rejected_twins
from kspeech.errors import BadInput, unknown_name
from kspeech.evals.report import Report, require_report_folder, write_report
from kspeech.evals.run import RUN_FILE, open_runs, read_run_info
from kspeech.files import status_of, working_in
from kspeech.progress import tracked
from kspeech.records import LANGUAGES, Language

COMPARISON_FOLDER = Path("reports", "comparison")


def report(
    runs: str | Path | Sequence[str | Path], out: str | Path | None = None, *, language: Language = "en"
) -> Report:
    """Write the report of finished runs to `out`: by default the run's own folder, or `reports/comparison`."""
    if language not in LANGUAGES:
        raise unknown_name("language", language, LANGUAGES)
    folders = run_folders(runs)
    target = Path(out) if out is not None else folders[0] if len(folders) == 1 else COMPARISON_FOLDER
    if status_of(target / RUN_FILE) and [folder.resolve() for folder in folders] != [target.resolve()]:
        raise BadInput("this is a run's folder, and its own report would be lost. Choose another --out.", target)
    for folder in folders:
        read_run_info(folder)
    require_report_folder(target)
    with working_in(target):
        opened = tracked(open_runs(folders), "Reading runs", len(folders))
        return write_report(opened, target, language=language, rejected=rejected_twins)


def run_folders(runs: str | Path | Sequence[str | Path]) -> list[Path]:
    """Each once."""
    named = [runs] if isinstance(runs, str | Path) else runs
    folders = list({Path(run).resolve(): Path(run) for run in named}.values())
    if not folders:
        raise BadInput("Name at least one run: a folder that `kspeech eval` or `kspeech score` wrote.")
    return folders
