"""One pass over a text, in which rules read aloud whatever is not already words."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from kspeech.text.korean.hangul import is_syllable

CONTEXT = 24
"""How many characters to either side a rule may consult, which keeps the pass linear."""

_MAX_DEPTH = 8
_MAX_QUOTED = 60
_OPENERS = "([“‘「『〈《\"'·"

Match = re.Match[str]
type Read = Callable[[Match, "Scan"], str | None]


class Rule:
    """`read` turns a match into words, or returns None to leave it to later rules."""

    def __init__(self, starts: str, pattern: str, read: Read) -> None:
        self.starts, self.read, self._pattern = starts, read, pattern

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        # Compiling every rule at import would double the time to the first line.
        return re.compile(self._pattern)


def rule(starts: str, pattern: str) -> Callable[[Read], Rule]:
    """Make a function a rule, tried wherever the text has a character of the class `starts`."""
    return lambda read: Rule(starts, pattern, read)


class Grammar(dict[str, list[Rule]]):
    """A language's rules in order of precedence, looked up by the character at hand."""

    def __init__(self, unread: str, rules: Sequence[Rule]) -> None:
        self.unread, self._rules = re.compile(unread), rules

    def __missing__(self, character: str) -> list[Rule]:
        self[character] = [rule for rule in self._rules if re.match(f"[{rule.starts}]", character)]
        return self[character]


class Scan:
    def __init__(self, grammar: Grammar, flags: list[str], depth: int = 0) -> None:
        self.grammar, self.flags, self.depth = grammar, flags, depth
        self.parts: list[str] = []
        self.skip = 0
        """Set by a rule whose reading also covers this many characters after its match."""

    def read(self, text: str) -> str:
        position = 0
        while found := self.grammar.unread.search(text, position):
            if found.start() > position:
                self.say(text[position : found.start()])
            position = self._read_at(found)
        self.say(text[position:])
        return "".join(self.parts)

    def _read_at(self, found: Match) -> int:
        text, start = found.string, found.start()
        if self.depth < _MAX_DEPTH:
            for candidate in self.grammar[text[start]]:
                match = candidate.pattern.match(text, start)
                if match and (spoken := candidate.read(match, self)) is not None:
                    self.say(spoken.lstrip(" ") if start and text[start - 1] in _OPENERS else spoken)
                    end, self.skip = match.end() + self.skip, 0
                    return self.after_reading(text, end, changed=spoken[-1:] != text[end - 1])
        self.say(self.flag(found[0], "no reading is known"))
        return found.end()

    def after_reading(self, text: str, end: int, *, changed: bool) -> int:
        """Where to go on from. `changed` says that the reading ends otherwise than the writing did."""
        return end

    def say(self, words: str) -> None:
        """Add to the output. A space at the edge of a reading never doubles one that is there."""
        if words[:1] == " " and (not self.parts or self.parts[-1][-1] in " \n"):
            words = words.lstrip(" ")
        if words:
            self.parts.append(words)

    def attached(self, words: str) -> str:
        """Words that join the last one said, whatever space the text has before them."""
        if self.parts and (last := self.parts.pop().rstrip(" ")):
            self.parts.append(last)
        return words

    def pause(self) -> str:
        return self.attached(", ") if self.last_syllable() else " "

    def last_syllable(self) -> str:
        """The Hangul syllable said last on this line, if only spaces and closing marks have followed."""
        tail = "".join(part[-CONTEXT:] for part in self.parts[-3:]).rstrip(" )]'\"’”")[-1:]
        return tail if is_syllable(tail) else ""

    def inner(self, text: str) -> str:
        """A part of a match, read by the same rules."""
        return type(self)(self.grammar, self.flags, self.depth + 1).read(text).strip()

    def doubt(self, written: str, spoken: str, why: str) -> str:
        """Flag a reading for a reviewer, and return it."""
        self.flags.append(f"{written[:_MAX_QUOTED]} → {spoken.strip()[:_MAX_QUOTED]} ({why})")
        return spoken

    def flag(self, written: str, why: str) -> str:
        """Flag something that has no reading, and return it."""
        self.flags.append(f"{written[:_MAX_QUOTED]} ({why})")
        return written


def before(match: Match) -> str:
    """The text just before a match, on its line."""
    return match.string[max(match.start() - CONTEXT, 0) : match.start()].rpartition("\n")[2]


def after(match: Match) -> str:
    return match.string[match.end() : match.end() + CONTEXT].partition("\n")[0]
