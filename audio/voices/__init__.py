"""Speech engines, behind one interface."""

from functools import partial

from kspeech.audio.voices.interface import Delivery, Synthesizer, Unsayable, Voice
from kspeech.audio.voices.remote import RemoteSynthesizer
from kspeech.records import Device
from kspeech.settings import Engine, look_up
from kspeech.workers import Remote, Workers

__all__ = ["Delivery", "Synthesizer", "Unsayable", "Voice", "open_synthesizer"]

ENGINES = {
    "kokoro": "kspeech.audio.voices.kokoro.engine:Kokoro",
    "qwen3-tts": "kspeech.audio.voices.qwen:Qwen",
    "served": "kspeech.audio.voices.served:ServedSynthesizer",
    "supertonic": "kspeech.audio.voices.supertonic:Supertonic",
    "xtts": "kspeech.audio.voices.xtts:Xtts",
}


def open_synthesizer(engine: Engine, device: Device = "cpu", workers: Workers | None = None) -> Synthesizer:
    if workers and not engine.base_url:
        return RemoteSynthesizer(Remote(partial(open_synthesizer, engine, device), workers, device))
    synthesizer: Synthesizer = look_up(ENGINES, engine.engine, "voice engine")(engine, device)
    return synthesizer
