"""A local text model with a copy on each worker."""

from operator import methodcaller

from kspeech.text_models.chat import Completion, TextModel
from kspeech.text_models.request import Request
from kspeech.workers import Remote


class SpreadTextModel:
    def __init__(self, remote: Remote[TextModel]) -> None:
        self._remote = remote
        self.name, self.concurrency = remote.local.name, remote.local.concurrency * remote.copies

    @property
    def identity(self) -> str:
        return self._remote.local.identity

    @property
    def version(self) -> str:
        return self._remote.local.version

    def complete(self, request: Request) -> Completion:
        completion: Completion = self._remote.call(methodcaller("complete", request))
        return completion
