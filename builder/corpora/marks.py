"""Transcription marks, resolved to the words that are heard."""

import re
from typing import NamedTuple


class Transcript(NamedTuple):
    text: str
    exact: bool = True
    overlapped: bool = False
    """A second person is heard."""


_PAIR = re.compile(r"\(([^()]*)\) ?/ ?\(([^()]*)\)")
_WRITTEN_ONLY = re.compile(r"[0-9A-Za-z%]")
_NAMED_TAG = re.compile(r"\(([A-Z]{2}):([^()]*)\)")
_LETTER_TAG = re.compile(r"(?<![A-Za-z])([blonu])/")
_NOISE = re.compile(r"\{[^{}]*\}")
_MASKED = re.compile(r"&[^&\s]*&|\(\([^()]*\)\)|[@#]\S*")
_DOUBTFUL = re.compile(r"[*+()\[\]<>]|(?<!\S)-|-(?!\S)")
_KMSAV_TAG = re.compile(r"(?<![A-Za-z0-9])([fblnu])/")
_KMSAV_SPEAKER = re.compile(r"\[[A-Z]\]")


def resolve_ai_hub(marked: str) -> Transcript:
    """The marks of KsponSpeech, and those that later AI Hub sets added. Fillers stay, since they are heard."""
    text = _PAIR.sub(_spoken_side, marked)
    # Only `FP`, a filler, is known to hold words that the speaker said.
    doubtful = any(tag != "FP" and words.strip() for tag, words in _NAMED_TAG.findall(text))
    text = _NOISE.sub(" ", _NAMED_TAG.sub(r"\2", text))
    tags = set(_LETTER_TAG.findall(text))
    text, masked = _MASKED.subn(" ", _LETTER_TAG.sub(" ", text))
    text, unclear = _DOUBTFUL.subn("", text)
    exact = not (doubtful or masked or unclear or tags & {"u", "o"})
    return Transcript(" ".join(text.replace("/", " ").replace("~", "").split()), exact, overlapped="o" in tags)


def resolve_kmsav(marked: str) -> Transcript:
    """Here a tag comes before its word, `b/` is someone's back-channel, and other slashes are text."""
    tags = set(_KMSAV_TAG.findall(marked))
    text = _KMSAV_SPEAKER.sub(" ", _KMSAV_TAG.sub(" ", marked))
    return Transcript(" ".join(text.split()), exact=not tags & {"u", "b"})


def _spoken_side(pair: re.Match[str]) -> str:
    """Sets differ in which side is the pronunciation. Where neither has digits or Latin, the first is as heard."""
    first, second = (side.replace("@", "").strip() for side in pair.groups())
    return second if _WRITTEN_ONLY.search(first) and not re.search(r"\d", second) else first
