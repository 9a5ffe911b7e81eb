"""A speech model behind an OpenAI-compatible chat endpoint."""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import batched
from pathlib import Path
from typing import Any, Literal

import pybase64

from kspeech.audio.sound import Sound
from kspeech.calls import in_parallel
from kspeech.errors import BadInput, CallFailed
from kspeech.evals.models.interface import Access, Answered, ModelEntry, Question
from kspeech.server import Server
from kspeech.settings import Settings, validated
from kspeech.text_models import Completion
from kspeech.text_models.endpoint import ChatEndpoint

_IMAGE_FORMATS_THAT_SERVERS_READ = ("PNG", "JPEG", "WEBP")


class ServedOptions(Settings):
    piece_seconds: float | None = None
    """Send a long clip as several parts of one message, for a server that limits each part."""


class ServedModel:
    order: Literal["shuffled"] = "shuffled"

    def __init__(self, entry: ModelEntry, access: Access) -> None:
        if not access.base_url:
            raise BadInput(f"The model '{entry.name}' needs its server's --base-url. {entry.serve or ''}".strip())
        self._entry = entry
        self._options = validated(ServedOptions, entry.options, f"the options of model '{entry.name}'")
        self._server = Server(access.base_url, concurrency=access.concurrency, timeout=access.timeout)
        self._endpoint, self.concurrency = ChatEndpoint(self._server, entry.decoding), self._server.concurrency

    @property
    def identity(self) -> dict[str, Any]:
        return {"server": self._server.address, **self._server.behind(*self._names)}

    def ask(self, questions: Iterable[Question]) -> Iterator[Answered]:
        return in_parallel(partial(self._reply, self._served_name), questions, self.concurrency)

    def batches(self, questions: Iterable[Question]) -> Iterator[Sequence[Question]]:
        return batched(questions, 1)

    @property
    def _names(self) -> tuple[str, str]:
        """A server may know a model by the short name that the user gave it, or by its hub id."""
        return self._entry.name, self._entry.model or self._entry.name

    @cached_property
    def _served_name(self) -> str:
        name, model = self._names
        return name if name != model and name in self._server.model_names() else model

    def _reply(self, name: str, question: Question) -> Completion:
        request = {"model": name, "messages": messages_of(question, self._options.piece_seconds)}
        return self._endpoint.complete(request, question.max_tokens)


def messages_of(question: Question, piece_seconds: float | None = None) -> list[dict[str, Any]]:
    """The question in OpenAI's chat format."""
    parts = [*map(_audio_part, _wav_files(question, piece_seconds)), *map(_image_part, question.images)]
    text = [{"type": "text", "text": question.text}] if question.text else []
    system = [{"role": "system", "content": question.system}] if question.system else []
    return [*system, {"role": "user", "content": [*parts, *text] if parts else question.text}]


def _wav_files(question: Question, piece_seconds: float | None) -> list[bytes]:
    if question.sound is None:
        return []
    if piece_seconds and question.seconds > piece_seconds:
        sound = question.sound()
        step = int(piece_seconds * sound.rate)
        starts = range(0, len(sound.samples), step)
        return [Sound(sound.samples[start : start + step], sound.rate).encoded() for start in starts]
    try:
        return [question.wav.read_bytes() if question.wav else question.sound().encoded()]
    except OSError as error:
        raise CallFailed(f"{question.wav}: the audio cannot be read: {error.strerror}.") from error


def _audio_part(wav: bytes) -> dict[str, Any]:
    return {"type": "input_audio", "input_audio": {"data": pybase64.b64encode_as_string(wav), "format": "wav"}}


def _image_part(path: Path) -> dict[str, Any]:
    from PIL import Image

    try:
        with Image.open(path) as image:
            if image.format in _IMAGE_FORMATS_THAT_SERVERS_READ:
                kind, data = image.format.lower(), path.read_bytes()
            else:
                image.convert("RGBA").save(buffer := io.BytesIO(), "PNG")
                kind, data = "png", buffer.getvalue()
    except (OSError, Image.DecompressionBombError) as error:
        raise CallFailed(f"{path}: the image cannot be read: {error}") from error
    url = f"data:image/{kind};base64,{pybase64.b64encode_as_string(data)}"
    return {"type": "image_url", "image_url": {"url": url}}
