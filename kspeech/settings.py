"""YAML settings, bundled or the user's own, and the profile that says which engines do the work."""

import importlib.util
import pkgutil
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationError

import kspeech.configs
from kspeech.errors import BadInput, unknown_name
from kspeech.files import read_text
from kspeech.records import composed
from kspeech.tables import explain
from kspeech.workers import Workers

CONFIGS = Path(kspeech.configs.__file__).parent

Device = Literal["cpu", "cuda"]


class Settings(BaseModel):
    """Base of everything read from YAML. A mistyped key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Engine(Settings):
    """A voice, recognizer or text model: the code that runs it and the weights that it runs."""

    engine: str
    model: str
    """Hub id, local folder, or the name that the server knows."""
    base_url: str | None = None
    options: dict[str, Any] = Field(default_factory=dict)
    """Checked by the engine, with `options_as`."""

    def options_as[S: BaseModel](self, shape: type[S]) -> S:
        return validated(shape, self.options, f"the options of engine '{self.engine}'")


class Profile(Settings):
    name: str
    device: Device
    voice: Engine
    recognizer: Engine
    text_model: Engine
    _workers: Workers | None = PrivateAttr(default=None)

    @property
    def workers(self) -> Workers | None:
        """Where the engines run, when not in this process. It comes from the command, never from the file."""
        return self._workers


def validated[S: BaseModel](shape: type[S], values: object, origin: Path | str) -> S:
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        raise BadInput(explain(error), origin) from error


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(composed(read_text(path)), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise BadInput(f"not valid YAML: {error.problem}.", path, line) from error
    except yaml.YAMLError as error:
        raise BadInput(f"not valid YAML: {error}.", path) from error


def bundled_names(folder: str) -> list[str]:
    return sorted(path.stem for path in (CONFIGS / folder).glob("*.yaml"))


def config_path(folder: str, name: str | Path) -> Path:
    """The user's YAML file, or the bundled one of that name in `configs/<folder>`."""
    if Path(name).suffix.lower() in (".yaml", ".yml"):
        return Path(name)
    if str(name).lower() not in bundled_names(folder):
        raise unknown_name(folder.removesuffix("s"), str(name), bundled_names(folder))
    return CONFIGS / folder / f"{str(name).lower()}.yaml"


def read_config(folder: str, name: str | Path) -> dict[str, Any]:
    """A config's values. `extends: NAME` takes every key that the file lacks from a bundled config."""
    path = config_path(folder, name)
    values = read_yaml(path)
    if not isinstance(values, dict):
        raise BadInput("expected lines of `key: value`.", path)
    base = values.pop("extends", None)
    if base is not None and base not in bundled_names(folder):
        raise BadInput(f"`extends` must be one of: {', '.join(bundled_names(folder))}.", path)
    return {**(read_config(folder, base) if base else {}), **values, "name": values.get("name", path.stem)}


def has_cuda() -> bool:
    # Importing torch takes seconds, so rule out the common case without it.
    if not (shutil.which("nvidia-smi") and importlib.util.find_spec("torch")):
        return False
    import torch

    return bool(torch.cuda.is_available())


def load_profile(name: str | Path | None = None, workers: Workers | None = None) -> Profile:
    """The named profile; without a name, `gpu` when this machine or the named cluster has a GPU, else `cpu`."""
    chosen = name or ("gpu" if (workers.cluster.gpus if workers and workers.address else has_cuda()) else "cpu")
    profile = validated(Profile, read_config("profiles", chosen), config_path("profiles", chosen))
    profile._workers = workers
    return profile


def look_up(table: Mapping[str, str], name: str, kind: str) -> Any:
    """Import the `module:attribute` that a table lists under `name`."""
    if name not in table:
        raise unknown_name(kind, name, table)
    return pkgutil.resolve_name(table[name])
