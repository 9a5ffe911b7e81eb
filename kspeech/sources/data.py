"""A task's data: where it is, which of its tables the task means, and their rows as a reader is given them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from kspeech.errors import BadInput
from kspeech.files import status_of
from kspeech.files.tables import JSON_SUFFIXES, Row, column_name, mistaken_names
from kspeech.sources.benchmark import Benchmark, Task, bundled_benchmarks
from kspeech.sources.columns import columns_named_by, missing_column
from kspeech.sources.data_set import TABLES, DataSet
from kspeech.sources.hub import HubDataSet, hub_id
from kspeech.sources.local import LocalDataSet, folder_named_after
from kspeech.sources.mapper import PROBLEM
from kspeech.sources.source import ReadOptions, Source

_USUAL_SPLITS = ("train", "dev", "validation", "valid", "val", "test")


@dataclass(frozen=True)
class Data:
    """What a reader is given. It yields rows, as `Row`s or dictionaries, which then go through the column map."""

    task: Task
    request: ReadOptions
    data_set: DataSet
    files: list[str]
    """The task's tables."""
    source: Source
    """Takes the reader's notes."""

    @property
    def path(self) -> Path:
        """The file or folder that `data` names. Of a hub data set, its first table."""
        return self.data_set.path(self.files[0]) if isinstance(self.data_set, HubDataSet) else Path(self.data_set.name)

    def rows(self, required: Sequence[str] = (), optional: Sequence[str] = (), files: Sequence[str] = ()) -> list[Row]:
        """Of the files that together hold one table. Neither an empty one nor a second copy passes unnoticed."""
        names, rows = files or self.files, []
        if len({Path(name).suffix.lower() for name in names}) > 1:
            raise BadInput(f"one table is there in two formats: {', '.join(names[:4])}. Keep one.", self.data_set.name)
        used = [*required, *optional, *(column for column, _ in columns_named_by(self.task))]
        for name in names:
            if not (found := self._rows(name, required)):
                raise BadInput(f"{name} has no rows.", self.data_set.name)
            first = found[0].values
            meant = mistaken_names([column for column in first if first[column] not in (None, "")], used)
            self.source.note_unused({column: right for column, right in meant.items() if right not in first}, name)
            rows += found
        return rows

    def _rows(self, name: str, required: Sequence[str]) -> list[Row]:
        # A JSON row may leave a key out, and a reader may add columns. The mapper checks those.
        checked_later = self.task.reader or name.lower().endswith(JSON_SUFFIXES)
        named = {column: keys for column, keys in columns_named_by(self.task) if not (checked_later or "." in column)}
        try:
            return list(self.data_set.rows(name, [*required, *named]))
        except BadInput:
            rows = rows_below_any(partial(self.data_set.rows, name), [*([column] for column in named), []])
            for column in (column for column in named if rows and column not in rows[0].values):
                raise missing_column(self.task, column, list(rows[0].values), rows[0].path) from None
            raise


def rows_below_any(read: Callable[[list[str]], Iterator[Row]], headings: Sequence[list[str]]) -> list[Row]:
    """The rows below the first of these headers that a table has, past any title. None where it has none."""
    for required in headings:
        try:
            return list(read(required))
        except BadInput as error:
            if "no column `" not in str(error):
                raise
    return []


def converted(row: Row, convert: Callable[[Row], Mapping[str, Any]] | None = None, /, **columns: Any) -> Row:
    """For readers: the row with further columns. If `convert` raises BadInput, the row is one that cannot be used."""
    try:
        further = convert(row) if convert else {}
    except BadInput as error:
        further = {PROBLEM: error}
    return replace(row, values={**row.values, **columns, **further})


def open_data(task: Task, benchmark: Benchmark, request: ReadOptions) -> DataSet | None:
    """None where a folder of local copies has none of this data set."""
    hub, folder = hub_id(task.data), benchmark.path.parent
    if task.data and not hub:
        if not status_of(path := folder / Path(task.data).expanduser()):
            raise task.error(f"there is no file or folder {path}.", "data")
        return LocalDataSet(path, folder)
    if root := request.copy:
        if hub and (named := folder_named_after(hub.repo, root)):
            return LocalDataSet(named)
        # A folder that holds no copy under a data set's name is taken for the copy itself.
        known = {repo for each in (benchmark, *bundled_benchmarks().values()) for repo in each.repos}
        of_others = len(benchmark.repos) > 1 and any(folder_named_after(repo, root) for repo in known)
        return None if of_others else LocalDataSet(root)
    if hub:
        return HubDataSet(hub.repo, str(request.source or "").partition("@")[2] or hub.revision)
    if "source" in benchmark.build_options:
        raise BadInput(f"{benchmark.name} is not on the hub. Give `kspeech build --source` your own copy of it.")
    if not task.reader:
        raise task.error("this task needs `data`.")
    return LocalDataSet(folder)


def tables_of(task: Task, data_set: DataSet, *, alone: bool) -> list[str]:
    """Those that the task's `files`, or else its config and split, pick. With `alone`, a single file is the table."""
    hub, single = hub_id(task.data), list(data_set.files) if data_set.only_file and alone else []
    if task.files:
        return data_set.tables(*task.patterns) or single
    if single and task.split and not hub:
        raise task.error(f"{task.data} is one file, which has no splits. Choose rows with `filter`.", "split")
    if data_set.only_file:
        return single
    if isinstance(data_set, HubDataSet):
        splits = data_set.splits(hub.config if hub else None)
    else:
        splits = _splits(data_set.tables(f"{hub.config}/*" if hub and hub.config else "*"), task.split)
    split = task.split or (next(iter(splits)) if len(splits) == 1 else "test")
    if splits and split not in splits:
        raise task.error(f"there is no split {split!r}. Set `split` to one of: {', '.join(splits)}.", "split")
    return [name for name in splits.get(split, ()) if name.lower().endswith(TABLES)]


def _splits(names: list[str], asked: str | None) -> dict[str, list[str]]:
    words = {name: re.sub(r"[\W_]+", "_", f"/{name.lower()}") for name in names}
    known = (*_USUAL_SPLITS, asked or "test")
    splits = {split: found for split in known if (found := [n for n in names if f"_{column_name(split)}_" in words[n]])}
    # Unless every table names a split, `test` in a name is just a word.
    return {"test": names} if not asked and set(names).difference(*splits.values()) else splits
