"""What kspeech adds to the hub model: the phoneme table, the voices, and the vectors tuned for Korean."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import Field

from kspeech.audio.voices.interface import Voice
from kspeech.audio.voices.kokoro.graphs import Floats
from kspeech.audio.voices.kokoro.korean import Intonation
from kspeech.files import replacing
from kspeech.records import Language
from kspeech.runtime.cache import content_key
from kspeech.settings import CONFIGS, Settings, read_yaml, validated

SETTINGS_FILE, VECTORS_FILE = "kokoro.yaml", "kokoro.npz"
BUNDLED = CONFIGS / "voices"

STYLE_LENGTHS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 510)
"""Kokoro's makers give a style for every length of text. These are enough to interpolate the rest."""


class Blend(Settings):
    """Weights of the makers' voices."""

    timbre: dict[str, float]
    prosody: dict[Language, dict[str, float]]


class KokoroSettings(Settings):
    revision: str
    voices: list[Voice] = Field(min_length=1)
    blends: dict[str, Blend]
    rate: float
    """Of every voice in both languages, relative to the usual rate."""
    phonemes: dict[str, str]
    intonation: Intonation


@dataclass
class Tuning:
    settings: KokoroSettings
    styles: dict[str, Floats]
    """By `voice/language`, a row for each of `STYLE_LENGTHS`: 128 values of timbre, then 128 of prosody."""
    paces: dict[str, float]
    """By `voice/language`: the speed that gives the voice the `rate` of the settings."""
    offsets: dict[str, Floats]
    """By slot of the phoneme table: what to add to the symbol's embedding."""
    stretches: dict[str, float]
    """By slot: the logarithm of the factor on the symbol's duration."""

    def style(self, voice: str, language: Language, length: int) -> Floats:
        shares = [np.interp(np.log(length), np.log(STYLE_LENGTHS), row) for row in np.eye(len(STYLE_LENGTHS))]
        style: Floats = np.array(shares, np.float32) @ self.styles[f"{voice}/{language}"]
        return style

    def save_vectors(self, folder: Path) -> None:
        with replacing(folder / VECTORS_FILE) as partial:
            np.savez_compressed(
                partial,
                style_names=list(self.styles),
                styles=np.array(list(self.styles.values()), np.float16),
                paces=np.array([self.paces[name] for name in self.styles], np.float16),
                slots=list(self.offsets),
                offsets=np.array(list(self.offsets.values()), np.float16),
                stretches=np.array([self.stretches[slot] for slot in self.offsets], np.float16),
            )


def is_held_out(sentence: str) -> bool:
    """True of a quarter of all sentences, which tuning never sees and measurements use."""
    return int(content_key("".join(filter(str.isalnum, sentence))), 16) % 4 == 0


def read_settings(folder: Path) -> KokoroSettings:
    return validated(KokoroSettings, read_yaml(folder / SETTINGS_FILE), folder / SETTINGS_FILE)


def read_tuning(folder: Path = BUNDLED) -> Tuning:
    with np.load(folder / VECTORS_FILE) as stored:
        names, slots = stored["style_names"].tolist(), stored["slots"].tolist()
        return Tuning(
            read_settings(folder),
            dict(zip(names, stored["styles"].astype(np.float32), strict=True)),
            dict(zip(names, stored["paces"].tolist(), strict=True)),
            dict(zip(slots, stored["offsets"].astype(np.float32), strict=True)),
            dict(zip(slots, stored["stretches"].tolist(), strict=True)),
        )
