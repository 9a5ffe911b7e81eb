"""The engine that a profile names, loaded at its first clip."""

import pkgutil
import threading
from collections.abc import Sequence
from functools import cached_property

from kspeech.audio.recognition.speech import Heard, Listener, Speech
from kspeech.errors import BadInput, needs_extra, unknown_name
from kspeech.records import Device
from kspeech.runtime.local.weights import Weights
from kspeech.settings import Engine, Settings

ENGINES = {
    "onnx": "kspeech.audio.recognition.onnx_whisper:OnnxWhisper",
    "transformers": "kspeech.audio.recognition.torch_whisper:TorchWhisper",
    "openai-whisper": "kspeech.audio.recognition.reference_whisper:ReferenceWhisper",
}
_METHOD_VERSION = 1
"""Raise it with any change that alters transcripts."""


class RecognizerOptions(Settings):
    revision: str | None = None


class LocalListener:
    concurrency = 1

    def __init__(self, engine: Engine, device: Device) -> None:
        if engine.engine not in ENGINES:
            raise unknown_name("recognizer engine", engine.engine, ENGINES)
        self._weights = Weights(engine.model, engine.options_as(RecognizerOptions).revision)
        self._engine, self._device = engine.engine, device
        self._one_at_a_time = threading.Lock()

    @property
    def identity(self) -> str:
        return f"{self._weights.name}@{self._weights.version} by {self._engine} {_METHOD_VERSION} on {self._device}"

    def listen(self, windows: Sequence[Speech]) -> list[Heard]:
        with self._one_at_a_time:
            return self._loaded.listen(windows)

    @cached_property
    def _loaded(self) -> Listener:
        if self._weights.config.get("model_type") != "whisper":
            raise BadInput(f"The recognizer {self._weights.name!r} is not a Whisper model in the transformers format.")
        with needs_extra("gpu" if self._device == "cuda" else "cpu", "Speech recognition"):
            listener: Listener = pkgutil.resolve_name(ENGINES[self._engine])(self._weights, self._device)
        return listener
