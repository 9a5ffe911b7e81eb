"""Which words of a text can be asked about, and their count where it cannot be counted in two ways."""

import re
from collections import Counter
from functools import lru_cache

from kspeech.builder.corpora import Utterance
from kspeech.builder.kmmau.nouns import free_nouns
from kspeech.records import Language

_PUNCTUATION = r"""\s.,?!'"‘’“”…:;\-–—"""
_ADVERBIAL = frozenset(
    {
        "그때",
        "이때",
        "지금",
        "오늘",
        "어제",
        "내일",
        "처음",
        "다음",
        "나중",
        "마지막",
        "조금",
        "정말",
        "사실",
        "때",
        "날",
        "후",
        "전",
    }
)
"""Nouns that mostly open a sentence, and whose part of speech is open to argument."""


class Korean:
    """Asks about common nouns that stand alone or before a particle. One of a single syllable needs the particle."""

    _SPELLED_OUT = re.compile(rf"[가-힣{_PUNCTUATION}]+")
    # Before a particle, or else of two syllables or more and not ending as verbs and adverbs do.
    _LIKE_A_NOUN = re.compile(
        r"\b([가-힣]{1,6}?)(?:에서|으로|에게|에는|처럼|까지|부터|[은이가을를에의도로와과만]|(?<![하되있없가오])는"
        r"|(?<=[가-힣]{2})(?<![다고며서게여어아니면요던한할는히듯까라나야든운린진]))\b"
    )

    def is_verbatim(self, utterance: Utterance) -> bool:
        """Whether every word heard is spelled out in the text: no digits, symbols or marks."""
        return utterance.exact and bool(self._SPELLED_OUT.fullmatch(utterance.text))

    def guesses(self, text: str) -> list[str]:
        """Words that may turn out to be countable, found without analysis."""
        return [stem for stem in self._LIKE_A_NOUN.findall(text) if stem not in _ADVERBIAL]

    def askable(self, text: str) -> list[str]:
        """The content words, in the order said."""
        return [noun for noun in free_nouns(text) if noun not in _ADVERBIAL]

    def count(self, word: str, text: str) -> int | None:
        """None when counting by substring, by token and by lemma do not agree."""
        # Spacing cannot be heard, so a word that appears across a space is in doubt too.
        heard = re.sub(rf"[{_PUNCTUATION}]", "", text).count(word)
        return heard if not heard or heard == free_nouns(text).count(word) else None


class English:
    """Asks about nouns, verbs and adjectives that a dictionary knows."""

    _SPELLED_OUT = re.compile(rf"[A-Za-z{_PUNCTUATION}]+")
    _SHORTENED = re.compile(r"\b(?:mrs?|ms|dr|st|etc|vs|jr|sr|mt)\b", re.IGNORECASE)
    _TOKEN = re.compile(r"[a-z]+(?:['’-][a-z]+)*")

    def is_verbatim(self, utterance: Utterance) -> bool:
        text = utterance.text
        return utterance.exact and bool(self._SPELLED_OUT.fullmatch(text)) and not self._SHORTENED.search(text)

    def guesses(self, text: str) -> list[str]:
        return [word for word in self._tokens(text) if word in FUNCTION_WORDS or _is_content_word(word)]

    def askable(self, text: str) -> list[str]:
        return list(filter(_is_content_word, self._tokens(text)))

    def count(self, word: str, text: str) -> int | None:
        tokens = Counter(self._tokens(text))
        others = {piece for token in tokens if token != word for piece in re.split("['’-]", token)}
        related = any(_lemmas(word) & _lemmas(other) for other in others)
        return None if related or text.lower().count(word) != tokens[word] else tokens[word]

    def _tokens(self, text: str) -> list[str]:
        return self._TOKEN.findall(text.lower())


FUNCTION_WORDS = frozenset({"and", "but", "from", "of", "that", "the", "this", "with"})
"""English words with no homophone, which are counted when a corpus repeats too few content words."""

_PLURAL_DETERMINERS = {"these": "this", "those": "that"}
# The dictionary files these under nouns, verbs or adjectives.
_NOT_CONTENT = re.compile(
    "all|any|both|down|each|few|her|hers|him|his|its|least|less|many|mine|more|most|much|none|off|one|ones|only|other"
    "|others|our|ours|out|over|own|same|she|some|such|that|their|theirs|them|there|these|they|this|those|what|which"
    r"|who|whom|whose|why|you|your|yours|first|last|next|before|after|then|while|second|third|fourth|fifth|\w+sel(?:f|ves)"
    "|(?:any|every|no|some)(?:body|one|thing)"
)


@lru_cache(maxsize=2**16)
def _dictionary_entry(word: str) -> dict[str, tuple[str, ...]]:
    """Lemmas by part of speech."""
    from lemminflect import getAllLemmas

    return dict(getAllLemmas(word))


def _lemmas(word: str) -> set[str]:
    return {_PLURAL_DETERMINERS.get(word, word)}.union(*_dictionary_entry(word).values())


def _is_content_word(word: str) -> bool:
    if len(word) < 3 or not word.isalpha() or _NOT_CONTENT.fullmatch(word):
        return False
    kinds = _dictionary_entry(word).keys()
    is_content = kinds & {"NOUN", "VERB", "ADJ"} and not kinds & {"AUX", "ADV"}
    return bool(is_content) and not _lemmas(word) & {"be", "do", "have"}


WORDS: dict[Language, Korean | English] = {"ko": Korean(), "en": English()}
