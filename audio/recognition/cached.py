"""The part of recognition that every engine shares: long clips, batches and the cache."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import batched, chain

import numpy as np
import orjson

from kspeech.audio.recognition.listeners import LocalListener, RemoteListener
from kspeech.audio.recognition.speech import WINDOW_SECONDS, Heard, Speech
from kspeech.audio.sound import SPEECH_RATE, Sound
from kspeech.records import Device
from kspeech.runtime.cache import Cache, content_key
from kspeech.runtime.calls import in_order

_CLIPS_AT_ONCE_ON_CUDA = 96
"""Several of the engine's batches, so that it has clips of like lengths to put together."""
_CLIPS_AT_ONCE_ON_EACH_GPU = 32
_FRAME = SPEECH_RATE // 100
_PAUSE_FRAMES = 30


class CachedRecognizer:
    def __init__(self, name: str, listener: LocalListener | RemoteListener, device: Device) -> None:
        self.name, self._listener = name, listener
        on_cuda = _CLIPS_AT_ONCE_ON_CUDA if listener.concurrency == 1 else _CLIPS_AT_ONCE_ON_EACH_GPU
        self._clips_at_once = on_cuda if device == "cuda" else 1

    @property
    def identity(self) -> str:
        return self._listener.identity

    def transcribe(self, clips: Iterable[Speech]) -> Iterator[Heard]:
        """The caller decodes the next clips while the engine hears these."""
        recall_or_hear, batches = (
            partial(self._recall_or_hear, Cache("transcripts")),
            batched(clips, self._clips_at_once),
        )
        threads = self._listener.concurrency
        overlaps = threads > 1 or self._clips_at_once > 1
        return chain.from_iterable(
            in_order(recall_or_hear, batches, threads) if overlaps else map(recall_or_hear, batches)
        )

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
        heard = dict(zip(audible, self._listener.listen(audible) if audible else [], strict=True))
        return [_joined([heard.get(window, Heard("", no_speech=1.0)) for window in windows]) for windows in cut]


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
