"""Instructions about the words, letters and language of a reply."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator

from kspeech.records import AnyCase
from kspeech.scorers.constraints.base import Count, Letter, Phrase, Phrases, Relation, compares
from kspeech.text.korean.hangul import FINALS, INITIALS, VOWELS, hangul_share, is_syllable, split_syllable
from kspeech.text.korean.words import ends_a_word, inflected_forms

_JAMO = frozenset((*INITIALS, *VOWELS, *FINALS[1:]))
_SPELLED_OUT = "ㄳㄱㅅ ㄵㄴㅈ ㄶㄴㅎ ㄺㄹㄱ ㄻㄹㅁ ㄼㄹㅂ ㄽㄹㅅ ㄾㄹㅌ ㄿㄹㅍ ㅀㄹㅎ ㅄㅂㅅ"
_CLUSTERS = {parts[0]: parts[1:] for parts in _SPELLED_OUT.split()}
_WORD = re.compile(r"\w+(?:['’.,-]\w+)*")
"""In Korean these are 어절: a word with its particles."""
_CAPITAL_WORD = re.compile(r"[A-Za-z]+(?:['’-][A-Za-z]+)*")
_VERB_ENDING = re.compile(r"[하되]|[한할함합해했된될됨됩돼됐]|적(?:[인이]|으로)")


def _occurrences(keyword: str, reply: str) -> Iterator[re.Match[str]]:
    """Spacing between Korean words varies, so it is optional."""
    gap = r"\s*" if hangul_share(keyword) else r"\s+"
    return re.finditer(gap.join(map(re.escape, keyword.split())), reply, re.IGNORECASE)


def is_whole_word(reply: str, start: int, end: int) -> bool:
    """A Korean word stays itself under particles, the copula and 하다, as an English one does before 's."""
    if reply[start - 1 : start].isalnum():
        return False
    after = reply[end : end + 1]
    if after and is_syllable(after):
        return ends_a_word(reply, start, end) or (end - start > 1 and bool(_VERB_ENDING.match(reply, end)))
    return not after.isalnum()


def has_keywords(reply: str, keywords: Phrases) -> bool:
    return all(any(_occurrences(keyword, reply)) or inflected_forms(keyword, reply) for keyword in keywords)


def keyword_frequency(reply: str, keyword: Phrase, frequency: Count, relation: Relation) -> bool:
    count = max(sum(1 for _ in _occurrences(keyword, reply)), inflected_forms(keyword, reply))
    return compares(count, relation, frequency)


def forbidden_words(reply: str, forbidden_words: Phrases) -> bool:
    found = (match for word in forbidden_words for match in _occurrences(word, reply))
    if any(is_whole_word(reply, *match.span()) for match in found):
        return False
    return not any(inflected_forms(word, reply) for word in forbidden_words)


def letter_frequency(reply: str, letter: Letter, let_frequency: Count, let_relation: Relation) -> bool:
    """Of any one character. A jamo is counted inside syllables too."""
    count = reply.lower().count(letter.lower())
    if letter in _JAMO:
        for syllable, times in Counter(filter(is_syllable, reply)).items():
            jamo = split_syllable(syllable)
            count += times * (jamo.count(letter) + _CLUSTERS.get(jamo[2], "").count(letter))
    return compares(count, let_relation, let_frequency)


def _known_language(code: str) -> str:
    if code not in ("ko", "en"):
        import py3langid

        if code not in dict(py3langid.rank("")):
            raise ValueError("not a known ISO 639-1 code")
    return code


def response_language(reply: str, language: Annotated[str, AnyCase, AfterValidator(_known_language)]) -> bool:
    words = [word for word in _WORD.findall(reply) if any(map(str.isalpha, word))]
    is_korean = 2 * sum(any(map(is_syllable, word)) for word in words) > len(words)
    if not words or is_korean or language == "ko":
        return is_korean and language == "ko"
    import py3langid

    return bool(py3langid.classify(reply.lower())[0] == language)


def _in_latin_letters(reply: str) -> bool:
    letters = [character for character in reply if character.isalpha()]
    return 10 * sum(map(str.isascii, letters)) > 9 * len(letters)


def capital_word_frequency(reply: str, capital_frequency: Count, capital_relation: Relation) -> bool:
    capitals = sum(map(str.isupper, _CAPITAL_WORD.findall(reply)))
    return compares(capitals, capital_relation, capital_frequency)


def all_capitals(reply: str) -> bool:
    return reply.isupper() and _in_latin_letters(reply)


def all_lowercase(reply: str) -> bool:
    return reply.islower() and _in_latin_letters(reply)


def no_comma(reply: str) -> bool:
    return not re.search("[,，、]", reply)


def word_count(reply: str, num_words: Count, relation: Relation) -> bool:
    return compares(len(_WORD.findall(reply)), relation, num_words)
