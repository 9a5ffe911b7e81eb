"""Measurements of source recordings and rendered clips, kept in the cache by content."""

from collections.abc import Callable
from pathlib import Path

from kspeech.audio.attributes.measure import USUAL_RATES, median_pitch, relative_rate
from kspeech.audio.recognition import Recognizer, Speech
from kspeech.audio.sound import SPEECH_RATE, BrokenAudio, Sound, read_sound
from kspeech.records import Attributes, Language
from kspeech.runtime.cache import Cache, content_key, file_digest
from kspeech.spoken import spoken_form

_METHOD_VERSION = 1


class Meter:
    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._cache = Cache("attributes")

    def of_source(self, path: Path, text: str | None, language: Language) -> Attributes:
        """Without `text`, the recording is transcribed to count its syllables."""

        def measure(sound: Sound) -> Attributes:
            if (pitch := median_pitch(sound)) is None:
                raise BrokenAudio("no voice can be heard in the source recording.", path)
            said = text or next(self._recognizer.transcribe([Speech(sound, language)])).text
            return Attributes(pitch=pitch, rate=relative_rate(sound, spoken_form(said, language).text, language))

        if not path.is_file():
            raise BrokenAudio("the source recording is missing.", path)
        return self._cached(path, measure, "source", text or self._recognizer.identity, language)

    def of_clip(self, path: Path, spoken: str, language: Language, *, with_pitch: bool) -> Attributes:
        def measure(sound: Sound) -> Attributes:
            pitch = median_pitch(sound) if with_pitch else None
            return Attributes(pitch=pitch, rate=relative_rate(sound, spoken, language))

        return self._cached(path, measure, "clip", spoken, language, with_pitch)

    def _cached(self, path: Path, measure: Callable[[Sound], Attributes], *given: object) -> Attributes:
        key = content_key(_METHOD_VERSION, USUAL_RATES, file_digest(path), given)
        if known := self._cache.get(key):
            return Attributes.model_validate_json(known)
        measured = measure(read_sound(path, SPEECH_RATE))
        self._cache.put(key, measured.model_dump_json().encode())
        return measured
