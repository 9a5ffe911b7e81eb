"""What a build made, left out and still waits for, as the terminal shows it."""

import shlex
from collections import Counter
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from kspeech.bench import MANIFEST_FILE, Bench, Manifest, TaskSummary
from kspeech.builder.request import BuildResult
from kspeech.progress import printable
from kspeech.records import LANGUAGE_NAMES, LANGUAGES

_REASONS_SHOWN = 8


def print_summary(result: BuildResult) -> None:
    bench, console = result.bench, Console(markup=False, highlight=False, emoji=False)
    manifest = bench.manifest or Manifest(recipe=bench.name)
    folder = bench.folder.relative_to(Path.cwd()) if bench.folder.is_relative_to(Path.cwd()) else bench.folder
    if bench.items or manifest.tasks:
        console.print(_counts(bench, manifest))
    short = (task for task in manifest.tasks if task.shortfall)
    lines = [f"{task.task}, {LANGUAGE_NAMES[task.language]}: {task.shortfall}" for task in short]
    lines += _left_out(manifest, folder) + manifest.notes
    if retries := [f"{count} in {LANGUAGE_NAMES[language]}" for language, count in manifest.retries.items() if count]:
        lines.append(f"Extra takes: {', '.join(retries)}.")
    lines.append(f"{len(bench.items)} items in {folder}")
    if result.waiting:
        lines.append(f"{result.waiting} waiting for review. Run this, then repeat the build:")
        lines.append(f"  kspeech review {shlex.quote(str(folder))}")
    elif bench.items:
        lines.append(f"Next: kspeech eval --model cascade --bench {shlex.quote(str(folder))}")
    console.print(printable("\n".join(lines)), soft_wrap=True)


def _counts(bench: Bench, manifest: Manifest) -> Table:
    counts = Counter((item.task, item.language) for item in bench.items)
    summaries = {(task.task, task.language): task for task in manifest.tasks}
    keys = [*summaries, *counts]
    languages = [language for language in LANGUAGES if any(language == used for _, used in keys)]
    table = Table("Task", *(LANGUAGE_NAMES[language] for language in languages), box=box.SIMPLE_HEAD)
    for task in dict.fromkeys(task for task, _ in keys):
        cells = (_cell(counts[task, language], summaries.get((task, language))) for language in languages)
        table.add_row(*map(printable, (task, *cells)))
    return table


def _cell(count: int, summary: TaskSummary | None) -> str:
    if summary is None:
        return str(count)
    wanted = f" of {summary.wanted}" if summary.wanted and count < summary.wanted else ""
    speakers = ", ".join(f"{name}: {number}" for name, number in summary.speakers_per_class.items())
    return f"{count}{wanted}" + (f" (speakers {speakers})" if speakers else "")


def _left_out(manifest: Manifest, folder: Path) -> list[str]:
    if not manifest.left_out:
        return []
    reasons = Counter(f"{entry.stage}: {entry.reason}" for entry in manifest.left_out)
    heading = f"{len(manifest.left_out)} left out, each listed in {folder / MANIFEST_FILE}:"
    return [heading, *(f"  {count} × {reason:.160}" for reason, count in reasons.most_common(_REASONS_SHOWN))]
