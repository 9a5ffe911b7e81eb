"""The common nouns of Korean texts that stand alone or before a particle, as Kiwi finds them."""

import re
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path

from kspeech.runtime.cache import Cache, cache_folder, content_key
from kspeech.text.korean.hangul import split_syllable
from kspeech.text.korean.morphemes import kiwi

_METHOD_VERSION = 1


@lru_cache(maxsize=4096)
def free_nouns(text: str) -> list[str]:
    """Kept in the cache, so that a repeated build does not load Kiwi."""
    known, engine = _analyses(cache_folder())
    if (nouns := known.get(key := content_key(_METHOD_VERSION, engine, text))) is None:
        known.put(key, nouns := " ".join(_analysed(text)).encode())
    return nouns.decode().split()


@cache
def _analyses(folder: Path) -> tuple[Cache, str]:
    return Cache("nouns", folder), version("kiwipiepy")


def _analysed(text: str) -> list[str]:
    tokens, nouns = kiwi().tokenize(text), []
    for token, following in zip_longest(tokens, tokens[1:]):
        # Kiwi takes what it does not know for a noun.
        if token.tag != "NNG" or token.oov or not re.fullmatch("[가-힣]+", token.form):
            continue
        if text[token.start : token.end] != token.form:
            continue
        if text[token.end : token.end + 1].isalpha():
            whole = following is not None and following.tag.startswith(("J", "VCP"))
        else:
            # The ㅅ of 아랫 joins it to the next word.
            whole = len(token.form) > 1 and split_syllable(token.form[-1])[2] != "ㅅ"
        if whole and not text[token.start - 1 : token.start].isalpha():
            nouns.append(token.form)
    return nouns
