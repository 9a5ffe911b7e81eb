"""A text model in this process. Calls from many threads share its forward passes."""

import pkgutil
import threading
import time
from collections import deque
from functools import cached_property
from typing import Protocol

from pydantic import PositiveInt

from kspeech.errors import needs_extra
from kspeech.records import Device
from kspeech.runtime.local.continuous import ContinuousBatcher
from kspeech.runtime.local.weights import Weights
from kspeech.runtime.request import Request
from kspeech.runtime.text_models.completion import Completion
from kspeech.runtime.text_models.prompts import Prompter, Turn
from kspeech.settings import Engine, Settings

_GENERATORS = {"onnx": "onnx_generator:OnnxGenerator", "transformers": "torch_generator:TorchGenerator"}
_METHOD_VERSION = 1
"""Raise it with any change that alters replies."""


class LocalOptions(Settings):
    revision: str | None = None
    batch_size: PositiveInt = 16


class Generator(Protocol):
    """Made as `Generator(weights, device, batch_size)`."""

    context: int

    def step(self, waiting: deque[Turn]) -> None:
        """Take turns from `waiting` as there is room, and advance some. One that fails gets a `failure`."""


class LocalTextModel:
    def __init__(self, engine: Engine, device: Device) -> None:
        options = engine.options_as(LocalOptions)
        self.name, self.concurrency = engine.model, options.batch_size
        self._weights, self._engine, self._device = Weights(engine.model, options.revision), engine.engine, device
        self._loading = threading.Lock()

    @property
    def identity(self) -> str:
        return f"{self.version} by {self._engine} {_METHOD_VERSION} on {self._device}"

    @property
    def version(self) -> str:
        return f"{self.name}@{self._weights.version}"

    def complete(self, request: Request) -> Completion:
        with self._loading:
            steps, prompter = self._loaded
        started, turn = time.monotonic(), prompter.turn(request)
        steps.finish(turn)
        if turn.failure:
            raise turn.failure
        return prompter.completion(turn, time.monotonic() - started)

    @cached_property
    def _loaded(self) -> tuple[ContinuousBatcher[Turn], Prompter]:
        with needs_extra("gpu" if self._device == "cuda" else "cpu", "A local text model"):
            open_generator = pkgutil.resolve_name(f"{__package__}.{_GENERATORS[self._engine]}")
            generator: Generator = open_generator(self._weights, self._device, self.concurrency)
            return ContinuousBatcher(generator.step), Prompter(self._weights, generator.context)
