"""Written text to spoken form, line by line."""

from collections.abc import Iterator

from kspeech.errors import unknown_name
from kspeech.records import LANGUAGES, Language
from kspeech.spoken import SpokenForm, spoken_form


def normalize(text: str, language: Language = "ko") -> Iterator[SpokenForm]:
    """The spoken form of each line, empty lines included."""
    if language not in LANGUAGES:
        raise unknown_name("language", language, LANGUAGES)
    lines = text.removesuffix("\n").split("\n") if text else []
    return (spoken_form(line, language) for line in lines)
