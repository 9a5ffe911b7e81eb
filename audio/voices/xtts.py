"""Coqui XTTS v2, through coqui-tts."""

import inspect
from functools import cached_property
from typing import Any

import numpy as np

from kspeech.audio.sound import Sound
from kspeech.audio.voices.interface import Control, Delivery, Voice
from kspeech.audio.voices.neural import CloningOptions, in_pieces, presets, reference_sound
from kspeech.audio.voices.pieces import sayable
from kspeech.bench import Licence
from kspeech.errors import CallFailed, needs_extra, unknown_name
from kspeech.records import Device, Language
from kspeech.runtime.local.weights import Weights
from kspeech.settings import Engine

# Past 95 and 250 characters XTTS only warns, and may stop early.
_PIECE_CHARACTERS: dict[Language, int] = {"ko": 90, "en": 240}
_FILES = ("config.json", "vocab.json", "model.pth", "speakers_xtts.pth")
_SAMPLING = ("temperature", "length_penalty", "repetition_penalty", "top_k", "top_p")


class Xtts:
    licence = Licence(source="XTTS v2", name="CPML", credit="Synthetic speech by XTTS v2 (Coqui). Non-commercial.")
    terms_to_accept: str | None = (
        "XTTS v2 is under the Coqui Public Model License (https://tts-hub.github.io/cpml), "
        "which allows only non-commercial use of the model and of the clips that it makes."
    )
    concurrency = 1

    def __init__(self, engine: Engine, device: Device) -> None:
        options = engine.options_as(CloningOptions)
        self._device = device
        self.name = self.identity = engine.model
        self.voices = options.voices or presets(
            female=["Ana Florence", "Claribel Dervla"], male=["Andrew Chipper", "Craig Gutsy"]
        )
        self.controls = frozenset[Control](["rate", "cloning"] if options.clone_sources else ["rate"])

    def speak(self, text: str, language: Language, delivery: Delivery) -> Sound:
        # XTTS reads digits without regard to their counter, and has no sound for other signs.
        plain = sayable(text, language, latin=True)
        limit = _PIECE_CHARACTERS[language]
        return in_pieces(plain, limit, language, delivery, lambda piece: self._piece(piece, language, delivery))

    def _piece(self, text: str, language: Language, delivery: Delivery) -> Sound:
        model = self._model
        import torch

        conditioning = self._conditioning_of(delivery.voice)
        sampling = {setting: model.config[setting] for setting in _SAMPLING}
        torch.manual_seed(delivery.seed)
        try:
            made = model.inference(text, language, *conditioning, speed=delivery.speed, **sampling)
        except RuntimeError as error:
            raise CallFailed(f"XTTS failed: {error}") from error
        return Sound(np.asarray(made["wav"], np.float32), model.config.audio.output_sample_rate)

    def _conditioning_of(self, voice: Voice) -> tuple[Any, Any]:
        if voice.reference:
            return self._cloned(reference_sound(voice))
        known = self._model.speaker_manager.speakers if self._model.speaker_manager else {}
        if voice.name not in known:
            raise unknown_name("XTTS voice", voice.name, known)
        return known[voice.name]["gpt_cond_latent"], known[voice.name]["speaker_embedding"]

    def _cloned(self, sound: Sound) -> tuple[Any, Any]:
        """From samples: XTTS's own reader of files depends on the FFmpeg that is installed."""
        import torch

        model, samples = self._model, torch.from_numpy(sound.samples)[None].to(self._device)
        lengths = {"length": model.config.gpt_cond_len, "chunk_length": model.config.gpt_cond_chunk_len}
        return model.get_gpt_cond_latents(samples, sound.rate, **lengths), model.get_speaker_embedding(
            samples, sound.rate
        )

    @cached_property
    def _model(self) -> Any:
        with needs_extra("xtts", "XTTS"):
            from TTS.tts.configs.xtts_config import XttsConfig
            from TTS.tts.models.xtts import Xtts as Model

        folder, config = Weights(self.name, files=_FILES).folder, XttsConfig()
        config.load_json(folder / "config.json")
        model = Model(config)
        model.load_checkpoint(config, checkpoint_dir=folder)
        model.gpt.gpt_inference.register_forward_pre_hook(_cache_by_its_old_name, with_kwargs=True)
        return model.to(self._device)


def _cache_by_its_old_name(module: Any, arguments: Any, keywords: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """transformers 5.27 passes as `cache` what coqui-tts 0.28 takes as `past_key_values`."""
    if "cache" in keywords and "cache" not in inspect.signature(module.forward).parameters:
        keywords["past_key_values"] = keywords.pop("cache")
    return arguments, keywords
