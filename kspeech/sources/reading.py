"""From a benchmark file to its items: finding each task's data, and passing it through its reader and the mapper."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kspeech.cache import file_digest
from kspeech.errors import BadInput, unknown_name
from kspeech.files import status_of
from kspeech.progress import tracked
from kspeech.records import LANGUAGE_NAMES, Item
from kspeech.settings import CONFIGS
from kspeech.sources.benchmark import Benchmark, Task, bundled_benchmarks
from kspeech.sources.columns import ColumnMap, columns_named_by
from kspeech.sources.data_set import TABLES, DataSet, NumberedRow
from kspeech.sources.hub import HubDataSet, hub_id
from kspeech.sources.local import LocalDataSet, folder_named_after
from kspeech.sources.mapper import PROBLEM, map_rows, missing_column
from kspeech.sources.source import Request, Source
from kspeech.tables import JSON_SUFFIXES, Row, column_name, mistaken_names
from kspeech.user_code import load_named

HUB = "hub"

_USUAL_SPLITS = ("train", "dev", "validation", "valid", "val", "test")


@dataclass(frozen=True)
class Data:
    """What a reader is given. It yields rows, as `Row`s or dictionaries, which then go through the column map."""

    task: Task
    request: Request
    data_set: DataSet
    files: list[str]
    """The task's tables."""
    source: Source
    """Takes the reader's notes."""

    @property
    def path(self) -> Path:
        """The file or folder that `data` names. Of a hub data set, its first table."""
        return (
            Path(self.data_set.name) if isinstance(self.data_set, LocalDataSet) else self.data_set.path(self.files[0])
        )

    def wants(self, task: str) -> bool:
        return _is_wanted(task, self.request)

    def rows(self, required: Sequence[str] = (), optional: Sequence[str] = (), files: Sequence[str] = ()) -> list[Row]:
        """Of the files that together hold one table. Neither an empty one nor a second copy passes unnoticed."""
        names, rows = files or self.files, []
        if len({Path(name).with_suffix("") for name in names}) < len(names) or (
            files and len({Path(name).suffix for name in names}) > 1
        ):
            raise BadInput(f"one table is there in two formats: {', '.join(names[:4])}. Keep one.", self.data_set.name)
        for name in names:
            if not (found := self._rows(name, required)):
                raise BadInput(f"{name} has no rows.", self.data_set.name)
            used = [*required, *optional, *(column for column, _ in columns_named_by(self.task))]
            meant = mistaken_names([column for column, cell in found[0].values.items() if cell not in (None, "")], used)
            self.source.notes += unused_note(
                {each: right for each, right in meant.items() if right not in found[0].values}, name
            )
            rows += found
        return rows

    def _rows(self, name: str, required: Sequence[str]) -> list[Row]:
        named = {column: keys for column, keys in columns_named_by(self.task) if "." not in column}
        # These only find the header below a title: a JSON row may leave a key out, and a reader may add columns.
        sought = required if self.task.reader or name.lower().endswith(JSON_SUFFIXES) else [*required, *named]
        try:
            return list(self.data_set.rows(name, sought))
        except BadInput:
            for some in (*([column] for column in sought), []):
                with suppress(BadInput, StopIteration):
                    headings = list(next(self.data_set.rows(name, some)).values)
                    break
            else:
                raise
            for column in (column for column in sought if column in named and column not in headings):
                raise missing_column(self.task, column, named[column], headings, self.data_set.place(name)) from None
            raise


def converted(row: Row, convert: Callable[[Row], Mapping[str, Any]] | None = None, /, **columns: Any) -> Row:
    """For readers: the row with further columns. If `convert` raises BadInput, the row is one that cannot be used."""
    try:
        further = convert(row) if convert else {}
    except BadInput as error:
        further = {PROBLEM: error}
    return replace(row, values={**row.values, **columns, **further})


def unused_note(meant: Mapping[str, str], table: str) -> list[str]:
    named = ", ".join(f"`{name}` (meant as `{right}`?)" for name, right in meant.items())
    return [f"{table}: not used: {named}."] if meant else []


def is_hub(source: str | Path | None) -> bool:
    """Whether a `--source` is none, `hub` or `hub@REVISION`, rather than a path."""
    return source is None or (isinstance(source, str) and source.partition("@")[0] == HUB)


