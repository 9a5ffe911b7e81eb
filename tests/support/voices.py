"""A speech engine and a checker whose faults are scripted, and sounds of known pitch and length."""

from dataclasses import dataclass, field

import numpy as np
import pytest

from kspeech.audio import voices
from kspeech.audio.render import renderer
from kspeech.audio.sound import Sound, read_header
from kspeech.audio.voices import Voice
from kspeech.audio.voices.pieces import sayable
from kspeech.bench import Licence
from kspeech.records import Check
from kspeech.settings import Engine, load_profile

RATE = 16_000
VOICES = [
    Voice(name="ara", gender="female", pitch=220, age="20s", native=["en"], accent="us"),
    Voice(name="bora", gender="female", pitch=180, age="50s", native=["en"]),
    Voice(name="chul", gender="male", pitch=130, native=["en"]),
    Voice(name="dong", gender="male", pitch=100, native=["en"]),
]


def hum(pitch=150.0, seconds=1.0, level=0.2, silence=0.2):
    """A vowel-like tone between two silences."""
    time = np.arange(round(seconds * RATE)) / RATE
    tone = sum(np.sin(2 * np.pi * pitch * harmonic * time) / harmonic for harmonic in range(1, 6))
    return Sound(np.pad(level * tone / 2, round(silence * RATE)).astype(np.float32), RATE)


def with_voice(engine, model="model", base_url=None, **options):
    voice = Engine(engine=engine, model=model, base_url=base_url, options=options)
    return load_profile("cpu").model_copy(update={"voice": voice})


@dataclass
class Booth:
    """Stands for both the engine and the checker. `fails(text, delivery)` gives the errors heard in a take."""

    fails: object = lambda text, delivery: False
    spoken: list = field(default_factory=list)
    checked: list = field(default_factory=list)
    name = identity = "booth"
    licence = Licence(source="booth", name="CC0")
    terms_to_accept = None
    voices = VOICES
    controls = frozenset({"pitch", "rate"})
    concurrency = 1
    profile = with_voice("booth")

    def speak(self, text, language, delivery):
        sayable(text, language)
        self.spoken.append((text, delivery.voice.name, delivery.speed))
        sound = hum(delivery.pitch or delivery.voice.pitch, level=0.02)
        # The verdict travels in the file, as its length, so that it comes back from the cache too.
        return Sound(np.pad(sound.samples, (0, RATE * self.fails(text, delivery))), RATE)

    def check(self, clips):
        for clip in clips:
            self.checked.append(clip)
            errors = round(read_header(clip.audio).seconds - 1.4)
            yield Check(heard=clip.text, cer=errors / 10, passed=not errors, reasons=["other words"] if errors else [])


CURRENT = {}


def open_booth(engine, device):
    return CURRENT["booth"]


@pytest.fixture
def booth(monkeypatch):
    made = Booth()
    monkeypatch.setitem(CURRENT, "booth", made)
    monkeypatch.setitem(voices.ENGINES, "booth", f"{__name__}:open_booth")
    monkeypatch.setattr(renderer, "Checker", lambda recognizer, verdicts_only: made)
    return made
