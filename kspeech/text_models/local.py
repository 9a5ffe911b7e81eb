"""A text model in this process. Calls from many threads share its forward passes."""

import pkgutil
import threading
import time
from collections import deque
from functools import cached_property
from typing import ClassVar, Protocol

from pydantic import PositiveInt

from kspeech.errors import needs_extra
from kspeech.local.weights import Weights
from kspeech.settings import Device, Engine, Settings
from kspeech.text_models.chat import Chat, Completion
from kspeech.text_models.prompts import Prompter, Turn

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
    generator: ClassVar[str]
    """`module:Class` of the Generator, imported at the first call."""

    def __init__(self, engine: Engine, device: Device) -> None:
        options = engine.options_as(LocalOptions)
        self.name, self.concurrency = engine.model, options.batch_size
        self._weights, self._engine, self._device = Weights(engine.model, options.revision), engine.engine, device
        self._waiting: deque[Turn] = deque()
        self._changed = threading.Condition()
        self._stepping = False

    @property
    def identity(self) -> str:
        return f"{self.name}@{self._weights.version} by {self._engine} {_METHOD_VERSION} on {self._device}"

    def complete(self, chat: Chat) -> Completion:
        with self._changed:
            generator, prompter = self._loaded
        started, turn = time.monotonic(), prompter.turn(chat)
        self._waiting.append(turn)
        # The callers take the steps themselves, so no thread is left running when they have gone.
        while self._wait_to_step(turn):
            try:
                generator.step(self._waiting)
            finally:
                with self._changed:
                    self._stepping = False
                    self._changed.notify_all()
        if turn.failure:
            raise turn.failure
        return prompter.completion(turn, time.monotonic() - started)

    def _wait_to_step(self, turn: Turn) -> bool:
        """False when the turn is done."""
        with self._changed:
            self._changed.wait_for(lambda: not self._stepping or turn.done)
            if turn.done:
                return False
            self._stepping = True
            return True

    @cached_property
    def _loaded(self) -> tuple[Generator, Prompter]:
        with needs_extra("gpu" if self._device == "cuda" else "cpu", "A local text model"):
            generator = pkgutil.resolve_name(self.generator)(self._weights, self._device, self.concurrency)
            return generator, Prompter(self._weights, generator.context)


class OnnxTextModel(LocalTextModel):
    generator = "kspeech.text_models.onnx_generator:OnnxGenerator"


class TransformersTextModel(LocalTextModel):
    generator = "kspeech.text_models.torch_generator:TorchGenerator"