def read_benchmark(benchmark: Benchmark, request: Request | None = None) -> Source:
    """Every item of the tasks that were asked for. No audio or image is fetched yet."""
    request, found = request or Request(), Source()
    source: Source = (
        _code(benchmark.loader, benchmark, found)(benchmark, request)
        if benchmark.loader
        else read_tasks(benchmark, request)
    )
    source.add(found)
    known = {item.task for item in source.items}
    if not source.items and not (request.tasks and source.versions):
        patterns = " or ".join(pattern for task in benchmark.tasks[:1] for pattern in _patterns(task))
        why = f"Expected {patterns}." if patterns and not source.notes else " ".join(source.notes)
        raise BadInput(f"found no {benchmark.name} items. {why}", request.source or benchmark.path)
    for task in (task for task in request.tasks if column_name(task) not in map(column_name, known)):
        raise unknown_name(f"{benchmark.name} task in this source", task, {*known, *source.versions})
    source.items = [item for item in source.items if _is_wanted(item.task, request)]
    source.versions = {task: version for task, version in source.versions.items() if _is_wanted(task, request)}
    source.stated = {"recipe": benchmark.name, "averaging": benchmark.averagings} | source.stated
    source.notes = list(dict.fromkeys(source.notes))
    return source


def read_tasks(benchmark: Benchmark, request: Request, tasks: Iterable[Task] | None = None) -> Source:
    """The items of these tasks, by default all of the benchmark's."""
    listed, source, opened = list(benchmark.tasks if tasks is None else tasks), Source(), dict[str, DataSet]()
    source.versions = {task.name: task.version for task in listed if task.name and not _is_wanted(task.name, request)}
    wanted = [task for task in listed if not task.name or _is_wanted(task.name, request)]
    ids: set[str] = set()
    for task in tracked(wanted, f"Reading {benchmark.name}", len(wanted)):
        part = _read_task(task, benchmark, request, opened)
        clash = next((item for item in part.items if item.id in ids), None)
        prefix = f"{clash.task}-{clash.language}-" if clash else ""
        if clash:
            source.notes.append(f"The id {clash.id!r} is used twice, so the later task's ids start with {prefix!r}.")
        ids |= {prefix + item.id for item in part.items}
        source.add(part, prefix)
    if len(ids) < len(source.items):
        raise BadInput("three tasks use the same ids. Give each its own, as in `id: NAME-{id}`.", benchmark.path)
    return source


def _is_wanted(task: str, request: Request) -> bool:
    return not request.tasks or column_name(task) in map(column_name, request.tasks)


def _read_task(task: Task, benchmark: Benchmark, request: Request, opened: dict[str, DataSet]) -> Source:
    source, hub = Source(), hub_id(task.data)
    data_set = _open(task, benchmark, request, opened)
    is_copy = not is_hub(request.source) and bool(hub or not task.data)
    files = _files(task, data_set, alone=not is_copy or len(benchmark.tasks) == 1) if data_set else []
    if not data_set or not (files or (task.reader and not task.files)):
        if data_set and not is_copy:
            raise task.error(f"{task.data} has no table that fits ({', '.join(task.files or TABLES)}).", "data")
        source.lacking.append(f"{LANGUAGE_NAMES.get(task.language, '')} {task.name or task.source}".strip())  # type: ignore[call-overload]
        return source
    if hub:
        source.revisions[hub.repo] = data_set.revision
    source.add(_mapped(Data(task, request, data_set, files, source), benchmark))
    shots = request.options.get("shots")
    if task.examples and (benchmark.shots if shots is None else shots):
        worked = task.model_copy(update={"split": task.examples})
        files = _files(worked, data_set, alone=False)
        for item in _mapped(Data(worked, request, data_set, files, Source()), benchmark).items if files else ():
            source.examples.setdefault(item.task, []).append(item)
    return source


def _mapped(data: Data, benchmark: Benchmark) -> Source:
    task = data.task
    if task.reader:
        given = enumerate(_code(task.reader, benchmark, data.source, task)(data), 1)
        return map_rows(task, [_as_row(row, number, data) for number, row in given], data.data_set)
    rows = data.rows(optional=ColumnMap(task, ()).unfilled)
    source = map_rows(task, rows, data.data_set)
    if task.columns and source.media and "prompt" in ColumnMap(task, rows[0].values).by_name:
        source.notes.append(
            "The column `prompt` is sent beside the audio. If it is what is said, map it to `transcript`."
        )
    if any(map(_hides_options, source.items)) and not any(item.transcript for item in source.items):
        source.notes.append("Options are sent only after a `prompt`. Without one, they have to be in the clip.")
    return source


