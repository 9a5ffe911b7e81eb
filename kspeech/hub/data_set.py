"""What every data set can do: list its files, and read their rows and cells."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, BinaryIO

from kspeech.errors import BadInput
from kspeech.records import composed
from kspeech.tables import Row, column_name, read_rows


class ParquetRow(Row):
    """`line` counts rows from 1."""

    def error(self, problem: str) -> BadInput:
        return BadInput(problem, f"{self.path}, row {self.line}")


class DataSet(ABC):
    """Files are named by their path inside the data set, with forward slashes."""

    name: str
    only_file: Path | None = None
    """Set when the user named one file, and not a folder."""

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
    def open(self, name: str) -> BinaryIO:
        """The file, of which only the parts that are read get downloaded."""

    @abstractmethod
    def stamp(self, name: str) -> str:
        """Changes when the file does."""

    @abstractmethod
    def _place(self, name: str) -> Path:
        """The file as messages name it."""

    def matching(self, pattern: str) -> list[str]:
        """The files that fit a glob pattern, in any letter case and below any folder."""
        wanted = f"*/{pattern.lower()}"
        above = self._place("").absolute().name
        return [name for name in self.files if fnmatchcase(composed(f"/{above}/{name}").lower(), wanted)]

    def columns(self, name: str) -> list[str]:
        """The columns of a Parquet file, spelled as `column_name` does."""
        return [column_name(column) for column in self._text_table(name).column_names]

    def rows(self, name: str, required: Sequence[str] = ()) -> Iterator[Row]:
        """The rows of a Parquet file or of any table. Embedded audio is left unread: see `read_media`."""
        if not name.lower().endswith(".parquet"):
            yield from read_rows(self.path(name), required)
            return
        table, place = self._text_table(name), self._place(name)
        names = [column_name(column) for column in table.column_names]
        if missing := [column for column in required if column not in names]:
            raise BadInput(f"no column `{missing[0]}`. The file has: {', '.join(names)}.", place)
        if repeated := [column for column in names if names.count(column) > 1]:
            raise BadInput(f"two columns mean `{repeated[0]}`. Keep one.", place)
        rows = (values for batch in table.rename_columns(names).to_batches(1024) for values in batch.to_pylist())
        for number, values in enumerate(rows, 1):
            text = {key: composed(cell) if isinstance(cell, str) else cell for key, cell in values.items()}
            yield ParquetRow(place, number, text)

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

    def _text_table(self, name: str) -> Any:
        """Every column, with nulls in place of those that hold bytes or samples."""
        import pyarrow

        with self._parquet(name) as file:
            light = [field.name for field in file.schema_arrow if not _is_heavy(field)]
            table = file.read(light, use_threads=False)
            for field in file.schema_arrow:
                if field.name not in light:
                    table = table.append_column(field.name, pyarrow.nulls(file.metadata.num_rows))
            return table

    @contextmanager
    def _parquet(self, name: str) -> Iterator[Any]:
        import pyarrow.parquet

        with self.open(name) as stream:
            try:
                yield pyarrow.parquet.ParquetFile(stream, **self._read_options)
            except (pyarrow.ArrowException, OSError) as error:
                problem = f"cannot be read as Parquet; it may be damaged or cut short ({error})."
                raise BadInput(problem, self._place(name)) from error

    @property
    def _read_options(self) -> dict[str, Any]:
        # With a buffer, a row group of any size is read a page at a time.
        return {"buffer_size": 2**20, "pre_buffer": False}


def _is_heavy(field: Any) -> bool:
    return bool(re.search(r"binary|\barray: \w*list<", str(field.type)))
