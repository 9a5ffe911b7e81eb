"""A text model that is never asked the same thing twice."""

import orjson

from kspeech.cache import Cache, content_key
from kspeech.text_models.chat import Chat, Completion, TextModel


class CachedTextModel:
    def __init__(self, model: TextModel, cache: Cache) -> None:
        self._model, self._cache = model, cache
        self.name, self.identity, self.concurrency = model.name, model.identity, model.concurrency

    def complete(self, chat: Chat) -> Completion:
        key = content_key(self.identity, chat)
        if stored := self._cache.get(key):
            return Completion(**orjson.loads(stored))
        completion = self._model.complete(chat)
        self._cache.put(key, orjson.dumps(completion))
        return completion
