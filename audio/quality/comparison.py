"""A text and a transcript side by side, compared by how they sound."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from kspeech.error_rates import spoken_words
from kspeech.records import Language, composed
from kspeech.text.korean.pronunciation import pronounced

_HOMOPHONES = {"to": "two", "too": "two", "for": "four", "won": "one", "ate": "eight", "know": "no", "knot": "not"}
_SILENT_INITIAL = "\u110b"
_LONGEST_GAP: dict[Language, int] = {"ko": 3, "en": 2}
"""In syllables or words."""
_MAX_QUOTED = 40


@dataclass(frozen=True)
class Side:
    """One of the two texts, in tokens: Korean syllables or English words."""

    written: str
    words: Sequence[str]
    language: Language

    @cached_property
    def tokens(self) -> Sequence[str]:
        return "".join(self.words) if self.language == "ko" else self.words

    @cached_property
    def sounds(self) -> list[str]:
        """For each token, its jamo as pronounced, or its letters."""
        if self.language == "en":
            return [_HOMOPHONES.get(word, word) for word in self.words]
        syllables = pronounced("".join(self.words))
        return [unicodedata.normalize("NFD", syllable).removeprefix(_SILENT_INITIAL) for syllable in syllables]

    def places(self, pattern: re.Pattern[str]) -> set[int]:
        """The tokens that a pattern matches in the spaced words."""
        spaced = " ".join(self.words)
        starts_token = (character == " " if self.language == "en" else character != " " for character in spaced)
        token_at = list(accumulate(starts_token, initial=0))
        return {token_at[at] for match in pattern.finditer(spaced) for at in range(*match.span()) if spaced[at] != " "}

    def quoted(self, start: int, end: int | None = None) -> str:
        return (" " if self.language == "en" else "").join(self.tokens[max(start, 0) : end])[:_MAX_QUOTED]


@dataclass(frozen=True)
class Change:
    """Tokens of the text, and those heard in their place. Either range may be empty."""

    expected: range
    heard: range


class Comparison:
    def __init__(self, text: str, heard: str, language: Language) -> None:
        words, heard_words = spoken_words(text, heard, language)
        self.language = language
        self.expected, self.heard = Side(composed(text), words, language), Side(composed(heard), heard_words, language)
        self._heard_sounds = "".join(self.heard.sounds)
        self.errors = self.errors_without(0, 0)
        self.error_rate = self.errors / max(sum(map(len, self.expected.sounds)), 1)

    def errors_without(self, start: int, end: int) -> int:
        """The sounds that would differ, had the text lacked these tokens."""
        sounds = self.expected.sounds
        return Levenshtein.distance("".join(sounds[:start] + sounds[end:]), self._heard_sounds)

    @cached_property
    def changes(self) -> list[Change]:
        return list(self._changes())

    def _changes(self) -> Iterator[Change]:
        position = heard_position = 0
        for block in Levenshtein.opcodes(self.expected.sounds, self.heard.sounds).as_matching_blocks():
            expected, heard = range(position, block.a), range(heard_position, block.b)
            # `cannot` and `can not` differ in tokens alone.
            if "".join(self.expected.sounds[position : block.a]) != "".join(
                self.heard.sounds[heard_position : block.b]
            ):
                yield Change(expected, heard)
            position, heard_position = block.a + block.size, block.b + block.size

    def lost_ending(self, *, suspected: bool) -> str | None:
        """The last tokens, if the transcript fits the text better without them.

        Whisper often finishes a broken word, so where the signal makes a cut `suspected`, a changed end is one too.
        """
        sounds, total = self.expected.sounds, len(self.expected.sounds)
        lengths = list(accumulate(map(len, sounds), initial=0))
        ends = [end for end in range(1, total + 1) if abs(lengths[end] - len(self._heard_sounds)) <= self.errors]
        near = sorted(ends, key=lambda end: abs(lengths[end] - len(self._heard_sounds)))[:40]
        errors, end = min(((self.errors_without(end, total), -end) for end in near), default=(0, -total))
        lost = lengths[total] - lengths[-end]
        if lost and self.errors - errors >= 0.75 * lost and errors < 0.4 * lengths[-end]:
            return self.expected.quoted(-end)
        last = self.changes[-1].expected if self.changes else range(0)
        return (
            self.expected.quoted(last.start)
            if suspected and last and last.stop >= total - (self.language == "ko")
            else None
        )

    def gaps(self) -> list[str]:
        """Stretches that were skipped or added, which a long text would hide in its error rate."""
        reasons = []
        for change in self.changes:
            missing = len(change.expected) - len(change.heard)
            if missing > _LONGEST_GAP[self.language]:
                reasons.append(f"missing words: '{self.expected.quoted(change.expected.start, change.expected.stop)}'")
            elif -missing > _LONGEST_GAP[self.language]:
                reasons.append(f"extra words: '{self.heard.quoted(change.heard.start, change.heard.stop)}'")
        return reasons
