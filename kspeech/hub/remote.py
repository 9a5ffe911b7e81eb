"""A data set on the hub, of which only the parts that are read get downloaded."""

import io
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, cast

import orjson

from kspeech.cache import cache_folder, content_key
from kspeech.errors import BadInput, KspeechError
from kspeech.files import file_inside, replacing, write_bytes
from kspeech.hub.data_set import DataSet

_DOWNLOAD_BYTES = 2**25


class HubUnavailable(KspeechError):
    """The hub cannot be reached just now."""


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
