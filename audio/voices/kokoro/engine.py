"""The embedded engine."""

import os
import re
import threading
from collections.abc import Iterator

from pydantic import DirectoryPath, PositiveInt

from kspeech.audio.sound import Sound
from kspeech.audio.voices.interface import Control, Delivery
from kspeech.audio.voices.kokoro.english import without_abbreviation_points
from kspeech.audio.voices.kokoro.graphs import MAX_SYMBOLS, MODEL_FILES, SAMPLE_RATE, Graphs
from kspeech.audio.voices.kokoro.reading import phones_of, plan_reading
from kspeech.audio.voices.kokoro.tuning import BUNDLED, SETTINGS_FILE, VECTORS_FILE, read_tuning
from kspeech.audio.voices.pieces import joined, pieces, sayable
from kspeech.bench import Licence
from kspeech.records import Device, Language
from kspeech.runtime.cache import content_key, file_digest
from kspeech.runtime.local.weights import Weights
from kspeech.settings import Engine, Settings
from kspeech.workers.threads import allowed_threads

_FRONT_END_VERSION = 1
"""Raise it with any change that alters the sound."""
_PIECE_CHARACTERS: dict[Language, int] = {"ko": 80, "en": 220}
_SHORT_SENTENCE_CHARACTERS = 12
_MOST_THREADS = 16


class KokoroOptions(Settings):
    tuning: DirectoryPath = BUNDLED
    """A folder with `kokoro.yaml` and `kokoro.npz`."""
    concurrency: PositiveInt | None = None


class Kokoro:
    licence = Licence(source="Kokoro-82M", name="Apache-2.0", credit="Synthetic speech by Kokoro-82M (hexgrad).")
    terms_to_accept: str | None = None
    controls: frozenset[Control] = frozenset({"pitch", "rate"})

    def __init__(self, engine: Engine, device: Device) -> None:
        options = engine.options_as(KokoroOptions)
        self._tuning = read_tuning(options.tuning)
        self._graphs: Graphs | None = None
        self._loading = threading.Lock()
        self.name = engine.model
        digests = [file_digest(options.tuning / name) for name in (SETTINGS_FILE, VECTORS_FILE)]
        self.identity = content_key(_FRONT_END_VERSION, engine.model, digests)
        self.voices = self._tuning.settings.voices
        self.concurrency = options.concurrency or min(allowed_threads() or os.process_cpu_count() or 1, _MOST_THREADS)

    def speak(self, text: str, language: Language, delivery: Delivery) -> Sound:
        plain = sayable(without_abbreviation_points(text) if language == "en" else text, language)
        # Inside a piece the model does not pause after short sentences, and would run options together.
        sentences, limit = re.split("(?<=[.?!]) ", plain), _PIECE_CHARACTERS[language]
        if language == "ko":
            sentences = _short_ones_together(sentences, limit)
        return joined(sound for sentence in sentences for sound in self._sounds(sentence, language, delivery, limit))

    def _sounds(self, text: str, language: Language, delivery: Delivery, limit: int) -> Iterator[Sound]:
        for piece in pieces(text, limit):
            phones = phones_of(piece, language, self._tuning)
            if len(phones.symbols) > MAX_SYMBOLS:
                yield from self._sounds(piece, language, delivery, limit // 2)
            else:
                reading = plan_reading(piece, phones, language, delivery, self._tuning, self._loaded())
                yield Sound(reading.samples(self._loaded()), SAMPLE_RATE)

    def _loaded(self) -> Graphs:
        with self._loading:
            if self._graphs is None:
                self._graphs = Graphs(Weights(self.name, self._tuning.settings.revision, MODEL_FILES))
            return self._graphs


def _short_ones_together(sentences: list[str], limit: int) -> list[str]:
    """Given a Korean option on its own, the model adds syllables to it. The reading puts the pauses back."""
    groups = sentences[:1]
    for sentence in sentences[1:]:
        has_short = min(len(groups[-1]), len(sentence)) <= _SHORT_SENTENCE_CHARACTERS
        if has_short and len(groups[-1]) + len(sentence) < limit:
            groups[-1] += f" {sentence}"
        else:
            groups.append(sentence)
    return groups
