"""A data set's files, on the hub at a recorded commit or in a local copy, read without torch or `datasets`."""

import io
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, cast

import orjson

from kspeech.cache import cache_folder, content_key
from kspeech.errors import BadInput, KspeechError
from kspeech.files import file_inside, replacing, write_bytes
from kspeech.records import composed
from kspeech.tables import Row, column_name, read_rows

Key = TypeVar("Key")

HUB = "hub"
LOCAL_COPY = "local copy"

_COMMIT = re.compile(r"[0-9a-f]{40}")
_DOWNLOAD_BYTES = 2**25
_LFS_POINTER = b"version https://git-lfs"


class HubUnavailable(KspeechError):
    """The hub cannot be reached just now."""


class ParquetRow(Row):
    """`line` counts rows from 1."""

    def error(self, problem: str) -> BadInput:
        return BadInput(problem, f"{self.path}, row {self.line}")


class DataSet(ABC):
    """Files are named by their path inside the data set, with forward slashes."""

    name: str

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


class LocalDataSet(DataSet):
    """A folder, as `hf download` or `git clone` leaves it, or one file of it."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise BadInput("there is no such file or folder.", path)
        self.name = str(path)
        self._single = path.name if path.is_file() else None
        self.folder = path.parent if self._single else path

    @cached_property
    def revision(self) -> str:
        if _COMMIT.fullmatch(self.folder.resolve().name):
            return self.folder.resolve().name
        note = next(self.folder.glob(".cache/huggingface/download/**/*.metadata"), None)
        commit = _COMMIT.match(note.read_text(errors="replace")) if note else None
        return commit[0] if commit else LOCAL_COPY

    @cached_property
    def files(self) -> dict[str, int]:
        if self._single:
            return {self._single: (self.folder / self._single).stat().st_size}
        sizes = {}
        for root, folders, names in os.walk(self.folder):
            folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
            for path in (Path(root, name) for name in names if not name.startswith((".", "~$"))):
                if path.is_file():
                    sizes[path.relative_to(self.folder).as_posix()] = path.stat().st_size
        return dict(sorted(sizes.items()))

    def path(self, name: str) -> Path:
        # Only listed files are read, so a name that comes from the data cannot lead elsewhere.
        if name not in self.files:
            raise BadInput(f"it has no file {name!r}.", self.name)
        path = self._place(name)
        if self.files[name] < 1024 and path.read_bytes().startswith(_LFS_POINTER):
            raise BadInput("this is a Git LFS pointer, not the data. Run `git lfs pull` in the copy.", path)
        return path

    def open(self, name: str) -> BinaryIO:
        return self.path(name).open("rb")

    def stamp(self, name: str) -> str:
        path = self._place(name).resolve()
        return f"{path}:{self.files[name]}:{path.stat().st_mtime_ns}"

    def _place(self, name: str) -> Path:
        return self.folder / name


class HubDataSet(DataSet):
    """A branch is resolved to its commit once. That commit, and all that is read from it, stay in the cache."""

    def __init__(self, repo: str, revision: str | None = None) -> None:
        if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repo):
            raise BadInput(f"{repo!r} is not a data set id, which looks like owner/name.")
        self.name, self._asked = repo, revision or "main"
        self._folder = cache_folder("hub", repo.replace("/", "--")).resolve()

    @property
    def revision(self) -> str:
        return str(self._listing["commit"])

    @property
    def files(self) -> dict[str, int]:
        return cast(dict[str, int], self._listing["files"])

    def path(self, name: str) -> Path:
        path = file_inside(self._folder, f"{self.revision}/{name}")
        if not path.exists():
            with self.open(name) as remote, replacing(path) as partial, partial.open("wb") as file:
                shutil.copyfileobj(remote, file, _DOWNLOAD_BYTES)
        return path

    def open(self, name: str) -> BinaryIO:
        from huggingface_hub import hf_hub_url

        if name not in self.files:
            raise BadInput(f"it has no file {name!r} at commit {self.revision}.", self.name)
        url = hf_hub_url(self.name, name, repo_type="dataset", revision=self.revision, endpoint=_endpoint())
        return cast(BinaryIO, _RemoteFile(self.name, url, self.files[name]))

    def stamp(self, name: str) -> str:
        return f"{self.name}@{self.revision}/{name}"

    def _place(self, name: str) -> Path:
        return Path(self.name, name)

    @property
    def _read_options(self) -> dict[str, Any]:
        # Neighbouring columns then come in one request.
        return {"pre_buffer": True}

    def _text_table(self, name: str) -> Any:
        import pyarrow.feather

        path = self._folder / f"{content_key(self.stamp(name))}.arrow"
        if not path.exists():
            with replacing(path) as partial:
                pyarrow.feather.write_feather(super()._text_table(name), partial)
        return pyarrow.feather.read_table(path)

    @cached_property
    def _listing(self) -> dict[str, Any]:
        path = self._folder / f"{content_key(self._asked)}.json"
        if not path.exists():
            from huggingface_hub import HfApi

            with _explained(self.name):
                api = HfApi(_endpoint())
                info = api.dataset_info(self.name, revision=self._asked, files_metadata=True, timeout=60)
            sizes = sorted((file.rfilename, file.size or 0) for file in info.siblings or ())
            write_bytes(path, orjson.dumps({"commit": info.sha, "files": dict(sizes)}))
        return cast(dict[str, Any], orjson.loads(path.read_bytes()))


def _endpoint() -> str | None:
    return os.environ.get("HF_ENDPOINT", "").rstrip("/") or None


class _RemoteFile(io.RawIOBase):
    """Each read is one range request, with no reading ahead into columns that nobody wants."""

    def __init__(self, repo: str, url: str, size: int) -> None:
        self._repo, self._url, self._size, self._position = repo, url, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        from huggingface_hub.utils import build_hf_headers, hf_raise_for_status, http_backoff  # type: ignore[attr-defined]

        start, end = self._position, self._size if size < 0 else min(self._position + size, self._size)
        if end <= start:
            return b""
        with _explained(self._repo):
            headers = {**build_hf_headers(), "Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
            response = http_backoff("GET", self._url, headers=headers, timeout=60)
            hf_raise_for_status(response)
        data: bytes = response.content if response.status_code == 206 else response.content[start:end]
        if len(data) != end - start:
            raise HubUnavailable(f"{self._repo}: the hub sent part of a file. Repeat the command to continue.")
        self._position = end
        return data


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    from huggingface_hub import constants, errors

    constants.HF_HUB_DISABLE_TELEMETRY = True
    copy = "or read a local copy of it"
    try:
        yield
    except errors.GatedRepoError as error:
        advice = f"Accept its terms at https://huggingface.co/datasets/{repo} and run `hf auth login`, {copy}."
        raise BadInput(f"this data set is gated. {advice}", repo) from error
    except errors.RevisionNotFoundError as error:
        raise BadInput("the hub has no such revision of this data set.", repo) from error
    except errors.RepositoryNotFoundError as error:
        problem = f"the hub has no such data set, or it is private. Check the name, run `hf auth login`, {copy}."
        raise BadInput(problem, repo) from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if status in (401, 403):
            raise BadInput(f"the hub refused access ({status}). Run `hf auth login`, {copy}.", repo) from error
        raise HubUnavailable(f"{repo}: the hub answered {status}. Repeat the command later, {copy}.") from error
    except (errors.HTTPError, OSError) as error:  # type: ignore[attr-defined]
        problem = f"{repo}: the hub cannot be reached ({error}). Repeat the command when it can, {copy}."
        raise HubUnavailable(problem) from error


def is_hub(source: str | Path) -> bool:
    """Whether a `--source` is `hub` or `hub@REVISION`, rather than a path."""
    return isinstance(source, str) and source.partition("@")[0] == HUB


def open_data_set(repo: str, source: str | Path = HUB) -> DataSet:
    """`repo` on the hub when `source` is `hub` or `hub@REVISION`; otherwise the local copy at `source`."""
    if is_hub(source):
        return HubDataSet(repo, str(source).partition("@")[2])
    return LocalDataSet(Path(source).expanduser())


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


def read_media(wanted: Iterable[tuple[Key, Media]]) -> Iterator[tuple[Key, bytes | None]]:
    """Each key with its undecoded bytes, file by file. None where the row holds no audio."""
    keys: dict[tuple[DataSet, str, str | None], dict[int, list[Key]]] = defaultdict(lambda: defaultdict(list))
    for key, media in wanted:
        keys[media.data_set, media.file, media.column][media.line].append(key)
    for (data_set, name, column), by_line in keys.items():
        for line, cell in data_set.cells(name, column, by_line) if column else [(0, _whole(data_set, name))]:
            data = _cell_bytes(data_set, cell)
            yield from ((key, data) for key in by_line[line])


def _whole(data_set: DataSet, name: str) -> bytes:
    with data_set.open(name) as file:
        return file.read()


def _cell_bytes(data_set: DataSet, cell: object) -> bytes | None:
    """An audio cell holds the file itself, or the path of one in the same data set."""
    if isinstance(cell, dict):
        cell = cell.get("bytes") or cell.get("path")
    if isinstance(cell, str) and cell in data_set.files:
        return _whole(data_set, cell)
    return cell if isinstance(cell, bytes) and cell else None
