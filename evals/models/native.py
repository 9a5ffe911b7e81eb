"""A speech model that transformers runs, batched by length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import batched, groupby
from typing import TYPE_CHECKING

from kspeech.calls import in_order
from kspeech.errors import BadInput, CallFailed, needs_extra
from kspeech.evals.models.in_process import InProcessModel
from kspeech.evals.models.interface import Access, Answered, ModelEntry, Question
from kspeech.local.batches import in_batches
from kspeech.settings import Device

if TYPE_CHECKING:
    from kspeech.evals.models.generation import Encoded, LoadedModel

_BATCH_SIZE: dict[Device, int] = {"cpu": 16, "cuda": 32}


class NativeModel(InProcessModel):
    def __init__(self, entry: ModelEntry, access: Access) -> None:
        super().__init__(entry, access)
        if entry.options:
            raise BadInput(f"The model '{entry.name}' has `options`, but the 'transformers' back end takes none.")
        self._batch_size = access.batch_size or _BATCH_SIZE[self._device]

    def ask(self, questions: Iterable[Question]) -> Iterator[Answered]:
        model, questions = self._loaded, list(questions)
        model.load(vision=any(question.images for question in questions))
        for alike in _by_kind_and_length(questions):
            failed: list[Answered] = []
            encoded = _encoded_ahead(model.encode, alike, self._batch_size, failed)
            for job, outcome in in_batches(model.reply, encoded, self._batch_size):
                yield job.question, outcome
            yield from failed

    def batches(self, questions: Iterable[Question]) -> Iterator[Sequence[Question]]:
        for alike in _by_kind_and_length(questions):
            yield from batched(alike, self._batch_size)

    @cached_property
    def _loaded(self) -> LoadedModel:
        with needs_extra("gpu" if self._device == "cuda" else "cpu", f"The model '{self._entry.name}'"):
            from kspeech.evals.models.generation import LoadedModel

        return LoadedModel(self._entry, self._weights, self._device, trust_remote_code=self._access.trust_remote_code)


def _by_kind_and_length(questions: Iterable[Question]) -> Iterator[list[Question]]:
    ordered = sorted(questions, key=lambda asked: (_kind(asked), asked.seconds, len(asked.text or "")))
    return (list(alike) for _, alike in groupby(ordered, _kind))


def _kind(question: Question) -> tuple[int, bool, bool]:
    """A batch holds one kind: some models corrupt a row when only part of a batch has audio."""
    return question.max_tokens, question.sound is not None, bool(question.images)


def _encoded_ahead(
    encode: Callable[[Question], Encoded], questions: list[Question], ahead: int, failed: list[Answered]
) -> Iterator[Encoded]:
    """The next batch's audio is decoded on another thread while the model works on this one."""

    def attempt(question: Question) -> Encoded | None:
        try:
            return encode(question)
        except CallFailed as failure:
            failed.append((question, failure))
            return None

    return filter(None, in_order(attempt, questions, 1, ahead))
