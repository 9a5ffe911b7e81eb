"""What every data set can do: list its files, and read their rows and the audio and images in them."""

import io
import posixpath
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, BinaryIO, ClassVar

import orjson

from kspeech.errors import BadInput
from kspeech.files.tables import TABLE_SUFFIXES, Row, column_name, read_rows
from kspeech.records import composed
from kspeech.runtime.cache import content_key

TABLES = (".parquet", *TABLE_SUFFIXES)

_FILE_TYPE = re.compile(r"binary|\barray: \w*list<|struct<(?:bytes: null, )?path: \w+(?:, bytes: null)?>")


class NumberedRow(Row):
    """A row that is not a line of text. `line` counts rows from 1."""

    def error(self, problem: str) -> BadInput:
        return BadInput(problem, f"{self.path}, row {self.line}")


class ClassName(str):
    """The name of a class that a Parquet file stores as its place in `names`."""

    names: Sequence[str]


@dataclass(frozen=True, slots=True)
class Media:
    """Where a clip or an image is: a whole file, or a cell of a Parquet file."""

    data_set: DataSet
    file: str
    column: str | None = None
    line: int = 0
    place: int | None = None
    """In a cell that holds a list."""
    name: str | None = None
    """The file name that the cell gives it."""

    @property
    def key(self) -> str:
        """Changes when the content does."""
        # A cell may hold only the name of its file.
        named = _named_file(self.data_set, self.file, self.name) if self.column else None
        digests = self.data_set.digests([self.file, named] if named else [self.file])
        return content_key(digests, self.column, self.line, self.place)


class DataSet(ABC):
    """Files are named by their path inside the data set, with forward slashes."""

    name: str
    only_file: Path | None = None
    """Set when the user named one file, and not a folder."""
    # With a buffer, a row group of any size is read a page at a time.
    _read_options: ClassVar[dict[str, Any]] = {"buffer_size": 2**20, "pre_buffer": False}

    @property
    @abstractmethod
    def revision(self) -> str:
        """The commit, or `LOCAL_COPY` for a folder that does not tell its own."""

    @property
    @abstractmethod
    def files(self) -> dict[str, int]:
        """Each file's size, in order of name."""

    @abstractmethod
    def path(self, name: str) -> Path:
        """The whole file on this machine. It is downloaded once."""

    @abstractmethod
    def digests(self, names: Sequence[str]) -> list[str]:
        """Each changes when its file does."""

    @abstractmethod
    def place(self, name: str = "") -> Path:
        """The file as its rows and messages name it."""

    def open(self, name: str) -> AbstractContextManager[BinaryIO]:
        return self.path(name).open("rb")

    def matching(self, pattern: str) -> list[str]:
        """The files that fit a glob pattern, in any letter case and below any folder."""
        wanted, above = f"*/{pattern.lower()}", self.place().absolute().name
        return [name for name in self.files if fnmatchcase(composed(f"/{above}/{name}").lower(), wanted)]

    def tables(self, *patterns: str) -> list[str]:
        """The tables that fit the first pattern that any fits."""
        found = ([name for name in self.matching(pattern) if name.lower().endswith(TABLES)] for pattern in patterns)
        return next(filter(None, found), [])

    def find(self, name: str, table: Path) -> Media | None:
        """The file that a cell of `table` names, from the table's folder or from the data set's."""
        folder = posixpath.dirname(str(table).replace("\\", "/").removeprefix(f"{self.place().as_posix()}/"))
        names = (posixpath.normpath(posixpath.join(start, name)) for start in (folder, ""))
        return next((Media(self, each) for each in names if each in self.files), None)

    def rows(self, name: str, required: Sequence[str] = ()) -> Iterator[Row]:
        """The rows of any table. Audio and images inside a Parquet file are left unread, as `Media`."""
        place = self.place(name)
        if not name.lower().endswith(".parquet"):
            rows = read_rows(path := self.path(name), required)
            yield from rows if path == place else (replace(row, path=place) for row in rows)
            return
        table = self._without_bytes(name)
        names = [column_name(column) for column in table.column_names]
        if missing := [column for column in required if column not in names]:
            raise BadInput(f"no column `{missing[0]}`. The file has: {', '.join(names)}.", place)
        if repeated := [column for column in names if names.count(column) > 1]:
            raise BadInput(f"two columns mean `{repeated[0]}`. Keep one.", place)
        about = table.schema.metadata
        embedded, classes = orjson.loads(about[b"embedded"]), _classes(about)
        cells = (values for batch in table.rename_columns(names).to_batches(1024) for values in batch.to_pylist())
        for line, values in enumerate(cells, 1):
            values |= {key: composed(cell) for key, cell in values.items() if isinstance(cell, str)}
            values |= {column: self._media(values[column], name, column, line) for column in embedded}
            values |= {column: classes[column].get(values[column]) for column in classes if column in values}
            yield NumberedRow(place, line, values)

    def cells(self, name: str, column: str, lines: Iterable[int]) -> Iterator[tuple[int, Any]]:
        """One column's cells in the rows with these `Row.line`s, in order. Other row groups are not read."""
        wanted = sorted(set(lines), reverse=True)
        with self._parquet(name) as file:
            heading = next(heading for heading in file.schema_arrow.names if column_name(heading) == column)
            end = 0
            for group in range(file.num_row_groups):
                first, end = end, end + file.metadata.row_group(group).num_rows
                if not wanted or wanted[-1] > end:
                    continue
                for batch in file.iter_batches(16, [group], [heading], use_threads=False):
                    while wanted and wanted[-1] <= first + len(batch):
                        yield wanted[-1], batch.column(0)[wanted.pop() - first - 1].as_py()
                    first += len(batch)
                    if not wanted or wanted[-1] > end:
                        break

    def _media(self, cell: Any, name: str, column: str, line: int, place: int | None = None) -> Any:
        if isinstance(cell, list):
            return [self._media(entry, name, column, line, place) for place, entry in enumerate(cell)]
        return None if cell is None else Media(self, name, column, line, place, cell.get("path"))

    def _without_bytes(self, name: str) -> Any:
        """Every column without its bytes or samples. The table's metadata names those that have some."""
        import pyarrow

        with self._parquet(name) as file:
            embedded = [each.name for each in file.schema_arrow if _FILE_TYPE.search(str(each.type))]
            paths = [leaf.path for leaf in file.schema if leaf.name == "path" and leaf.path.split(".")[0] in embedded]
            table = file.read([*(each for each in file.schema_arrow.names if each not in embedded), *paths], False)
            unnamed = pyarrow.repeat(pyarrow.scalar({"path": ""}), file.metadata.num_rows)
            for heading in (heading for heading in embedded if heading not in table.column_names):
                table = table.append_column(heading, unnamed)
            listed = {b"embedded": orjson.dumps(list(map(column_name, embedded)))}
            return table.replace_schema_metadata((file.schema_arrow.metadata or {}) | listed)

    @contextmanager
    def _parquet(self, name: str) -> Iterator[Any]:
        import pyarrow.parquet

        try:
            with self.open(name) as stream:
                yield pyarrow.parquet.ParquetFile(stream, **self._read_options)
        except (pyarrow.ArrowException, OSError) as error:
            problem = f"cannot be read as Parquet; it may be damaged or cut short ({error})."
            raise BadInput(problem, self.place(name)) from error


