"""A spoken form as pieces that an engine can take, and their sounds as one again."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from kspeech.audio.sound import Sound
from kspeech.audio.voices.interface import Unsayable
from kspeech.records import Language

PUNCTUATION = ",.?!"

_PAUSE_SECONDS = 0.35
_MARGIN_SECONDS = 0.1
_SILENCE_BELOW_PEAK = 10 ** (-50 / 20)
_LATIN_LETTERS = dict(zip("øØłŁđĐðÐı", "oOlLdDdDi", strict=True)) | {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe"}
_PLAIN = str.maketrans(
    dict.fromkeys(";:()[]{}—–―·ㆍ、…‥", ", ")
    | dict.fromkeys('"“”„«»「」『』《》〈〉【】〔〕`-‐‑*#/~', " ")
    | {"‘": "'", "’": "'", "。": "."}
    | _LATIN_LETTERS
)
_NO_APOSTROPHE = re.compile(r"(?<![A-Za-z])'|'(?![A-Za-z])")
_BREAKS = (re.compile(r"[.?!]\s|\n"), re.compile(r",\s"), re.compile(r"\s"))


def sayable(text: str, language: Language, *, latin: bool = False) -> str:
    """One line of letters and four marks, which ends in a mark. Anything that would go unsaid is refused.

    With `latin`, the engine reads Latin letters in Korean too.
    """
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    plain = _NO_APOSTROPHE.sub("", unicodedata.normalize("NFC", unaccented).translate(_PLAIN))
    letters = ("가-힣" if language == "ko" else "") + ("A-Za-z'" if latin or language == "en" else "")
    if unsaid := re.findall(rf"[^{letters}\s{PUNCTUATION}]+", plain):
        listed = ", ".join(f"{run:.20}" for run in list(dict.fromkeys(unsaid))[:8])
        raise Unsayable(f"the voice cannot say: {listed}. Write it as it is spoken.")
    lines = ". ".join(" ".join(line.split()) for line in plain.splitlines()) + "."
    said = re.sub(rf" ?[{PUNCTUATION}][{PUNCTUATION} ]*", _strongest_mark, lines).lstrip(PUNCTUATION + " ").rstrip()
    if not said:
        raise Unsayable("there is nothing to say.")
    return said


def _strongest_mark(marks: re.Match[str]) -> str:
    return next(mark for mark in "?!.," if mark in marks[0]) + " "


def pieces(text: str, limit: int) -> list[str]:
    """Pieces of at most `limit` characters, cut after a sentence, or else a clause, or else a word."""
    found, start = [], 0
    while len(text) - start > limit:
        # Pieces of even length, since engines say a few stray words badly.
        aim = (len(text) - start) // -(-(len(text) - start) // limit)
        ends = (
            [match.end() for match in pattern.finditer(text, start + limit // 5, start + limit + 1)]
            for pattern in _BREAKS
        )
        end = min(next(filter(None, ends), [start + aim]), key=lambda end: abs(end - start - aim))
        found.append(text[start:end].strip())
        start = end
    return list(filter(None, [*found, text[start:].strip()]))


def joined(sounds: Iterable[Sound]) -> Sound:
    """With the same short silence at the ends, and the same pause between pieces, whatever the engine left."""
    parts = list(sounds)
    rate = parts[0].rate
    pause = np.zeros(round((_PAUSE_SECONDS - 2 * _MARGIN_SECONDS) * rate), np.float32)
    trimmed = [_trimmed(part.at_rate(rate)).samples for part in parts]
    return Sound(np.concatenate([pause, *(samples for part in trimmed for samples in (part, pause))]), rate)


def _trimmed(sound: Sound) -> Sound:
    level = np.abs(sound.samples)
    audible = np.flatnonzero(level >= level.max() * _SILENCE_BELOW_PEAK) / sound.rate
    return sound.between(max(audible[0] - _MARGIN_SECONDS, 0), audible[-1] + _MARGIN_SECONDS)
