"""Instructions about the words, letters and language of a reply."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from kspeech.records import AnyCase, Language
from kspeech.scorers.constraints.base import Count, Instruction, Phrase, Phrases, Relation, compares
from kspeech.text.korean.hangul import FINALS, INITIALS, VOWELS, hangul_share, is_syllable, split_syllable
from kspeech.text.korean.words import ends_a_word, inflected_forms

_JAMO = frozenset((*INITIALS, *VOWELS, *FINALS[1:]))
_SPELLED_OUT = "ㄳㄱㅅ ㄵㄴㅈ ㄶㄴㅎ ㄺㄹㄱ ㄻㄹㅁ ㄼㄹㅂ ㄽㄹㅅ ㄾㄹㅌ ㄿㄹㅍ ㅀㄹㅎ ㅄㅂㅅ"
_CLUSTERS = {parts[0]: parts[1:] for parts in _SPELLED_OUT.split()}
_WORD = re.compile(r"\w+(?:['’.,-]\w+)*")
_CAPITAL_WORD = re.compile(r"[A-Za-z]+(?:['’-][A-Za-z]+)*")
_NO_LETTER_CASE = "Korean has no letter case"
_VERB_ENDING = re.compile(r"[하되]|[한할함합해했된될됨됩돼됐]|적(?:[인이]|으로)")


def words_of(text: str) -> list[str]:
    """In Korean these are 어절: a word with its particles."""
    return _WORD.findall(text)


def _occurrences(keyword: str, reply: str) -> Iterator[re.Match[str]]:
    """Spacing between Korean words varies, so it is optional."""
    gap = r"\s*" if hangul_share(keyword) else r"\s+"
    return re.finditer(gap.join(map(re.escape, keyword.split())), reply, re.IGNORECASE)


def _count(keyword: str, reply: str) -> int:
    return max(sum(1 for _ in _occurrences(keyword, reply)), inflected_forms(keyword, reply))


def is_whole_word(reply: str, start: int, end: int) -> bool:
    """A Korean word stays itself under particles, the copula and 하다, as an English one does before 's."""
    if reply[start - 1 : start].isalnum():
        return False
    after = reply[end : end + 1]
    if after and is_syllable(after):
        return ends_a_word(reply, start, end) or (end - start > 1 and bool(_VERB_ENDING.match(reply, end)))
    return not after.isalnum()


class Keywords(Instruction):
    keywords: Phrases

    def is_followed(self, reply: str, language: Language) -> bool:
        return all(any(_occurrences(keyword, reply)) or inflected_forms(keyword, reply) for keyword in self.keywords)


class KeywordFrequency(Instruction):
    keyword: Phrase
    frequency: Count
    relation: Relation

    def is_followed(self, reply: str, language: Language) -> bool:
        return compares(_count(self.keyword, reply), self.relation, self.frequency)


class ForbiddenWords(Instruction):
    forbidden_words: Phrases

    def is_followed(self, reply: str, language: Language) -> bool:
        found = (match for word in self.forbidden_words for match in _occurrences(word, reply))
        if any(is_whole_word(reply, *match.span()) for match in found):
            return False
        return not any(inflected_forms(word, reply) for word in self.forbidden_words)


class LetterFrequency(Instruction):
    letter: Annotated[Phrase, Field(max_length=1)]
    """Any one character. A jamo is counted inside syllables too."""
    let_frequency: Count
    let_relation: Relation

    def is_followed(self, reply: str, language: Language) -> bool:
        count = reply.lower().count(self.letter.lower())
        if self.letter in _JAMO:
            syllables = Counter(filter(is_syllable, reply))
            count += sum(times * self._count_in(syllable) for syllable, times in syllables.items())
        return compares(count, self.let_relation, self.let_frequency)

    def _count_in(self, syllable: str) -> int:
        jamo = split_syllable(syllable)
        return jamo.count(self.letter) + _CLUSTERS.get(jamo[2], "").count(self.letter)


class ResponseLanguage(Instruction):
    language: Annotated[str, AnyCase]
    """An ISO 639-1 code."""

    def problem_in(self, language: Language) -> str | None:
        if self.language in ("ko", "en"):
            return None
        import py3langid

        known = {code for code, _ in py3langid.rank("")}
        return None if self.language in known else f"`language` is {self.language!r}, not a known ISO 639-1 code"

    def is_followed(self, reply: str, language: Language) -> bool:
        words = [word for word in words_of(reply) if any(map(str.isalpha, word))]
        is_korean = 2 * sum(any(map(is_syllable, word)) for word in words) > len(words)
        if not words or is_korean or self.language == "ko":
            return is_korean and self.language == "ko"
        import py3langid

        return bool(py3langid.classify(reply.lower())[0] == self.language)


class _LetterCase(Instruction):
    def problem_in(self, language: Language) -> str | None:
        return _NO_LETTER_CASE if language == "ko" else None

    @staticmethod
    def in_latin_letters(reply: str) -> bool:
        letters = [character for character in reply if character.isalpha()]
        return 10 * sum(map(str.isascii, letters)) > 9 * len(letters)


class CapitalWordFrequency(_LetterCase):
    capital_frequency: Count
    capital_relation: Relation

    def is_followed(self, reply: str, language: Language) -> bool:
        capitals = sum(map(str.isupper, _CAPITAL_WORD.findall(reply)))
        return compares(capitals, self.capital_relation, self.capital_frequency)


class AllCapitals(_LetterCase):
    def is_followed(self, reply: str, language: Language) -> bool:
        return reply.isupper() and self.in_latin_letters(reply)


class AllLowercase(_LetterCase):
    def is_followed(self, reply: str, language: Language) -> bool:
        return reply.islower() and self.in_latin_letters(reply)


class NoComma(Instruction):
    def is_followed(self, reply: str, language: Language) -> bool:
        return not re.search("[,，、]", reply)


class WordCount(Instruction):
    num_words: Count
    relation: Relation

    def is_followed(self, reply: str, language: Language) -> bool:
        return compares(len(words_of(reply)), self.relation, self.num_words)