def _classes(metadata: Mapping[bytes, bytes]) -> dict[str, dict[int, ClassName]]:
    """By column and number, the names of what `datasets` stored as a `ClassLabel`."""
    features = orjson.loads(metadata.get(b"huggingface", b"{}")).get("info", {}).get("features", {})
    classes = {}
    for heading, feature in features.items():
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel":
            classes[column_name(heading)] = named = dict(enumerate(map(ClassName, feature["names"])))
            for name in named.values():
                name.names = feature["names"]
    return classes


def read_media[Key](wanted: Iterable[tuple[Key, Media]]) -> Iterator[tuple[Key, bytes | None]]:
    """Each key with its undecoded bytes, file by file. None where the row holds none."""
    files: dict[tuple[DataSet, str, str | None], dict[int, list[tuple[Key, int | None]]]] = {}
    for key, media in wanted:
        by_line = files.setdefault((media.data_set, media.file, media.column), defaultdict(list))
        by_line[media.line].append((key, media.place))
    for (data_set, name, column), by_line in files.items():
        for line, cell in data_set.cells(name, column, by_line) if column else [(0, data_set.path(name).read_bytes())]:
            for key, place in by_line[line]:
                yield key, _cell_bytes(data_set, name, cell if place is None else cell[place])


def _cell_bytes(data_set: DataSet, table: str, cell: object) -> bytes | None:
    """A cell holds a file, its samples, or its path."""
    if isinstance(cell, dict) and cell.get("sampling_rate") and isinstance((cell.get("array") or [None])[0], float):
        import soundfile

        soundfile.write(wav := io.BytesIO(), cell["array"], cell["sampling_rate"], "FLOAT", format="WAV")
        return wav.getvalue()
    if isinstance(cell, dict):
        cell = cell.get("bytes") or cell.get("path")
    if isinstance(cell, str) and (name := _named_file(data_set, table, cell)):
        return data_set.path(name).read_bytes()
    return cell if isinstance(cell, bytes) and cell else None


def _named_file(data_set: DataSet, table: str, name: str | None) -> str | None:
    """Cells often keep a path on the machine that wrote them, which is not followed."""
    with suppress(BadInput):
        return found.file if name and (found := data_set.find(name, data_set.place(table))) else None
    return None
