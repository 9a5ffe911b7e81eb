"""A multilingual sentence embedding, on the CPU."""

import threading
from functools import lru_cache

import numpy as np

from kspeech.errors import needs_extra
from kspeech.runtime.local.weights import Weights

_WINDOW_TOKENS = 128
"""The length that the default model was trained on. Longer text is read a window at a time."""


class Embedder:
    """A mean-pooled encoder, as sentence-transformers publishes them."""

    def __init__(self, model: str) -> None:
        with needs_extra("cpu", "The sentence embedding"):
            import transformers

            from kspeech.runtime.local.torch_models import load_model

        transformers.logging.disable_progress_bar()
        weights = Weights(model)
        self._model = load_model(transformers.AutoModel, weights, "cpu")
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(weights.folder)
        self._lock = threading.Lock()
        self._direction = lru_cache(maxsize=1024)(self._embedded)

    def similarity(self, first: str, second: str) -> float:
        """The cosine, from -1 to 1."""
        return float(self._direction(first) @ self._direction(second))

    def _embedded(self, text: str) -> np.ndarray:
        import torch

        with self._lock, torch.inference_mode():
            windows = self._tokenizer(text, truncation=True, max_length=_WINDOW_TOKENS, return_overflowing_tokens=True)
            states = (self._model(torch.tensor([ids])).last_hidden_state[0] for ids in windows["input_ids"])
            total = np.sum([state.sum(0).numpy() for state in states], axis=0)
        return np.asarray(total / np.linalg.norm(total))
