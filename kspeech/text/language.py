"""Which language a text is in, where no one has said."""

import re

from kspeech.records import Language

_HANGUL, _LATIN = re.compile("[가-힣ㄱ-ㅣ\u1100-\u11ff]"), re.compile("[A-Za-z]")
_LEAST_SHARE_OF_KOREAN_WORDS = 0.2
"""Korean borrows whole English phrases, while English quotes a Korean word or two."""


def language_of(text: str) -> Language | None:
    """None when it has neither Hangul nor Latin letters."""
    if not _HANGUL.search(text):
        return "en" if _LATIN.search(text) else None
    if not _LATIN.search(text):
        return "ko"
    korean = [bool(_HANGUL.search(word)) for word in text.split() if any(map(str.isalpha, word))]
    return "ko" if sum(korean) >= _LEAST_SHARE_OF_KOREAN_WORDS * len(korean) else "en"
