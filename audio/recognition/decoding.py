"""Greedy decoding for Whisper: the opening tokens, the choice of each next one, and when to stop."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from tokenizers import Tokenizer

from kspeech.audio.recognition.speech import Heard
from kspeech.errors import BadInput
from kspeech.files.tables import read_json
from kspeech.records import Language

_MOST_TOKENS = 440
_TOKENS_A_SECOND = 15
"""About twice the rate of fast Korean speech."""
_SPARE_TOKENS = 20


def token_budget(seconds: float) -> int:
    """A transcript that is longer than this is a loop."""
    return min(_SPARE_TOKENS + round(seconds * _TOKENS_A_SECOND), _MOST_TOKENS)


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._generation = read_json(folder / "generation_config.json")
        if not self._generation.get("is_multilingual"):
            raise BadInput("this Whisper model is not multilingual, so it cannot hear Korean.", folder)
        self.end: int = self._generation["eos_token_id"]
        """Every token after this one is a special token or a timestamp."""
        self.no_speech: int = self._generation["no_timestamps_token_id"] - 1
        self.never: list[int] = [token for token in self._generation["suppress_tokens"] if token < self.end]
        self.never_first: list[int] = self._generation["begin_suppress_tokens"]

    def opening(self, language: Language) -> list[int]:
        names = ("startoftranscript", language, "transcribe", "notimestamps")
        return [self._tokenizer.token_to_id(f"<|{name}|>") for name in names]

    def heard(self, said: Sequence[tuple[int, float]], no_speech: float) -> Heard:
        """`said` is each token with its log-probability. The last is the end token, unless the budget ran out."""
        tokens, log_probabilities = zip(*said, strict=True)
        text = self._tokenizer.decode(tokens).strip()
        return Heard(text, tokens[-1] != self.end, fmean(log_probabilities), no_speech)
