"""A data set on the hub, at a recorded commit, of which only the parts that are read get downloaded."""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, NamedTuple, cast

import huggingface_hub
import orjson

from kspeech.errors import BadInput, KspeechError
from kspeech.runtime.cache import Cache, cache_folder, content_key
from kspeech.sources.data_set import DataSet

HUB_PREFIX = "hf:"


class HubUnavailable(KspeechError):
    """The hub cannot be reached just now."""


class HubId(NamedTuple):
    repo: str
    config: str | None
    revision: str | None


def hub_id(name: str | None) -> HubId | None:
    """None for a name that is not meant as one."""
    if not (name and name.startswith(HUB_PREFIX)):
        return None
    if not (match := re.fullmatch(r"hf:(\w[\w.-]*/\w[\w.-]*)(?:/([^@]+))?(?:@(.+))?", name)):
        raise BadInput(f"{name!r} is not a data set id, which looks like hf:owner/name[/config][@revision].")
    return HubId(match[1], match[2], match[3])


class HubDataSet(DataSet):
    """A branch is resolved to its commit once. That commit, and all that is read from it, stay in the cache."""

    # Neighbouring columns then come in one request.
    _read_options: ClassVar[dict[str, Any]] = {"pre_buffer": True}

    def __init__(self, repo: str, revision: str | None = None) -> None:
        self.name, self._asked = repo, revision or "main"
        self._endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or None
        self._folder = cache_folder("hub")
        self._cache = Cache("hub", self._folder)

    @property
    def revision(self) -> str:
        return str(self._listing["commit"])

    @property
    def files(self) -> dict[str, int]:
        return cast(dict[str, int], self._listing["files"])

    def splits(self, config: str | None) -> dict[str, list[str]]:
        """The files of each split of a config, as `datasets` finds them from the card or from their names."""

        def find() -> bytes:
            import datasets

            # Or it would report each use to a server that the user did not name.
            datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False
            name = f"hf://datasets/{self.name}"
            try:
                builder = datasets.load_dataset_builder(name, config, revision=revision, cache_dir=str(self._folder))
            except (ValueError, datasets.exceptions.DataFilesNotFoundError) as error:
                raise BadInput(str(error).partition("\nExample of usage")[0], self.name) from error
            splits = builder.config.data_files.items()
            return orjson.dumps(
                {str(split): [url.partition(f"{revision}/")[2] for url in urls] for split, urls in splits}
            )

        revision = self.revision
        return cast(dict[str, list[str]], orjson.loads(self._once(find, "splits", revision, config)))

    def path(self, name: str) -> Path:
        where: dict[str, Any] = {"repo_type": "dataset", "revision": self.revision, "endpoint": self._endpoint}
        with _explained(self.name):
            return Path(huggingface_hub.hf_hub_download(self.name, self._listed(name), cache_dir=self._folder, **where))

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        """Each read is one range request, with no reading ahead into columns that nobody wants."""
        path = f"datasets/{self.name}@{self.revision}/{self._listed(name)}"
        hub = huggingface_hub.HfFileSystem(endpoint=self._endpoint)
        with _explained(self.name), hub.open(path, cache_type="none", size=self.files[name]) as file:
            yield cast(BinaryIO, file)

    def digests(self, names: Sequence[str]) -> list[str]:
        return [content_key(self.name, self.revision, name) for name in names]

    def place(self, name: str = "") -> Path:
        return Path(self.name, name)

    def _listed(self, name: str) -> str:
        if name not in self.files:
            raise BadInput(f"it has no file {name!r} at commit {self.revision}.", self.name)
        return name

    def _without_bytes(self, name: str) -> Any:
        import pyarrow.feather

        def fetch() -> bytes:
            pyarrow.feather.write_feather(DataSet._without_bytes(self, name), stored := io.BytesIO())
            return stored.getvalue()

        return pyarrow.feather.read_table(io.BytesIO(self._once(fetch, "table", self.revision, name)))

    @cached_property
    def _listing(self) -> dict[str, Any]:
        def fetch() -> bytes:
            api = huggingface_hub.HfApi(self._endpoint)
            info = api.dataset_info(self.name, revision=self._asked, files_metadata=True, timeout=60)
            sizes = sorted((file.rfilename, file.size or 0) for file in info.siblings or ())
            return orjson.dumps({"commit": info.sha, "files": dict(sizes)})

        return cast(dict[str, Any], orjson.loads(self._once(fetch, "listing", self._asked)))

    def _once(self, fetch: Callable[[], bytes], *what: object) -> bytes:
        if (found := self._cache.get(key := content_key(self.name, *what))) is None:
            with _explained(self.name):
                self._cache.put(key, found := fetch())
        return found


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    from huggingface_hub import constants, errors

    constants.HF_HUB_DISABLE_TELEMETRY = True
    copy = "or read a local copy of it"
    try:
        yield
    except (
        errors.HTTPError,  # type: ignore[attr-defined]
        errors.LocalEntryNotFoundError,
        errors.OfflineModeIsEnabled,
        ConnectionError,
        FileNotFoundError,
    ) as error:
        # The libraries wrap the hub's answer in errors of their own.
        cause = error if isinstance(error, errors.HfHubHTTPError) else error.__cause__
        if not isinstance(cause, errors.HfHubHTTPError):
            problem = f"{repo}: the hub cannot be reached ({cause or error}). Repeat the command when it can, {copy}."
            raise HubUnavailable(problem) from error
        if isinstance(cause, errors.GatedRepoError):
            terms = f"Accept its terms at https://huggingface.co/datasets/{repo}"
            problem = f"this data set is gated. {terms} and run `hf auth login`, {copy}."
        elif isinstance(cause, errors.RevisionNotFoundError):
            problem = "the hub has no such revision of this data set."
        elif isinstance(cause, errors.RepositoryNotFoundError):
            problem = f"the hub has no such data set, or it is private. Check the name, run `hf auth login`, {copy}."
        elif (status := cause.response.status_code) in (401, 403):
            problem = f"the hub refused access ({status}). Run `hf auth login`, {copy}."
        else:
            raise HubUnavailable(f"{repo}: the hub answered {status}. Repeat the command later, {copy}.") from error
        raise BadInput(problem, repo) from error
