"""Speech recognition with Whisper, for the quality checks and the cascade."""

from kspeech.audio.recognition.cached import Recognizer
from kspeech.audio.recognition.speech import Heard, Speech

__all__ = ["Heard", "Recognizer", "Speech", "open_recognizer"]

open_recognizer = Recognizer
