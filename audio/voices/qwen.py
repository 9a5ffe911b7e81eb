"""Qwen3-TTS, served by vLLM-Omni or run in an environment of its own, since its package pins transformers."""

import base64
import shutil
import subprocess
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal

import orjson

from kspeech.audio.sound import Sound, read_sound
from kspeech.audio.voices.interface import Control, Delivery, Voice
from kspeech.audio.voices.neural import CloningOptions, in_pieces, instructions, reference_sound
from kspeech.audio.voices.served import open_server, served_speech
from kspeech.bench import Licence
from kspeech.errors import BadInput, CallFailed, ModelUnavailable
from kspeech.records import LANGUAGE_NAMES, Language
from kspeech.settings import Device, Engine
from kspeech.text_models.served import ServedOptions

_PIECE_CHARACTERS: dict[Language, int] = {"ko": 200, "en": 500}
_PRESETS = (
    Voice(name="sohee", gender="female", native=["ko"]),
    Voice(name="aiden", gender="male", native=["en"]),
    Voice(name="ryan", gender="male", native=["en"]),
)


class QwenOptions(CloningOptions, ServedOptions):
    python: str | None = None
    """The interpreter of an environment that has `qwen-tts`. Used when there is no `base_url`."""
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
        if any(bool(voice.reference) != clones for voice in self.voices) or (options.clone_sources and not clones):
            raise BadInput(
                "A Base model of Qwen3-TTS needs `voices` that each have a `reference` recording, "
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
            self.identity, self.concurrency = f"{engine.model} at {server.address}", server.concurrency
        else:
            self._speech = _OwnEnvironment(options.python, engine.model, device).speech
            self.identity, self.concurrency = engine.model, 1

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
        return in_pieces(text, limit, language, delivery, lambda piece: self._speech(request | {"input": piece}))


class _OwnEnvironment:
    """`qwen_worker.py` under another Python. It ends when this process closes its input."""

    def __init__(self, python: str | None, model: str, device: Device) -> None:
        if not (found := python and shutil.which(Path(python).expanduser())):
            raise BadInput(
                f"Qwen3-TTS needs a `base_url`, or `python` set to an environment of its own (now: {python}). "
                "To make one: python -m venv .venv-qwen && .venv-qwen/bin/pip install qwen-tts"
            )
        # -I keeps this package's folder, and the user's own packages, off the worker's path.
        self._command = [str(found), "-I", str(Path(__file__).with_name("qwen_worker.py")), model, device]

    @cached_property
    def _worker(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=-1)

    def speech(self, request: dict[str, Any]) -> Sound:
        worker = self._worker
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(orjson.dumps(request) + b"\n")
            worker.stdin.flush()
            answer = orjson.loads(worker.stdout.readline())
        except (OSError, orjson.JSONDecodeError):
            raise ModelUnavailable(
                f"Qwen3-TTS stopped with status {worker.wait()}. Its own message is above."
            ) from None
        if "error" in answer:
            raise CallFailed(f"Qwen3-TTS failed: {answer['error']}")
        return read_sound(base64.b64decode(answer["wav"]))
