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
from kspeech.evals.models.interface import Access, Answered, ModelEntry
from kspeech.server import Server
from kspeech.settings import Settings, validated
from kspeech.text_models import Completion, Request
from kspeech.text_models.endpoint import ChatEndpoint
from kspeech.text_models.request import Recording

_IMAGE_FORMATS_THAT_SERVERS_READ = ("PNG", "JPEG", "WEBP")
_MOST_AUDIO_BYTES = 2**27
"""70 minutes at 16 kHz. Writing the request reserves ten times as much memory."""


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

    def ask(self, requests: Iterable[Request]) -> Iterator[Answered]:
        return in_parallel(partial(self._reply, self._served_name), requests, self.concurrency)

    def batches(self, requests: Iterable[Request]) -> Iterator[Sequence[Request]]:
        return batched(requests, 1)

    @property
    def _names(self) -> tuple[str, str]:
        """A server may know a model by the short name that the user gave it, or by its hub id."""
        return self._entry.name, self._entry.model or self._entry.name

    @cached_property
    def _served_name(self) -> str:
        name, model = self._names
        return name if name != model and name in self._server.model_names() else model

    def _reply(self, name: str, request: Request) -> Completion:
        body = {"model": name, "messages": messages_of(request, self._options.piece_seconds)}
        return self._endpoint.complete(body, request.max_tokens)


def messages_of(request: Request, piece_seconds: float | None = None) -> list[dict[str, Any]]:
    """With the clip and images inside them, as OpenAI's chat route takes them."""
    clip = _wav_files(request.sound, piece_seconds) if request.sound else []
    return request.messages([*map(_audio_part, clip), *map(_image_part, request.images)] or None)


def _wav_files(recording: Recording, piece_seconds: float | None) -> list[bytes]:
    if piece_seconds and recording.seconds > piece_seconds:
        sound = recording()
        step = int(piece_seconds * sound.rate)
        starts = range(0, len(sound.samples), step)
        return [Sound(sound.samples[start : start + step], sound.rate).encoded() for start in starts]
    try:
        return [recording.wav.read_bytes() if recording.wav else recording().encoded()]
    except OSError as error:
        raise CallFailed(f"{recording.wav}: the audio cannot be read: {error.strerror}.") from error


def _audio_part(wav: bytes) -> dict[str, Any]:
    if len(wav) > _MOST_AUDIO_BYTES:
        limit = f"{_MOST_AUDIO_BYTES // 2**20} MiB"
        raise CallFailed(f"the clip is over the limit of {limit} for one request. Use --max-seconds and --truncate.")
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
