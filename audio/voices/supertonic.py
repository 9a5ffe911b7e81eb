"""Supertonic 3, whose presets speak both Korean and English, on the CPU."""

import copy
import re
import threading
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from kspeech.audio.sound import Sound
from kspeech.audio.voices.interface import Control, Delivery, Unsayable, Voice
from kspeech.audio.voices.neural import VoiceOptions, in_pieces
from kspeech.audio.voices.pieces import sayable
from kspeech.bench import Licence
from kspeech.errors import BadInput, needs_extra
from kspeech.files import is_file, is_folder
from kspeech.files.tables import read_json
from kspeech.records import Device, Language
from kspeech.runtime.cache import content_key
from kspeech.runtime.local.sessions import open_session
from kspeech.runtime.local.weights import Weights
from kspeech.settings import Engine

_FRONT_END_VERSION = 1
"""Raise it with any change that alters the sound."""
_REVISIONS = {
    "Supertone/supertonic-3": "724fb5abbf5502583fb520898d45929e62f02c0b",
    "supertone-oss-archive/supertonic-3": "aafc6e32416a594460b32413efc49d7fe4ce6d46",
}
_GRAPHS = [f"onnx/{name}.onnx" for name in ("duration_predictor", "text_encoder", "vector_estimator", "vocoder")]
_CONFIG, _INDEXER = "onnx/tts.json", "onnx/unicode_indexer.json"
_PIECE_CHARACTERS: dict[Language, int] = {"ko": 120, "en": 300}
_DROPPED = re.compile(r"#|(?<![A-Za-z]{2})/|/(?![A-Za-z]{2})")
"""Between two words, as in "and/or", a slash is rightly read as a space."""
_STEPS = 8
_USUAL_SPEED = 1.05
_SPEEDS = (0.7, 1.15)
"""From 1.2 on, the model skips words."""
_PRESETS = [
    Voice.model_validate({"name": f"{gender[0].upper()}{number}", "gender": gender, "native": ["ko", "en"]})
    for gender in ("female", "male")
    for number in range(1, 6)
]


class Supertonic:
    licence = Licence(
        source="Supertonic 3",
        name="OpenRAIL-M",
        credit="Machine-generated speech by Supertonic 3 (Supertone).",
        restrictions="Its use restrictions follow the clips to whoever receives them. Among them: declare the clips "
        "machine-generated, and do not use them to impersonate, to harass or to give medical advice. "
        "The full list is Attachment A of the model's LICENSE.",
    )
    terms_to_accept: str | None = None
    controls: frozenset[Control] = frozenset({"rate"})
    concurrency = 1

    def __init__(self, engine: Engine, device: Device) -> None:
        self.name, self.voices = engine.model, engine.options_as(VoiceOptions).voices or _PRESETS
        if any(voice.reference for voice in self.voices):
            raise BadInput("The engine 'supertonic' cannot clone a `reference`. Use 'qwen3-tts' or 'xtts'.")
        self._weights, self._loading = self.weights(engine)[0], threading.Lock()
        pinned = None if is_folder(Path(engine.model).expanduser()) else _REVISIONS.get(engine.model)
        self.identity = content_key("supertonic", _FRONT_END_VERSION, pinned or self._weights.version)

    @staticmethod
    def weights(engine: Engine) -> list[Weights]:
        files = [*_GRAPHS, _CONFIG, _INDEXER, "voice_styles/*.json", "LICENSE"]
        return [Weights(engine.model, _REVISIONS.get(engine.model), files, config_file=_CONFIG)]

    def speak(self, text: str, language: Language, delivery: Delivery) -> Sound:
        plain = sayable(text, language, latin=True)
        with self._loading:
            shared, styles = self._loaded
        # The package drops the first kind without a word, and has no sound for the second.
        if unsaid := [*dict.fromkeys(_DROPPED.findall(text)), *shared.text_processor.validate_text(plain)[1]]:
            raise Unsayable(f"the voice cannot say: {', '.join(unsaid[:8])}. Write it as it is spoken.")
        # The package draws from NumPy's global generator, which other threads use too.
        model = copy.copy(shared)
        model.sample_noisy_latent = partial(_noise, model, np.random.default_rng(delivery.seed % 2**64))
        speed = float(np.clip(_USUAL_SPEED * delivery.speed, *_SPEEDS))

        def say(piece: str) -> Sound:
            waves, seconds = model([piece], styles[delivery.voice.name], _STEPS, speed, language)
            return Sound(waves[0, : round(float(seconds[0]) * model.sample_rate)], model.sample_rate)

        return in_pieces(plain, _PIECE_CHARACTERS[language], language, delivery, say)

    @cached_property
    def _loaded(self) -> tuple[Any, dict[str, Any]]:
        """Not through the package's `TTS`, whose download deletes a folder that lacks a file."""
        with needs_extra("cpu", "The voice Supertonic"):
            from supertonic import core, loader
        folder, styles = self._weights.folder, {voice.name: f"voice_styles/{voice.name}.json" for voice in self.voices}
        if missing := [name for name in (*_GRAPHS, _CONFIG, _INDEXER, *styles.values()) if not is_file(folder / name)]:
            raise BadInput(f"this copy of Supertonic 3 lacks {', '.join(missing)}.", folder)
        sessions = [open_session(folder / name) for name in _GRAPHS]
        model = core.Supertonic(read_json(folder / _CONFIG), core.UnicodeProcessor(str(folder / _INDEXER)), *sessions)
        return model, {name: loader.load_voice_style_from_json_file(folder / file) for name, file in styles.items()}


def _noise(model: Any, random: np.random.Generator, seconds: Any) -> tuple[Any, Any]:
    from supertonic.core import get_latent_mask

    lengths = (seconds * model.sample_rate).astype(np.int64)
    mask = get_latent_mask(lengths, model.base_chunk_size, model.chunk_compress_factor)
    shape = (len(seconds), model.ldim * model.chunk_compress_factor, mask.shape[-1])
    return random.standard_normal(shape, np.float32) * mask, mask
