"""A speech model that transformers runs, batched by length."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import batched, groupby
from typing import TYPE_CHECKING

from kspeech.errors import BadInput, CallFailed, needs_extra
from kspeech.evals.models.in_process import InProcessModel
from kspeech.evals.models.interface import Answered, ModelEntry, ModelOptions
from kspeech.records import Device
from kspeech.runtime.calls import in_order
from kspeech.runtime.local.batches import in_batches
from kspeech.runtime.text_models import Request

if TYPE_CHECKING:
    from kspeech.evals.models.generation import Encoded, LoadedModel

_BATCH_SIZE: dict[Device, int] = {"cpu": 16, "cuda": 32}


class NativeModel(InProcessModel):
    def __init__(self, entry: ModelEntry, model_options: ModelOptions) -> None:
        super().__init__(entry, model_options)
        if entry.options:
            raise BadInput(f"The model '{entry.name}' has `options`, but the 'transformers' back end takes none.")
        self._batch_size = model_options.batch_size or _BATCH_SIZE[self._device]

    def ask(self, requests: Iterable[Request]) -> Iterator[Answered]:
        model, requests = self._loaded, list(requests)
        model.load(vision=any(request.images for request in requests))
        failed: list[Answered] = []

        def encode(request: Request) -> Encoded | None:
            try:
                return model.encode(request)
            except CallFailed as failure:
                failed.append((request, failure))
                return None

        for alike in _by_kind_and_length(requests):
            # The next batch's audio is decoded on another thread while the model works on this one.
            encoded = filter(None, in_order(encode, alike, 1, self._batch_size))
            yield from ((job.request, outcome) for job, outcome in in_batches(model.reply, encoded, self._batch_size))
        yield from failed

    def batches(self, requests: Iterable[Request]) -> Iterator[Sequence[Request]]:
        for alike in _by_kind_and_length(requests):
            yield from batched(alike, self._batch_size)

    @cached_property
    def _loaded(self) -> LoadedModel:
        with needs_extra("gpu" if self._device == "cuda" else "cpu", f"The model '{self._entry.name}'"):
            from kspeech.evals.models.generation import LoadedModel

        trust = self._model_options.trust_remote_code
        return LoadedModel(self._entry, self._weights, self._device, trust_remote_code=trust)


def _by_kind_and_length(requests: Iterable[Request]) -> Iterator[list[Request]]:
    ordered = sorted(requests, key=lambda asked: (_kind(asked), asked.seconds, len(asked.text or "")))
    return (list(alike) for _, alike in groupby(ordered, _kind))


def _kind(request: Request) -> tuple[int, bool, bool]:
    """A batch holds one kind: some models corrupt a row when only part of a batch has audio."""
    return request.max_tokens, request.sound is not None, bool(request.images)
