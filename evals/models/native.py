"""A speech model that transformers runs, batched by length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import batched, groupby
from typing import TYPE_CHECKING

from kspeech.calls import in_order
from kspeech.errors import BadInput, CallFailed, needs_extra
from kspeech.evals.models.in_process import InProcessModel
from kspeech.evals.models.interface import Access, Answered, ModelEntry
from kspeech.local.batches import in_batches
from kspeech.settings import Device
from kspeech.text_models import Request

if TYPE_CHECKING:
    from kspeech.evals.models.generation import Encoded, LoadedModel

_BATCH_SIZE: dict[Device, int] = {"cpu": 16, "cuda": 32}


class NativeModel(InProcessModel):
    def __init__(self, entry: ModelEntry, access: Access) -> None:
        super().__init__(entry, access)
        if entry.options:
            raise BadInput(f"The model '{entry.name}' has `options`, but the 'transformers' back end takes none.")
        self._batch_size = access.batch_size or _BATCH_SIZE[self._device]

    def ask(self, requests: Iterable[Request]) -> Iterator[Answered]:
        model, requests = self._loaded, list(requests)
        model.load(vision=any(request.images for request in requests))
        for alike in _by_kind_and_length(requests):
            failed: list[Answered] = []
            encoded = _encoded_ahead(model.encode, alike, self._batch_size, failed)
            for job, outcome in in_batches(model.reply, encoded, self._batch_size):
                yield job.request, outcome
            yield from failed

    def batches(self, requests: Iterable[Request]) -> Iterator[Sequence[Request]]:
        for alike in _by_kind_and_length(requests):
            yield from batched(alike, self._batch_size)

    @cached_property
    def _loaded(self) -> LoadedModel:
        with needs_extra("gpu" if self._device == "cuda" else "cpu", f"The model '{self._entry.name}'"):
            from kspeech.evals.models.generation import LoadedModel

        return LoadedModel(self._entry, self._weights, self._device, trust_remote_code=self._access.trust_remote_code)


def _by_kind_and_length(requests: Iterable[Request]) -> Iterator[list[Request]]:
    ordered = sorted(requests, key=lambda asked: (_kind(asked), asked.seconds, len(asked.text or "")))
    return (list(alike) for _, alike in groupby(ordered, _kind))


def _kind(request: Request) -> tuple[int, bool, bool]:
    """A batch holds one kind: some models corrupt a row when only part of a batch has audio."""
    return request.max_tokens, request.sound is not None, bool(request.images)


def _encoded_ahead(
    encode: Callable[[Request], Encoded], requests: list[Request], ahead: int, failed: list[Answered]
) -> Iterator[Encoded]:
    """The next batch's audio is decoded on another thread while the model works on this one."""

    def attempt(request: Request) -> Encoded | None:
        try:
            return encode(request)
        except CallFailed as failure:
            failed.append((request, failure))
            return None

    return filter(None, in_order(attempt, requests, 1, ahead))
