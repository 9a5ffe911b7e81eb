"""A speech model with a copy on each worker, which is given the same batches as one process would make."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Protocol

from kspeech.errors import CallFailed
from kspeech.evals.models.interface import Answered, SpeechModel
from kspeech.runtime.calls import in_parallel
from kspeech.runtime.text_models import Completion, Request
from kspeech.workers import Remote

type Outcomes = list[Completion | CallFailed]


class BatchedModel(SpeechModel, Protocol):
    @property
    def concurrency(self) -> int:
        """How many batches one copy takes at once."""

    def batches(self, requests: Iterable[Request]) -> Iterable[Sequence[Request]]:
        """The groups in which `ask` takes these requests."""


class RemoteModel:
    def __init__(self, remote: Remote[BatchedModel], *, shares_a_server: bool) -> None:
        self._remote, concurrency = remote, remote.local.concurrency
        self.order = remote.local.order
        # One batch more than it can take is on its way to each copy, so that none waits.
        self._at_once = concurrency if shares_a_server else (concurrency + 1) * remote.copies

    @property
    def identity(self) -> dict[str, Any]:
        return self._remote.local.identity

    def ask(self, requests: Iterable[Request]) -> Iterator[Answered]:
        for batch, outcome in in_parallel(self._send, self._remote.local.batches(requests), self._at_once):
            yield from zip(batch, [outcome] * len(batch) if isinstance(outcome, CallFailed) else outcome, strict=True)

    def _send(self, batch: Sequence[Request]) -> Outcomes:
        return self._remote.call(partial(_outcomes, batch))


def _outcomes(batch: Sequence[Request], model: BatchedModel) -> Outcomes:
    answers = dict(model.ask(batch))
    # Raised, a lone failure counts towards giving up on a model that answers nothing.
    if len(batch) == 1 and isinstance(failure := answers[batch[0]], CallFailed):
        raise failure
    return [answers[request] for request in batch]
