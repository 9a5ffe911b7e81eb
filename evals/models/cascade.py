"""Whisper, then a text model: the model that needs no GPU and no key."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import batched
from typing import Any, Literal

from kspeech.audio.recognition import Speech, open_recognizer
from kspeech.errors import BadInput, CallFailed
from kspeech.evals.models.interface import Answered, ModelEntry, ModelOptions
from kspeech.records import Language
from kspeech.runtime.calls import in_parallel
from kspeech.runtime.text_models import Completion, Request, open_text_model
from kspeech.settings import load_profile

_ROLE: dict[Language, str] = {"en": "You are a helpful assistant.", "ko": "당신은 유용한 도우미입니다."}
_ABOUT_TRANSCRIPTS: dict[Language, str] = {
    "en": "Any audio from the user reaches you as an automatic transcript, which may contain errors.",
    "ko": "사용자의 음성은 자동으로 받아쓴 글로 전달되며, 틀린 곳이 있을 수 있습니다.",
}
_LABEL: dict[Language, str] = {"en": "Transcript", "ko": "받아쓴 글"}
_BATCHES_A_WAVE = 2


class Cascade:
    order: Literal["shuffled"] = "shuffled"

    def __init__(self, entry: ModelEntry, model_options: ModelOptions) -> None:
        if entry.model or entry.revision or entry.decoding or entry.options or entry.vision:
            raise BadInput(
                f"The cascade '{entry.name}' takes its recognizer and text model from the --profile, "
                "so its entry may set only `system` and `max_seconds`."
            )
        profile = model_options.profile or load_profile()
        self._recognizer = open_recognizer(profile.recognizer, profile.device, profile.workers)
        engine = profile.text_model
        if model_options.batch_size is not None and not engine.base_url:
            engine = engine.model_copy(update={"options": engine.options | {"batch_size": model_options.batch_size}})
        self._text_model = open_text_model(engine, profile.device, profile.workers)

    @property
    def identity(self) -> dict[str, Any]:
        return {
            "recognizer": self._recognizer.name,
            "recognizer_version": self._recognizer.identity,
            "text_model": self._text_model.identity,
            "prompts": [_ROLE, _ABOUT_TRANSCRIPTS, _LABEL],
        }

    def ask(self, requests: Iterable[Request]) -> Iterator[Answered]:
        """In waves: the two models would slow each other down, and the text model is fastest on a full batch."""
        concurrency = self._text_model.concurrency
        for wave in batched(requests, _BATCHES_A_WAVE * concurrency):
            failed: dict[Request, CallFailed] = {}
            heard = self._transcripts(wave, failed)
            yield from failed.items()
            usable = [request for request in wave if request not in failed]
            yield from in_parallel(partial(self._reply, heard), usable, concurrency)

    def _transcripts(self, wave: Sequence[Request], failed: dict[Request, CallFailed]) -> dict[Request, str]:
        decoded = []

        def clips() -> Iterator[Speech]:
            for request in wave:
                if request.sound is None:
                    continue
                try:
                    sound = request.sound()
                except CallFailed as failure:
                    failed[request] = failure
                else:
                    decoded.append(request)
                    yield Speech(sound, request.language or "en")

        texts = [heard.text for heard in self._recognizer.transcribe(clips())]
        return dict(zip(decoded, texts, strict=True))

    def _reply(self, transcripts: dict[Request, str], request: Request) -> Completion:
        heard = transcripts.get(request)
        return replace(self._text_model.complete(text_request(request, heard)), heard=heard)


def text_request(request: Request, heard: str | None) -> Request:
    """Text questions get the same system prompt, so that only the hearing differs between the inputs."""
    language = request.language or "en"
    system = f"{request.system or _ROLE[language]} {_ABOUT_TRANSCRIPTS[language]}"
    if heard is not None and request.text:
        user = f"{_LABEL[language]}: {heard}\n\n{request.text}"
    else:
        user = heard or request.text or ""
    return replace(request, text=user, system=system, sound=None)
