"""Written text as a person would read it aloud, with a flag on every reading that is in doubt."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import combinations
from types import MappingProxyType
from typing import NamedTuple

from kspeech.records import Language, composed
from kspeech.spoken.notation import plain_notation
from kspeech.text.korean.hangul import is_syllable
from kspeech.text.korean.particles import refitted_particle, with_particle
from kspeech.text.korean.pronunciation import pronunciations

_NOT_SPOKEN = re.compile(r"[\W_]+")
_STRAY_SPACE = re.compile(r" (?:(?=[ ,.?!)]|$)|(?<=\( ))", re.MULTILINE)


class SpokenForm(NamedTuple):
    text: str
    flags: tuple[str, ...]
    """What a reviewer should check, each as `written → spoken (why)`."""


def spoken_form(text: str, language: Language, *, readings: Mapping[str, str] = MappingProxyType({})) -> SpokenForm:
    """Lines and punctuation are kept. `readings` maps written words to spoken ones, and overrides the rules."""
    text = composed(text)
    if readings:
        text = _with_readings(text, readings)
    flags: list[str] = []
    spoken = _STRAY_SPACE.sub("", _reader(language)(plain_notation(text), flags)).lstrip(" ")
    return SpokenForm(spoken, tuple(dict.fromkeys(flags)))


@cache
def _reader(language: Language) -> Callable[[str, list[str]], str]:
    if language == "ko":
        from kspeech.spoken.korean import read_aloud
    else:
        from kspeech.spoken.english import read_aloud
    return read_aloud


def letters_of(spoken: str) -> str:
    """Without spacing, punctuation or letter case."""
    return _NOT_SPOKEN.sub("", spoken).casefold()


def sound_alike(options: Sequence[str], language: Language) -> list[tuple[str, str]]:
    """The pairs of options that a listener cannot tell apart, such as 같이 and 가치, or `3` and `Three`."""
    by_sound = defaultdict(list)
    for position, option in enumerate(options):
        for sound in pronunciations(letters_of(spoken_form(option, language).text)):
            by_sound[sound].append(position)
    pairs = {pair for alike in by_sound.values() for pair in combinations(alike, 2)}
    return [(options[first], options[second]) for first, second in sorted(pairs)]


def _with_readings(text: str, readings: Mapping[str, str]) -> str:
    pattern, spoken_by_written = _compiled(tuple(readings.items()))
    parts, position = [], 0
    while match := pattern.search(text, position):
        spoken = spoken_by_written[match[0]]
        parts += [text[position : match.start()], spoken]
        position = match.end()
        if is_syllable(spoken[-1:]):
            particle, position = refitted_particle(spoken[-1], text, position)
            parts.append(particle)
    return "".join([*parts, text[position:]])


@lru_cache(maxsize=16)
def _compiled(readings: tuple[tuple[str, str], ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    spoken_by_written = {composed(written): composed(spoken) for written, spoken in readings if written}
    whole_words = map(_as_whole_word, sorted(spoken_by_written, key=len, reverse=True))
    return re.compile("|".join(whole_words) or "(?!)"), spoken_by_written


def _as_whole_word(written: str) -> str:
    """`AI` is not in `MAIL`, nor `3번` in `13번`."""
    pattern = re.escape(written)
    for kind, left, right in (("[A-Za-z]", "[A-Za-z]", "[A-Za-z]"), ("[0-9]", "[0-9])(?<![0-9][.,]", "[.,]?[0-9]")):
        if re.match(kind, written[0]):
            pattern = f"(?<!{left}){pattern}"
        if re.match(kind, written[-1]):
            pattern = f"{pattern}(?!{right})"
    return pattern


def with_spoken_particle(word: str, particle: str) -> str:
    """`with_particle` for any word: digits, letters and symbols count as they are read aloud."""
    return with_particle(word, particle, None if is_syllable(word[-1:]) else spoken_form(word, "ko").text)
