"""A model's files, from the hub or a folder, and the converted copies that are kept in the cache."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import filelock

from kspeech.cache import cache_folder, content_key
from kspeech.errors import BadInput, ModelUnavailable
from kspeech.files import is_file, is_folder
from kspeech.progress import say
from kspeech.tables import read_json

MODEL_FILES = ("*.json", "*.txt", "*.jinja", "*.model", "model*.safetensors")


class Weights:
    """One version of a model. A hub model stays at the commit that is already on this machine."""

    def __init__(self, model: str, revision: str | None = None, files: Sequence[str] = MODEL_FILES) -> None:
        self.name, self._revision, self._files = model, revision, files
        self._own_folder = path if is_folder(path := Path(model).expanduser()) else None

    @cached_property
    def version(self) -> str:
        """The hub commit, or a hash of the names, sizes and dates of a folder's files."""
        if not self._own_folder:
            return self._config_path.parent.name
        files = sorted((path.name, path.stat()) for path in self._own_folder.iterdir() if is_file(path))
        return content_key([(name, stat.st_size, stat.st_mtime_ns) for name, stat in files])

    @cached_property
    def config(self) -> dict[str, Any]:
        return dict(read_json(self._config_path))

    @cached_property
    def folder(self) -> Path:
        """Downloads whatever is missing."""
        if self._own_folder:
            return self._own_folder
        import huggingface_hub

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
            return self._own_folder / "config.json"
        import huggingface_hub

        with self._from_hub():
            known = huggingface_hub.try_to_load_from_cache(self.name, "config.json", revision=self._revision)
            if isinstance(known, str):
                return Path(known)
            return Path(huggingface_hub.hf_hub_download(self.name, "config.json", revision=self._revision))

    @contextmanager
    def _from_hub(self) -> Iterator[None]:
        from huggingface_hub import constants, errors

        constants.HF_HUB_DISABLE_TELEMETRY = True
        try:
            yield
        except errors.HFValidationError as error:
            raise BadInput(f"The model {self.name!r} is neither a folder nor a hub id.") from error
        except Exception as error:  # The client lets its HTTP library's own errors through.
            raise ModelUnavailable(
                f"{self.name} could not be downloaded from the Hugging Face hub: {' '.join(str(error).split())}\n"
                "Check its name, the connection and, for a gated model, `hf auth login`; or name a folder instead."
            ) from error
