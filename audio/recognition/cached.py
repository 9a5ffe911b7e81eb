"""The part of recognition that every engine shares: long clips, batches and the cache."""

import hashlib
import pkgutil
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property, partial
from itertools import islice

import numpy as np
import orjson

from kspeech.audio.recognition.speech import WINDOW_SECONDS, Heard, Listener, Speech
from kspeech.audio.sound import SPEECH_RATE, Sound
from kspeech.cache import Cache, content_key
from kspeech.errors import BadInput, needs_extra, unknown_name
from kspeech.local.weights import Weights
from kspeech.settings import Device, Engine, Settings

ENGINES = {
    "onnx": "kspeech.audio.recognition.onnx_whisper:OnnxWhisper",
    "transformers": "kspeech.audio.recognition.torch_whisper:TorchWhisper",
    "openai-whisper": "kspeech.audio.recognition.reference_whisper:ReferenceWhisper",
}
_METHOD_VERSION = 1
"""Raise it with any change that alters transcripts."""
_CLIPS_AT_ONCE_ON_CUDA = 96
_FRAME = SPEECH_RATE // 100
_PAUSE_FRAMES = 30


class RecognizerOptions(Settings):
    revision: str | None = None


class CachedRecognizer:
    def __init__(self, engine: Engine, device: Device) -> None:
        if engine.engine not in ENGINES:
            raise unknown_name("recognizer engine", engine.engine, ENGINES)
        self.name = engine.model
        self._weights = Weights(engine.model, engine.options_as(RecognizerOptions).revision)
        self._engine, self._device = engine.engine, device
        self._one_at_a_time = threading.Lock()

    @property
    def identity(self) -> str:
        return f"{self.name}@{self._weights.version} by {self._engine} {_METHOD_VERSION} on {self._device}"

    def transcribe(self, clips: Iterable[Speech]) -> Iterator[Heard]:
        remaining, recall_or_hear = iter(clips), partial(self._recall_or_hear, Cache("transcripts"))
        if self._device == "cpu":
            for clip in remaining:
                yield from recall_or_hear([clip])
            return
        # The caller decodes the next clips while the GPU hears these.
        with ThreadPoolExecutor(1) as gpu:
            pending: deque[Future[list[Heard]]] = deque()
            while batch := list(islice(remaining, _CLIPS_AT_ONCE_ON_CUDA)):
                pending.append(gpu.submit(recall_or_hear, batch))
                if len(pending) > 1:
                    yield from pending.popleft().result()
            for last in pending:
                yield from last.result()

    def _recall_or_hear(self, cache: Cache, batch: Sequence[Speech]) -> list[Heard]:
        keys = [self._key(clip) for clip in batch]
        known = {key: Heard(**orjson.loads(stored)) for key in keys if (stored := cache.get(key))}
        if missing := {key: clip for key, clip in zip(keys, batch, strict=True) if key not in known}:
            known.update(zip(missing, self._hear(list(missing.values())), strict=True))
            cache.put_all((key, orjson.dumps(known[key])) for key in missing)
        return [known[key] for key in keys]

    def _key(self, clip: Speech) -> str:
        samples = hashlib.sha256(np.ascontiguousarray(clip.sound.samples).data).hexdigest()
        return content_key(self.identity, samples, clip.sound.rate, clip.language)

    def _hear(self, clips: Sequence[Speech]) -> list[Heard]:
        cut = [[Speech(window, clip.language) for window in windows_of(clip.sound)] for clip in clips]
        # Whisper makes up a sentence for digital silence.
        audible = [window for windows in cut for window in windows if window.sound.samples.any()]
        with self._one_at_a_time:
            heard = dict(zip(audible, self._listener.listen(audible) if audible else [], strict=True))
        return [_joined([heard.get(window, Heard("", no_speech=1.0)) for window in windows]) for windows in cut]

    @cached_property
    def _listener(self) -> Listener:
        if self._weights.config.get("model_type") != "whisper":
            raise BadInput(f"The recognizer {self.name!r} is not a Whisper model in the transformers format.")
        with needs_extra("gpu" if self._device == "cuda" else "cpu", "Speech recognition"):
            listener: Listener = pkgutil.resolve_name(ENGINES[self._engine])(self._weights, self._device)
        return listener


def windows_of(sound: Sound) -> Iterator[Sound]:
    """The whole clip at 16 kHz, cut in its quietest pauses into pieces that Whisper can hear."""
    rest, longest = sound.at_rate(SPEECH_RATE).samples, WINDOW_SECONDS * SPEECH_RATE
    while len(rest) > longest:
        # Whisper invents words for a scrap of silence, so the last piece is kept to a useful length.
        earliest, latest = longest // 2, min(longest, len(rest) - longest // 6) // _FRAME * _FRAME
        power = np.square(rest[earliest:latest]).reshape(-1, _FRAME).sum(axis=1)
        quietest = int(np.convolve(power, np.ones(_PAUSE_FRAMES), "valid").argmin())
        end = earliest + (quietest + _PAUSE_FRAMES // 2) * _FRAME
        yield Sound(rest[:end], SPEECH_RATE)
        rest = rest[end:]
    yield Sound(rest, SPEECH_RATE)


def _joined(windows: Sequence[Heard]) -> Heard:
    return Heard(
        " ".join(window.text for window in windows if window.text),
        any(window.looped for window in windows),
        min(window.confidence for window in windows),
        max(window.no_speech for window in windows),
    )
