"""A model's files, from the hub or a folder, and the converted copies that are kept in the cache."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import filelock
import huggingface_hub
import huggingface_hub.constants
import huggingface_hub.errors

from kspeech.errors import BadInput, ModelUnavailable
from kspeech.files import is_file, is_folder
from kspeech.files.tables import read_json
from kspeech.progress import say
from kspeech.runtime.cache import cache_folder, content_key, file_digests

_TENSORS = "model*.safetensors"
MODEL_FILES = ("*.json", "*.txt", "*.jinja", "*.model", _TENSORS)
_NOT_WEIGHTS = (".", "__pycache__", "optimizer")
"""How such names begin. A trainer's optimizer state is several times the size of the model."""
_PROBE_SECONDS = 10


def version_of(path: Path, patterns: Sequence[str] = ("**/*",)) -> str:
    """A hash of a file, or of a folder's files that match. By content, so that a copy on a worker has the same."""
    found = {file for pattern in patterns for file in path.glob(pattern)}
    names = sorted(file.relative_to(path).parts for file in found) if is_folder(path) else [()]
    kept = [name for name in names if not any(part.startswith(_NOT_WEIGHTS) for part in name)]
    files = {name: file for name in kept if is_file(file := path.joinpath(*name))}
    try:
        return content_key(list(zip(files, file_digests(files.values()), strict=True)))
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}.", error.filename or path) from error


class Weights:
    """One version of a model. A hub model stays at the commit that is already on this machine."""

    def __init__(
        self,
        model: str,
        revision: str | None = None,
        files: Sequence[str] = MODEL_FILES,
        config_file: str = "config.json",
    ) -> None:
        self.name, self._revision, self._files, self._config_file = model, revision, files, config_file
        self._own_folder = path if is_folder(path := Path(model).expanduser()) else None

    @cached_property
    def version(self) -> str:
        """The hub commit, or a hash of a folder's own files and of those below it that are read."""
        if not self._own_folder:
            return self._config_path.parents[self._config_file.count("/")].name
        return version_of(self._own_folder, ["*", *self._files])

    def in_format(self, tensors: str) -> Weights:
        """The same model, with the files that match `tensors` in place of those that transformers reads."""
        return Weights(self.name, self._revision, [tensors if each == _TENSORS else each for each in self._files])

    @cached_property
    def config(self) -> dict[str, Any]:
        return dict(read_json(self._config_path))

    @property
    def model_type(self) -> str:
        """Empty for a folder that is not in the format of transformers."""
        return str(self.config.get("model_type", "")) if is_file(self._config_path) else ""

    @cached_property
    def folder(self) -> Path:
        """Downloads whatever is missing."""
        if self._own_folder:
            return self._own_folder
        files = list(self._files)
        fetch = partial(huggingface_hub.snapshot_download, self.name, revision=self.version, allow_patterns=files)
        # Offline, the client can tell that files are missing only after it has once listed the repository.
        listed = cache_folder("models", "listed") / content_key(str(self._config_path), files)
        with self._from_hub():
            if listed.exists():
                with suppress(huggingface_hub.errors.LocalEntryNotFoundError):
                    return Path(fetch(local_files_only=True))
            folder = Path(fetch())
        listed.touch()
        return folder

    def probe(self) -> None:
        """Raises ModelUnavailable after one request, where a download would retry for minutes."""
        file: dict[str, Any] = {"repo_id": self.name, "filename": self._config_file, "revision": self._revision}
        with self._from_hub():
            if not (self._own_folder or isinstance(huggingface_hub.try_to_load_from_cache(**file), str)):
                huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(**file), timeout=_PROBE_SECONDS)

    def end_tokens(self, tokenizer: Any) -> frozenset[int]:
        """Every token that ends a reply. Some checkpoints name them in the tokenizer, others in a config."""
        path = self.folder / "generation_config.json"
        named = read_json(path).get("eos_token_id") if is_file(path) else None
        tokens = [*(named if isinstance(named, list) else [named]), tokenizer.eos_token_id]
        return frozenset(token for token in tokens if token is not None)

    def converted(self, form: str, convert: Callable[[Path], None]) -> Path:
        """The cache folder that `convert` fills, once for each version of the weights and each `form`."""
        target = cache_folder("models") / f"{Path(self.name).name}-{form}-{self.version[:12]}"
        with filelock.FileLock(f"{target}.lock"):
            if not target.exists():
                say(f"Preparing {self.name} for the CPU. This happens once; the result is kept in {target}.")
                unfinished = Path(f"{target}.partial")
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                try:
                    convert(unfinished)
                    unfinished.rename(target)
                finally:
                    shutil.rmtree(unfinished, ignore_errors=True)
        return target

    @cached_property
    def _config_path(self) -> Path:
        if self._own_folder:
            return self._own_folder / self._config_file
        with self._from_hub():
            known = huggingface_hub.try_to_load_from_cache(self.name, self._config_file, revision=self._revision)
            if isinstance(known, str):
                return Path(known)
            return Path(huggingface_hub.hf_hub_download(self.name, self._config_file, revision=self._revision))

    @contextmanager
    def _from_hub(self) -> Iterator[None]:
        huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
        try:
            yield
        except huggingface_hub.errors.HFValidationError as error:
            raise BadInput(f"The model {self.name!r} is neither a folder nor a hub id.") from error
        except Exception as error:  # The client lets its HTTP library's own errors through.
            raise ModelUnavailable(
                f"{self.name} could not be downloaded from the Hugging Face hub: {' '.join(str(error).split())}\n"
                "Check its name, the connection and, for a gated model, `hf auth login`; or name a folder instead."
            ) from error
