"""YAML settings, bundled or the user's own, and the profile that says which engines do the work."""

import importlib.util
import json
import math
import pkgutil
import shutil
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any, Self, cast

import yaml
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationError, model_validator

import kspeech.configs
from kspeech.errors import BadInput, unknown_name
from kspeech.files import read_text
from kspeech.files.tables import MAX_DEPTH, explain
from kspeech.records import Device, composed
from kspeech.workers import Workers

CONFIGS = Path(kspeech.configs.__file__).parent

_MAX_YAML_VALUES = 1_000_000


class Settings(BaseModel):
    """Base of everything read from YAML. A mistyped key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _keys_as_text(cls, values: Any) -> Any:
        """Settings are sent, stored and hashed as JSON, where `logit_bias: {50256: -100}` has the key "50256"."""
        return _with_text_keys(values)


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, dict):
        names = (key if isinstance(key, str) else json.dumps(key, default=str) for key in value)
        return dict(zip(names, map(_with_text_keys, value.values()), strict=True))
    return list(map(_with_text_keys, value)) if isinstance(value, list) else value


class Engine(Settings):
    """A voice, recognizer or text model: the code that runs it and the weights that it runs."""

    engine: str
    model: str
    """Hub id, local folder, or the name that the server knows."""
    base_url: str | None = None
    options: dict[str, Any] = Field(default_factory=dict)
    """Checked by the engine, with `options_as`."""
    fallback: Engine | None = Field(default=None, exclude=True)
    """The voice for a new folder when this one's weights cannot be had. It is no part of any key."""

    @property
    def with_fallbacks(self) -> list[Engine]:
        return [self, *(self.fallback.with_fallbacks if self.fallback else ())]

    def options_as[S: BaseModel](self, shape: type[S]) -> S:
        return validated(shape, self.options, f"the options of engine '{self.engine}'")


class Profile(Settings):
    name: str
    device: Device
    voice: Engine
    recognizer: Engine
    text_model: Engine
    _workers: Workers | None = PrivateAttr(default=None)

    @model_validator(mode="after")
    def _only_the_voice_falls_back(self) -> Self:
        if self.recognizer.fallback or self.text_model.fallback:
            raise ValueError("only the voice can have a `fallback`")
        return self

    @property
    def workers(self) -> Workers | None:
        """Where the engines run, when not in this process. It comes from the command, never from the file."""
        return self._workers


def validated[S: BaseModel](shape: type[S], values: object, origin: Path | str) -> S:
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        raise BadInput(explain(error), origin) from error


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Gives only values that JSON can hold. A date stays as it is written."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            value = super().construct_object(node, deep)
            if isinstance(value, bytes | set):
                raise ValueError("only text, numbers, lists and `key: value` can be used")
            if (type(value) is int and not -(2**63) <= value < 2**64) or (
                type(value) is float and not math.isfinite(value)
            ):
                raise ValueError("the number is out of range")
        except (ValueError, LookupError, AttributeError) as error:
            shown = node.value[:40] if isinstance(node.value, str) else "this value"
            problem = f"{shown} cannot be read ({error}). If it is text, put it in quotation marks"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from error
        return node.value if isinstance(value, date) else value


def _require_bounded(text: str) -> None:
    """Loading recurses, and a few aliases can stand for millions of values, so measure the text first."""
    anchored: dict[str | None, tuple[int, int]] = {}
    around: list[tuple[str | None, int, int]] = []
    values = deepest = 0
    for event in yaml.parse(text, _Loader):
        problem = None
        if isinstance(event, yaml.ScalarEvent):
            values += 1 + len(event.value) // 100
            anchored[event.anchor] = (1 + len(event.value) // 100, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            around.append((event.anchor, values, deepest))
            values, deepest = values + 1, len(around)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before, deepest_before = around.pop()
            anchored[anchor] = (values - before, deepest - len(around))
            deepest = max(deepest, deepest_before)
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _, _ in around):
                problem = f"the anchor &{event.anchor} contains itself"
            size, depth = anchored.get(event.anchor, (0, 0))
            values, deepest = values + size, max(deepest, len(around) + depth)
        if deepest > MAX_DEPTH or values > _MAX_YAML_VALUES:
            problem = f"it is over the limit of {MAX_DEPTH} levels or {_MAX_YAML_VALUES:,} values, counting aliases"
        if problem:
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=cast(yaml.Mark, event.start_mark))


def read_yaml(path: Path) -> Any:
    text = composed(read_text(path))
    try:
        _require_bounded(text)
        return yaml.load(text, _Loader)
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
