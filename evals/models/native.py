"""A speech model that transformers runs, batched by length."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from kspeech.errors import BadInput, CallFailed, needs_extra
from kspeech.evals.models.in_process import InProcessModel
from kspeech.evals.models.interface import Access, Answered, ModelEntry, Question
from kspeech.local.batches import in_batches
from kspeech.settings import Device

if TYPE_CHECKING:
    from kspeech.evals.models.generation import Encoded, LoadedModel

_BATCH_SIZE: dict[Device, int] = {"cpu": 8, "cuda": 32}


class NativeModel(InProcessModel):
    def __init__(self, entry: ModelEntry, access: Access) -> None:
        super().__init__(entry, access)
        if entry.options:
            raise BadInput(f"The model '{entry.name}' has `options`, but the 'transformers' back end takes none.")
        self._batch_size = access.batch_size or _BATCH_SIZE[self._device]

    def ask(self, questions: Sequence[Question]) -> Iterator[Answered]:
        model = self._loaded
        model.load(vision=any(question.images for question in questions))
        by_length = sorted(questions, key=lambda asked: (_kind(asked), asked.seconds, len(asked.text or "")))
        for _, alike in groupby(by_length, _kind):
            failed: list[Answered] = []
            encoded = _encoded_ahead(model.encode, list(alike), self._batch_size, failed)
            for job, outcome in in_batches(model.reply, encoded, self._batch_size):
                yield job.question, outcome
            yield from failed

    @cached_property
    def _loaded(self) -> "LoadedModel":
        with needs_extra("gpu" if self._device == "cuda" else "cpu", f"The model '{self._entry.name}'"):
            from kspeech.evals.models.generation import LoadedModel

        return LoadedModel(self._entry, self._weights, self._device, trust_remote_code=self._access.trust_remote_code)


def _kind(question: Question) -> tuple[int, bool, bool]:
    """A batch holds one kind: some models corrupt a row when only part of a batch has audio."""
    return question.max_tokens, question.sound is not None, bool(question.images)


def _encoded_ahead(
    encode: Callable[[Question], "Encoded"], questions: list[Question], ahead: int, failed: list[Answered]
) -> Iterator["Encoded"]:
    """The next batch's audio is decoded on another thread while the model works on this one."""
    with ThreadPoolExecutor(1) as pool:
        pending = deque(pool.submit(encode, question) for question in questions[:ahead])
        for position, question in enumerate(questions, ahead):
            if position < len(questions):
                pending.append(pool.submit(encode, questions[position]))
            try:
                yield pending.popleft().result()
            except CallFailed as failure:
                failed.append((question, failure))
