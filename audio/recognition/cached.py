"""The part of recognition that every engine shares: long clips, batches and the cache."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import batched, chain

import numpy as np
import orjson

from kspeech.audio.recognition.listeners import LocalListener
from kspeech.audio.recognition.speech import WINDOW_SECONDS, Heard, Speech
from kspeech.audio.sound import SPEECH_RATE, Sound
from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.records import Device
from kspeech.runtime.cache import Cache, content_key
from kspeech.runtime.calls import in_order
from kspeech.settings import Engine
from kspeech.workers import Remote, Workers

_CLIPS_AT_ONCE_ON_CUDA = 96
"""Several of the engine's batches, so that it has clips of like lengths to put together."""
_CLIPS_AT_ONCE_ON_EACH_GPU = 32
_FRAME = SPEECH_RATE // 100
_PAUSE_FRAMES = 30


class Recognizer:
    """Cheap to create: weights load at the first clip that is not in the cache."""

    def __init__(self, engine: Engine, device: Device = "cpu", workers: Workers | None = None) -> None:
        self.name, self._listener = engine.model, LocalListener(engine, device)
        self._remote = Remote(partial(LocalListener, engine, device), workers, device) if workers else None
        self._copies = self._remote.copies if self._remote else 1
        on_cuda = _CLIPS_AT_ONCE_ON_CUDA if self._copies == 1 else _CLIPS_AT_ONCE_ON_EACH_GPU
        self._clips_at_once = on_cuda if device == "cuda" else 1

    @property
    def identity(self) -> str:
        """Changes with anything that changes the transcripts."""
        return self._listener.identity

    def transcribe(self, clips: Iterable[Speech]) -> Iterator[Heard]:
        """In order. A clip may have any length and rate, and its transcript does not depend on the other clips."""
        hear, batches = partial(self._recall_or_hear, Cache("transcripts")), batched(clips, self._clips_at_once)
        # The caller decodes the next clips while the engine hears these.
        overlaps = self._copies > 1 or self._clips_at_once > 1
        return chain.from_iterable(in_order(hear, batches, self._copies) if overlaps else map(hear, batches))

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
        heard = dict(zip(audible, self._listen(audible) if audible else [], strict=True))
        return [_joined([heard.get(window, Heard("", no_speech=1.0)) for window in windows]) for windows in cut]

    def _listen(self, windows: Sequence[Speech]) -> list[Heard]:
        if not self._remote:
            return self._listener.listen(windows)
        try:
            return self._remote.call(partial(LocalListener.listen, windows=windows))
        except CallFailed as failure:
            # A clip that nobody heard has no verdict, so the work stops.
            raise ModelUnavailable(f"Speech recognition stopped: {failure}") from failure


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
