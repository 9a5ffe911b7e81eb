"""Any server with OpenAI's `audio/speech` route."""

from typing import Any

from pydantic import Field

from kspeech.audio.sound import BrokenAudio, Sound, read_sound
from kspeech.audio.voices.interface import Control, Delivery
from kspeech.audio.voices.neural import VoiceOptions, in_pieces, instructions, presets
from kspeech.bench import Licence
from kspeech.errors import BadInput, CallFailed
from kspeech.records import Device, Language
from kspeech.runtime.server import Server
from kspeech.runtime.text_models.served import ServedOptions
from kspeech.settings import Engine


class SpeechServerOptions(VoiceOptions, ServedOptions):
    licence: str = "unknown"
    """The terms that the server's output comes under."""
    instructions: bool = False
    """The model follows the `instructions` field, so it can be asked for an emotion or accent."""
    max_characters: int = Field(default=600, ge=40)


class ServedSynthesizer:
    terms_to_accept: str | None = None

    def __init__(self, engine: Engine, device: Device) -> None:
        options = engine.options_as(SpeechServerOptions)
        self._server, self._limit = open_server(engine, options), options.max_characters
        self.name, self.concurrency = engine.model, options.concurrency
        self.identity = f"{self._server.identity_of(engine.model)}, {self._limit} characters"
        self.licence = Licence(source=engine.model, name=options.licence, credit=f"Synthetic speech by {engine.model}.")
        self.voices = options.voices or presets(female=["nova", "shimmer"], male=["onyx", "echo"])
        self.controls = frozenset[Control](["rate", "emotion", "accent"] if options.instructions else ["rate"])
        if any(voice.reference for voice in self.voices):
            raise BadInput("The engine 'served' cannot clone a `reference`. Use 'qwen3-tts' or 'xtts'.")

    def speak(self, text: str, language: Language, delivery: Delivery) -> Sound:
        request: dict[str, Any] = {"model": self.name, "voice": delivery.voice.name, "speed": delivery.speed}
        if asked := instructions(delivery):
            request["instructions"] = asked
        return in_pieces(
            text, self._limit, language, delivery, lambda piece: served_speech(self._server, request | {"input": piece})
        )


def open_server(engine: Engine, options: ServedOptions) -> Server:
    return Server(engine.base_url or "", **options.model_dump(include=set(ServedOptions.model_fields)))


def served_speech(server: Server, request: dict[str, Any]) -> Sound:
    body = server.post("audio/speech", request | {"response_format": "wav"})
    try:
        return read_sound(body)
    except BrokenAudio as problem:
        said = f" It began: {server.quote(body)}" if body[:1] in b"{<" else ""
        raise CallFailed(f"{server.address} answered, but {problem}{said}") from None