def _hides_options(item: Item) -> bool:
    return bool(item.choices) and not (item.prompt or item.asks_for_letter)


def _as_row(row: object, number: int, data: Data) -> Row:
    if isinstance(row, Row):
        return row
    if not isinstance(row, Mapping):
        raise data.task.error(f"a reader yields dictionaries, and this one gave {row!r:.60}.", "reader")
    return NumberedRow(Path(data.data_set.name), number, {column_name(str(key)): cell for key, cell in row.items()})


def _code(name: str, benchmark: Benchmark, source: Source, task: Task | None = None) -> Any:
    try:
        function, file = load_named(name, benchmark.path.parent)
    except BadInput as error:
        raise task.error(str(error), "reader") if task else BadInput(str(error), benchmark.path) from error
    if not (name.startswith("kspeech.") or benchmark.path.is_relative_to(CONFIGS)):
        source.revisions[name] = file_digest(file)
    return function


def _open(task: Task, benchmark: Benchmark, request: Request, opened: dict[str, DataSet]) -> DataSet | None:
    """None where a folder of local copies has none of this data set."""
    hub, folder = hub_id(task.data), benchmark.path.parent
    if task.data and not hub:
        if not status_of(path := folder / Path(task.data).expanduser()):
            raise task.error(f"there is no file or folder {path}.", "data")
        return LocalDataSet(path, folder)
    if is_hub(request.source) and not hub:
        if "source" in benchmark.build_options:
            raise BadInput(f"{benchmark.name} is not on the hub. Give `kspeech build --source` your own copy of it.")
        if not task.reader:
            raise task.error("this task needs `data`.")
        return LocalDataSet(folder)
    if hub and is_hub(request.source):
        revision = str(request.source or "").partition("@")[2] or hub.revision
        return opened.setdefault(f"{hub.repo}@{revision}", HubDataSet(hub.repo, revision))
    root: Path | None = Path(str(request.source)).expanduser()
    if hub and root:
        # A folder that is named after no data set is taken for the copy itself.
        others = {each for known in (benchmark, *bundled_benchmarks().values()) for each in known.repos}
        named = any(folder_named_after(repo, root) for repo in others) and len(benchmark.repos) > 1
        root = folder_named_after(hub.repo, root) or (None if named else root)
    return opened.setdefault(str(root), LocalDataSet(root)) if root else None


def _files(task: Task, data_set: DataSet, *, alone: bool) -> list[str]:
    """The tables that the task's `files`, or else its config and split, pick. With `alone`, a single file is it."""
    hub = hub_id(task.data)
    if task.files:
        found = data_set.tables(*_patterns(task))
        return found or (list(data_set.files) if data_set.only_file and alone else [])
    if data_set.only_file:
        if task.split and alone and not hub:
            raise task.error(f"{task.data} is one file, which has no splits. Choose rows with `filter`.", "split")
        return list(data_set.files) if alone else []
    if isinstance(data_set, HubDataSet):
        splits = data_set.splits(hub and hub.config)
    else:
        names = data_set.tables(f"{hub.config}/*" if hub and hub.config else "*")
        words = {name: re.sub(r"[\W_]+", "_", f"/{name.lower()}") for name in names}
        known = (*_USUAL_SPLITS, task.split or "test")
        splits = {split: [name for name in names if f"_{column_name(split)}_" in words[name]] for split in known}
        splits = {split: files for split, files in splits.items() if files}
        # Unless every table names a split, `test` in a name is just a word.
        if not task.split and (not names or set(names).difference(*splits.values())):
            return names
    split = task.split or (next(iter(splits)) if len(splits) == 1 else "test")
    if split not in splits:
        raise task.error(
            f"{data_set.name} has no split {split!r}. Set `split` to one of: {', '.join(splits)}.", "split"
        )
    return [name for name in splits[split] if name.lower().endswith(TABLES)]


def _patterns(task: Task) -> list[str]:
    return [pattern.replace("{split}", task.split or "test") for pattern in task.files]
