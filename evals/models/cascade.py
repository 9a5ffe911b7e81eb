"""Whisper, then a text model: the model that needs no GPU and no key."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import batched
from typing import Any, Literal

from kspeech.audio.recognition import Speech, open_recognizer
from kspeech.calls import in_parallel
from kspeech.errors import BadInput, CallFailed
from kspeech.evals.models.interface import Access, Answered, ModelEntry, Question
from kspeech.records import Language
from kspeech.settings import Engine, load_profile
from kspeech.text_models import Chat, Completion, open_text_model

_ROLE: dict[Language, str] = {"en": "You are a helpful assistant.", "ko": "당신은 유용한 도우미입니다."}
_ABOUT_TRANSCRIPTS: dict[Language, str] = {
    "en": "Any audio from the user reaches you as an automatic transcript, which may contain errors.",
    "ko": "사용자의 음성은 자동으로 받아쓴 글로 전달되며, 틀린 곳이 있을 수 있습니다.",
}
_LABEL: dict[Language, str] = {"en": "Transcript", "ko": "받아쓴 글"}
_BATCHES_A_WAVE = 2


class Cascade:
    order: Literal["shuffled"] = "shuffled"

    def __init__(self, entry: ModelEntry, access: Access) -> None:
        if entry.model or entry.revision or entry.decoding or entry.options or entry.vision:
            raise BadInput(
                f"The cascade '{entry.name}' takes its recognizer and text model from the --profile, "
                "so its entry may set only `system` and `max_seconds`."
            )
        profile = access.profile or load_profile()
        self._recognizer = open_recognizer(profile.recognizer, profile.device, profile.workers)
        self._text_model = open_text_model(
            _with_batch_size(profile.text_model, access.batch_size), profile.device, profile.workers
        )

    @property
    def identity(self) -> dict[str, Any]:
        return {
            "recognizer": self._recognizer.name,
            "recognizer_version": self._recognizer.identity,
            "text_model": self._text_model.identity,
            "prompts": [_ROLE, _ABOUT_TRANSCRIPTS, _LABEL],
        }

    def ask(self, questions: Iterable[Question]) -> Iterator[Answered]:
        """In waves: the two models would slow each other down, and the text model is fastest on a full batch."""
        concurrency = self._text_model.concurrency
        for wave in batched(questions, _BATCHES_A_WAVE * concurrency):
            failed: dict[Question, CallFailed] = {}
            heard = self._transcripts(wave, failed)
            yield from failed.items()
            usable = [question for question in wave if question not in failed]
            yield from in_parallel(partial(self._reply, heard), usable, concurrency)

    def _transcripts(self, wave: Sequence[Question], failed: dict[Question, CallFailed]) -> dict[Question, str]:
        decoded = []

        def clips() -> Iterator[Speech]:
            for question in wave:
                if question.sound is None:
                    continue
                try:
                    sound = question.sound()
                except CallFailed as failure:
                    failed[question] = failure
                else:
                    decoded.append(question)
                    yield Speech(sound, question.language)

        texts = [heard.text for heard in self._recognizer.transcribe(clips())]
        return dict(zip(decoded, texts, strict=True))

    def _reply(self, transcripts: dict[Question, str], question: Question) -> Completion:
        heard = transcripts.get(question)
        return replace(self._text_model.complete(chat_for(question, heard)), heard=heard)


def chat_for(question: Question, heard: str | None) -> Chat:
    """Text questions get the same system prompt, so that only the hearing differs between the inputs."""
    language = question.language
    system = f"{question.system or _ROLE[language]} {_ABOUT_TRANSCRIPTS[language]}"
    if heard is not None and question.text:
        user = f"{_LABEL[language]}: {heard}\n\n{question.text}"
    else:
        user = heard or question.text or ""
    return Chat(user, system, question.max_tokens)


def _with_batch_size(engine: Engine, batch_size: int | None) -> Engine:
    if batch_size is None or engine.base_url:
        return engine
    return engine.model_copy(update={"options": {**engine.options, "batch_size": batch_size}})
