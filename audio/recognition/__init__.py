"""Speech recognition with Whisper, for the quality checks and the cascade."""

from functools import partial

from kspeech.audio.recognition.cached import CachedRecognizer
from kspeech.audio.recognition.listeners import LocalListener, RemoteListener
from kspeech.audio.recognition.speech import Heard, Recognizer, Speech
from kspeech.records import Device
from kspeech.settings import Engine
from kspeech.workers import Remote, Workers

__all__ = ["Heard", "Recognizer", "Speech", "open_recognizer"]


def open_recognizer(engine: Engine, device: Device = "cpu", workers: Workers | None = None) -> Recognizer:
    open_listener = partial(LocalListener, engine, device)
    listener = RemoteListener(Remote(open_listener, workers, device)) if workers else open_listener()
    return CachedRecognizer(engine.model, listener, device)
