"""Speech recognition with Whisper, for the quality checks and the cascade."""

from kspeech.audio.recognition.cached import CachedRecognizer
from kspeech.audio.recognition.speech import Heard, Recognizer, Speech
from kspeech.settings import Device, Engine

__all__ = ["Heard", "Recognizer", "Speech", "open_recognizer"]


def open_recognizer(engine: Engine, device: Device = "cpu") -> Recognizer:
    return CachedRecognizer(engine, device)
