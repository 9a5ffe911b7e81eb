"""Qwen3-TTS, served by vLLM-Omni or run in an environment of its own, since its package pins transformers."""

import base64
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import PositiveInt

from kspeech.audio.quality.signal import Signal
from kspeech.audio.sound import Sound
from kspeech.audio.voices.interface import Control, Delivery, Voice
from kspeech.audio.voices.neural import CloningOptions, in_pieces, instructions, reference_sound
from kspeech.audio.voices.pieces import joined, pieces
from kspeech.audio.voices.qwen_design import designed_voices
from kspeech.audio.voices.qwen_process import QwenProcess, qwen_weights
from kspeech.audio.voices.served import open_server, served_speech
from kspeech.bench import Licence
from kspeech.errors import BadInput, CallFailed
from kspeech.records import LANGUAGE_NAMES, Device, Language
from kspeech.runtime.local.weights import Weights
from kspeech.runtime.text_models.served import ServedOptions
from kspeech.settings import Engine

_PIECE_CHARACTERS: dict[Language, int] = {"ko": 200, "en": 500}
_BATCH_SIZE: dict[Device, int] = {"cpu": 1, "cuda": 16}
_TAKES_OF_A_PIECE = 3
_SEED_STEP = 100_003
_PRESETS = (
    Voice(name="sohee", gender="female", native=["ko"]),
    Voice(name="aiden", gender="male", native=["en"]),
    Voice(name="ryan", gender="male", native=["en"]),
)


class QwenOptions(CloningOptions, ServedOptions):
    python: str | None = None
    """The interpreter of an environment that has `qwen-tts`. Without it or a `base_url`, one is made."""
    designer: str | None = None
    """A VoiceDesign model, which invents the voices for a Base model when `voices` names none."""
    batch_size: PositiveInt | None = None
    """Clips that are sampled together there. With 1, a clip depends on its own seed alone."""
    task: Literal["Base", "CustomVoice"] | None = None
    """Base clones recordings; CustomVoice has presets and follows instructions. By default, as the model is named."""


class Qwen:
    licence = Licence(source="Qwen3-TTS", name="Apache-2.0", credit="Synthetic speech by Qwen3-TTS (Alibaba).")
    terms_to_accept: str | None = None

    def __init__(self, engine: Engine, device: Device) -> None:
        options = engine.options_as(QwenOptions)
        self._task = options.task or ("Base" if "base" in Path(engine.model).name.lower() else "CustomVoice")
        clones = self._task == "Base"
        self.name, self.voices = engine.model, options.voices or _PRESETS
        if options.designer and clones and not options.voices:
            self.voices = designed_voices(options.designer, options.python)
        if any(bool(voice.reference) != clones for voice in self.voices) or (options.clone_sources and not clones):
            raise BadInput(
                "A Base model of Qwen3-TTS needs a `designer`, or `voices` that each have a `reference` recording, "
                "and a CustomVoice model can clone none."
            )
        # The 0.6B model ignores instructions.
        instructed = not clones and "0.6b" not in engine.model.lower()
        offered: dict[Control, bool] = {"emotion": instructed, "accent": instructed, "cloning": options.clone_sources}
        self.controls = frozenset[Control](["rate", *filter(offered.get, offered)])
        self._speech: Callable[[dict[str, Any]], Sound]
        if engine.base_url:
            server = open_server(engine, options)
            self._speech = partial(served_speech, server)
            self.identity, self.concurrency = server.identity_of(engine.model), server.concurrency
        else:
            self.identity, self.concurrency = engine.model, options.batch_size or _BATCH_SIZE[device]
            self._speech = QwenProcess(options.python, engine.model, device, self.concurrency).speech

    @staticmethod
    def weights(engine: Engine) -> list[Weights]:
        options = engine.options_as(QwenOptions)
        models = [None if engine.base_url else engine.model, None if options.voices else options.designer]
        return [qwen_weights(model) for model in models if model]

    @staticmethod
    def kept_in(engine: Engine, folder: Path) -> Engine:
        options = engine.options_as(QwenOptions)
        if options.voices or not options.designer:
            return engine
        voices = designed_voices(options.designer, options.python, folder.resolve() / "voices")
        return engine.model_copy(
            update={"options": engine.options | {"voices": [each.model_dump() for each in voices]}}
        )

    def speak(self, text: str, language: Language, delivery: Delivery) -> Sound:
        voice = delivery.voice
        request: dict[str, Any] = {
            "model": self.name,
            "task_type": self._task,
            "language": LANGUAGE_NAMES[language],
            "seed": delivery.seed,
        }
        if voice.reference:
            recording = f"data:audio/wav;base64,{base64.b64encode(reference_sound(voice).encoded()).decode()}"
            said = voice.reference_text
            request |= {"ref_audio": recording, "ref_text": said, "x_vector_only_mode": not said}
        else:
            request |= {"voice": voice.name, "instructions": instructions(delivery)}
        limit = _PIECE_CHARACTERS[language]
        inner = pieces(text, limit)[:-1]

        def say(piece: str) -> Sound:
            # The model sometimes clips its last word. The check sees that only at the end of the whole clip.
            for take in range(_TAKES_OF_A_PIECE):
                sound = self._speech(request | {"input": piece, "seed": delivery.seed + take * _SEED_STEP})
                if piece not in inner or not Signal(joined([sound])).stops_abruptly:
                    return sound
            raise CallFailed(f"Qwen3-TTS clipped the end of '{piece[-20:]}' in {_TAKES_OF_A_PIECE} takes.")

        return in_pieces(text, limit, language, delivery, say)
