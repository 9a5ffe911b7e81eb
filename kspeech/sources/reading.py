"""From a benchmark file to its items: each task's data goes through its reader, if it has one, and the mapper."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from kspeech.errors import BadInput, KspeechError, unknown_name
from kspeech.files.tables import Row, column_name
from kspeech.progress import tracked
from kspeech.runtime.cache import file_digest
from kspeech.runtime.user_code import described, load_named
from kspeech.sources.benchmark import Benchmark, Task
from kspeech.sources.columns import ColumnMap
from kspeech.sources.data import Data, open_data, tables_of
from kspeech.sources.data_set import TABLES, NumberedRow
from kspeech.sources.hub import hub_id
from kspeech.sources.mapper import map_rows
from kspeech.sources.source import ReadOptions, Source

_PROMPT_BY_NAME = "The column `prompt` is sent beside the audio. If it is what is said, map it to `transcript`."
_UNSENT_OPTIONS = "Options are sent only after a `prompt`. Without one, they have to be in the clip."


def read_benchmark(benchmark: Benchmark, request: ReadOptions | None = None) -> Source:
    """Every item of the tasks that were asked for. No audio or image is fetched yet."""
    request, source = request or ReadOptions(), Source()
    loader = benchmark.loader
    source.add(_run(loader, benchmark, source, benchmark, request) if loader else read_tasks(benchmark, request))
    if not source.items and not (request.tasks and source.versions):
        patterns = " or ".join(pattern for task in benchmark.tasks[:1] for pattern in task.patterns)
        why = f"Expected {patterns}." if patterns and not source.notes else " ".join(source.notes)
        raise BadInput(f"found no {benchmark.name} items. {why}", request.source or benchmark.path)
    found = {item.task for item in source.items}
    for task in (task for task in request.tasks if column_name(task) not in map(column_name, found)):
        raise unknown_name(f"{benchmark.name} task in this source", task, {*found, *source.versions})
    source.items = [item for item in source.items if request.wants(item.task)]
    source.versions = {task: version for task, version in source.versions.items() if request.wants(task)}
    source.stated = {"recipe": benchmark.name, "averaging": benchmark.averagings} | source.stated
    source.notes = list(dict.fromkeys(source.notes))
    return source


def read_tasks(benchmark: Benchmark, request: ReadOptions, tasks: Iterable[Task] | None = None) -> Source:
    """The items of these tasks, by default all of the benchmark's."""
    listed, ids = list(benchmark.tasks if tasks is None else tasks), set[str]()
    source = Source(versions={task.name: task.version for task in listed if task.name and not request.wants(task.name)})
    wanted = [task for task in listed if not task.name or request.wants(task.name)]
    for task in tracked(wanted, f"Reading {benchmark.name}", len(wanted)):
        part, prefix = _read_task(task, benchmark, request), ""
        if clash := next((item for item in part.items if item.id in ids), None):
            prefix = f"{clash.task}-{clash.language}-"
            source.notes.append(f"The id {clash.id!r} is used twice, so the later task's ids start with {prefix!r}.")
        ids |= {prefix + item.id for item in part.items}
        source.add(part, prefix)
        if len(ids) < len(source.items):
            raise task.error('this task repeats the ids of others. Give it its own, as in `id: "NAME-{id}"`.')
    return source


def _read_task(task: Task, benchmark: Benchmark, request: ReadOptions) -> Source:
    hub, data_set = hub_id(task.data), open_data(task, benchmark, request)
    is_copy = request.copy and (hub or not task.data)
    files = tables_of(task, data_set, alone=not is_copy or len(benchmark.tasks) == 1) if data_set else []
    if not data_set or not (files or (task.reader and not task.files)):
        if not is_copy:
            raise task.error(f"{task.data} has no table that fits ({', '.join(task.files or TABLES)}).", "data")
        return Source(lacking=[task.name or task.source])
    source = _mapped(Data(task, request, data_set, files, Source()), benchmark)
    source.revisions |= {hub.repo: data_set.revision} if hub else {}
    shots = request.options.get("shots")
    if task.examples and (benchmark.shots if shots is None else shots):
        worked = task.model_copy(update={"split": task.examples})
        files = tables_of(worked, data_set, alone=False)
        for item in _mapped(Data(worked, request, data_set, files, Source()), benchmark).items if files else ():
            source.examples.setdefault(item.task, []).append(item)
    return source


def _mapped(data: Data, benchmark: Benchmark) -> Source:
    task, source = data.task, data.source
    if task.reader:
        given = _run(task.reader, benchmark, source, data, error=lambda problem: task.error(problem, "reader"))
        rows = [_as_row(row, number, data) for number, row in enumerate(given or (), 1)]
    else:
        rows = data.rows(optional=ColumnMap(task, ()).unfilled)
    source.add(map_rows(task, rows, data.data_set))
    if task.columns and source.media and not task.reader and "prompt" in ColumnMap(task, rows[0].values).by_name:
        source.notes.append(_PROMPT_BY_NAME)
    heard = (item for item in source.items if item.id in source.media and not (item.prompt or item.transcript))
    source.notes += [_UNSENT_OPTIONS] if any(item.choices and not item.asks_for_letter for item in heard) else []
    return source


def _as_row(row: object, number: int, data: Data) -> Row:
    if isinstance(row, Row):
        return row
    if not isinstance(row, Mapping):
        raise data.task.error(f"a reader yields dictionaries, and this one gave {row!r:.60}.", "reader")
    return NumberedRow(Path(data.data_set.name), number, {column_name(str(key)): cell for key, cell in row.items()})


def _run(
    name: str, benchmark: Benchmark, source: Source, *given: object, error: Callable[[str], BadInput] = BadInput
) -> Any:
    """Call a reader or loader. The user's own is recorded by its file, and its faults are told without a traceback."""
    try:
        function, file = load_named(name, benchmark.path.parent)
    except BadInput as problem:
        raise error(str(problem)) from problem
    if own := not name.startswith("kspeech."):
        source.revisions[name] = file_digest(file)
    try:
        return list(result) if inspect.isgenerator(result := function(*given)) else result
    except Exception as fault:
        if own and not isinstance(fault, KspeechError):
            raise error(f"{name} failed: {described(fault, file)}.") from fault
        raise
