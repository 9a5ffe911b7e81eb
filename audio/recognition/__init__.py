"""Speech recognition with Whisper, for the quality checks and the cascade."""

from functools import partial

from kspeech.audio.recognition.cached import CachedRecognizer
from kspeech.audio.recognition.listeners import LocalListener, SpreadListener
from kspeech.audio.recognition.speech import Heard, Recognizer, Speech
from kspeech.settings import Device, Engine
from kspeech.workers import Remote, Workers

__all__ = ["Heard", "Recognizer", "Speech", "open_recognizer"]


def open_recognizer(engine: Engine, device: Device = "cpu", workers: Workers | None = None) -> Recognizer:
    open_listener = partial(LocalListener, engine, device)
    listener = SpreadListener(Remote(open_listener, workers, device)) if workers else open_listener()
    return CachedRecognizer(engine.model, listener, device)
