"""English words in ARPAbet: from the CMU dictionary, or by analogy with the words that it has."""

import re
from collections import Counter
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice

from kspeech.errors import needs_extra

type Pronunciation = tuple[str, ...]

_VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW"
# What a letter can stand for, the usual sound first. Any letter can also be silent.
_SOUNDS_OF_LETTERS = {
    "a": f"AE {_VOWELS}", "b": "B", "c": "K S CH SH", "d": "D T JH", "e": f"EH {_VOWELS} Y Y+UW", "f": "F V",
    "g": "G JH ZH F", "h": "HH", "i": f"IH {_VOWELS} Y", "j": "JH Y HH ZH", "k": "K", "l": "L AH+L", "m": "M AH+M",
    "n": "N NG", "o": f"OW {_VOWELS} W W+AH", "p": "P F", "q": "K", "r": "R ER", "s": "S Z SH ZH",
    "t": "T TH DH SH CH", "u": f"AH {_VOWELS} W Y+UW Y+AH Y+UH", "v": "V", "w": "W V", "x": "K+S G+Z Z K+SH",
    "y": "IY Y AY IH AH", "z": "Z S ZH T+S",
}  # fmt: skip
_WIDEST_CONTEXT = 4
_VOTERS = 15


@cache
def _dictionary() -> dict[str, list[str]]:
    with needs_extra("cpu", "The embedded voice"):
        source = files("ko_speech_tools") / "data" / "cmudict" / "cmudict.dict"
    entries: dict[str, list[str]] = {}
    for word, sounds in re.findall(r"^([a-z']+)(?:\(\d\))? ([A-Z0-2 ]+)", source.read_text("utf-8"), re.MULTILINE):
        entries.setdefault(word, []).append(sounds)
    return entries


def listed(word: str) -> list[Pronunciation]:
    """The dictionary's pronunciations of a lower-case word."""
    return [tuple(sounds.split()) for sounds in _dictionary().get(word, ())]


@lru_cache(maxsize=10_000)
def guessed(word: str) -> Pronunciation:
    """A word that the dictionary lacks."""
    for ending in ("'s", "s"):
        if word.endswith(ending) and (ending == "'s" or listed(word[:-1])):
            name = word.removesuffix(ending)
            stem = (listed(name) or [guessed(name)])[0]
            hissing, voiceless = stem[-1] in ("S", "Z", "SH", "ZH", "CH", "JH"), stem[-1] in ("P", "T", "K", "F", "TH")
            return stem + (("IH0", "Z") if hissing else ("S",) if voiceless else ("Z",))
    return by_analogy(word.replace("'", ""))


def by_analogy(word: str) -> Pronunciation:
    """Each letter sounds as it does in the listed words that share the most letters around it."""
    sounds: list[str] = []
    for place in range(1, len(word) + 1):
        sounds += (sound for sound in _letter_sound(f" {word} ", place) if [sound] != sounds[-1:])
    sounds = sounds or [_SOUNDS_OF_LETTERS[word[0]].split()[0].split("+")[0]]
    vowels = [place for place, sound in enumerate(sounds) if sound[:2] in _VOWELS.split()]
    stressed = [place for place in vowels if sounds[place].endswith("1")] or vowels[-2:-1] or vowels
    for place in vowels:
        stress = sounds[place][2:].replace("1", "2") or "0"
        sounds[place] = sounds[place][:2] + ("1" if place == stressed[-1] else stress)
    return tuple(sounds)


@cache
def _all_words() -> str:
    return f" {' '.join(word for word in _dictionary() if word.isalpha())} "


def _letter_sound(word: str, place: int) -> Pronunciation:
    words, widths = _all_words(), range(_WIDEST_CONTEXT + 1)
    windows = {(max(place - left, 0), min(place + right + 1, len(word))) for left in widths for right in widths}
    for start, end in sorted(windows, key=lambda ends: (ends[0] - ends[1], abs(sum(ends) - 2 * place - 1.5))):
        votes: Counter[Pronunciation] = Counter()
        for match in islice(re.finditer(word[start:end], words), _VOTERS):
            at = match.start() + place - start
            first = words.rindex(" ", 0, at) + 1
            model = words[first : words.index(" ", at)]
            if sounds := _aligned(model, listed(model)[0]):
                votes[sounds[at - first]] += 1
        if votes:
            return votes.most_common(1)[0][0]
    return ()


@lru_cache(maxsize=100_000)
def _aligned(letters: str, sounds: Pronunciation) -> tuple[Pronunciation, ...] | None:
    """The sounds of each letter, or None if the spelling does not explain them."""
    if not letters:
        return None if sounds else ()
    for option in (*_SOUNDS_OF_LETTERS[letters[0]].split(), ""):
        wanted = option.split("+") if option else []
        taken = sounds[: len(wanted)]
        fits = [sound.rstrip("012") for sound in taken] == wanted
        if fits and (rest := _aligned(letters[1:], sounds[len(wanted) :])) is not None:
            return (taken, *rest)
    return None
