"""A published Korean benchmark beside its English counterpart."""

from collections import defaultdict
from pathlib import Path

from kspeech.bench import BENCHES_FOLDER, is_bench, open_bench
from kspeech.errors import BadInput
from kspeech.progress import say
from kspeech.records import Item
from kspeech.sources.benchmark import Benchmark
from kspeech.sources.readers.twins import find_twins
from kspeech.sources.reading import read_tasks
from kspeech.sources.source import ReadOptions, Source

RECOVERED_CONSTRAINTS = "kifeval"
"""The benchmark, and the usual folder, that gives the published Korean IFEval its constraints."""

_NO_CONSTRAINTS = f"the release has no constraints; `kspeech build --bench {RECOVERED_CONSTRAINTS}` recovers them"


def spoken_qa(benchmark: Benchmark, request: ReadOptions) -> Source:
    korean, english = _sides(benchmark, request)
    by_task: dict[str, tuple[list[Item], list[Item]]] = defaultdict(lambda: ([], []))
    for item in (*korean.items, *english.items):
        by_task[item.task][item.language == "en"].append(item)
    pairs = {item.id: twin.id for sides in by_task.values() for item, twin in find_twins(*sides)}
    for side, named in ((korean, pairs), (english, {name: name for name in pairs.values()})):
        side.items = [item.model_copy(update={"pair": named.get(item.id)}) for item in side.items]
    if any(item.task == "ifeval" for item in korean.items):
        _add_constraints(korean, request.options.get("constraints"))
    source, order = _joined(korean, english, benchmark, request), benchmark.task_names()
    source.items.sort(key=lambda item: order.index(item.task))
    return source


def different_tests(benchmark: Benchmark, request: ReadOptions) -> Source:
    source = _joined(*_sides(benchmark, request), benchmark, request)
    source.stated["basis"] = {item.task: "different-tests" for item in source.items}
    return source


def without_constraints(benchmark: Benchmark, request: ReadOptions) -> Source:
    """The published Korean IFEval items, for their constraints to be recovered."""
    source = read_tasks(benchmark, request)
    source.leave_out_skipped()
    return source


def _sides(benchmark: Benchmark, request: ReadOptions) -> tuple[Source, Source]:
    korean, english = ([task for task in benchmark.tasks if task.language == language] for language in ("ko", "en"))
    return read_tasks(benchmark, request, korean), read_tasks(benchmark, request, english)


def _joined(korean: Source, english: Source, benchmark: Benchmark, request: ReadOptions) -> Source:
    lacking = [f"{name} {task}" for name, side in (("Korean", korean), ("English", english)) for task in side.lacking]
    # Korean items keep their published ids, which some English ones share.
    korean.add(english, "en-")
    if not korean.items:
        problem = f"no copy of {benchmark.name} is here. Keep each data set in a folder of its own name."
        raise BadInput(problem, request.source)
    if lacking:
        korean.notes.insert(0, f"The local copies lack: {', '.join(lacking)}.")
    return korean


def _add_constraints(korean: Source, folder: Path | None) -> None:
    """Constraints hold only for the very text that they were recovered from."""
    usual = BENCHES_FOLDER / RECOVERED_CONSTRAINTS
    known: dict[tuple[str, str | None], Item] = {}
    if folder or is_bench(usual):
        say(f"Korean IFEval's constraints are read from {folder or usual}.")
        bench = open_bench(Path(folder or usual))
        known = {(item.id, item.transcript): item for item in bench.items if item.constraints}
        korean.stated["review"] = bench.manifest and bench.manifest.review
    for place, item in enumerate(korean.items):
        if found := known.get((item.id, item.transcript)):
            recovered = {"constraints": found.constraints, "provenance": found.provenance}
            korean.items[place] = item.model_copy(update=recovered)
        elif item.task == "ifeval":
            korean.items[place] = item.model_copy(update={"skip": item.skip or _NO_CONSTRAINTS})
    if skipped := sum(item.skip == _NO_CONSTRAINTS for item in korean.items):
        korean.notes.append(f"{skipped} Korean IFEval items are skipped: {_NO_CONSTRAINTS}.")
