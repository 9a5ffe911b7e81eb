"""The clips of a data set, as undecoded bytes."""

import io
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kspeech.cache import content_key
from kspeech.hub.data_set import DataSet
from kspeech.hub.local import LocalDataSet


@dataclass(frozen=True)
class Media:
    """Where a clip is: a whole file, or a cell of a Parquet file."""

    data_set: DataSet
    file: str
    column: str | None = None
    line: int = 0

    @property
    def key(self) -> str:
        return content_key(self.data_set.stamp(self.file), self.column, self.line)

    @property
    def local_file(self) -> Path | None:
        return self.data_set.folder / self.file if isinstance(self.data_set, LocalDataSet) else None


def read_media[Key](wanted: Iterable[tuple[Key, Media]]) -> Iterator[tuple[Key, bytes | None]]:
    """Each key with its undecoded bytes, file by file. None where the row holds no audio."""
    keys: dict[tuple[DataSet, str, str | None], dict[int, list[Key]]] = defaultdict(lambda: defaultdict(list))
    for key, media in wanted:
        keys[media.data_set, media.file, media.column][media.line].append(key)
    for (data_set, name, column), by_line in keys.items():
        for line, cell in data_set.cells(name, column, by_line) if column else [(0, _whole(data_set, name))]:
            data = _cell_bytes(data_set, name, cell)
            yield from ((key, data) for key in by_line[line])


def _whole(data_set: DataSet, name: str) -> bytes:
    with data_set.open(name) as file:
        return file.read()


def _cell_bytes(data_set: DataSet, table: str, cell: object) -> bytes | None:
    """An audio cell holds a file, its samples, or its path from the data set's root or from the table."""
    if isinstance(cell, dict) and cell.get("sampling_rate") and isinstance((cell.get("array") or [None])[0], float):
        import soundfile

        soundfile.write(wav := io.BytesIO(), cell["array"], cell["sampling_rate"], "FLOAT", format="WAV")
        return wav.getvalue()
    if isinstance(cell, dict):
        cell = cell.get("bytes") or cell.get("path")
    if isinstance(cell, str):
        names = (posixpath.normpath(posixpath.join(start, cell)) for start in ("", posixpath.dirname(table)))
        return next((_whole(data_set, name) for name in names if name in data_set.files), None)
    return cell if isinstance(cell, bytes) and cell else None
