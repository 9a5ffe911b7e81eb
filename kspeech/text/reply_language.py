"""Whether a reply is written in another language than its question."""

import re
from collections.abc import Iterable

from kspeech.records import Language

_NOT_PROSE = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]{1,200}`|https?://\S+|\\[A-Za-z]+|\"[^\"\n]{0,300}\"|“[^“”\n]{0,300}”"
    r"|\([^()\n]{0,100}\)|</?\w+>",
    re.DOTALL,
)
_KOREAN_WORD = re.compile(r"[가-힣]+")
_LATIN_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]{2,}+(?![가-힣])")
_OTHER_LETTER = re.compile(r"[\u0370-\u052f\u0590-\u0eff\u3040-\u30ff\u4e00-\u9fff]")
_NOT_KOREAN = re.compile(rf"[A-Za-z]{{2}}|{_OTHER_LETTER.pattern}")
# A name or a title has no verb.
_ENGLISH_CLAUSE = re.compile(
    r"\b(?:is|are|was|were|am|be|has|have|had|do|does|did|can|cannot|will|would|should|not|it|this|that|you|your|they"
    r"|because|think|choose|please|sorry|says?|sounds?|seems?)\b|[a-z]'(?:t|m|re|ll|d)\b|\b(?:It|That|He|She)'s\b"
    r"|\bI [a-z]"
)
_KOREAN_CLAUSE = re.compile(r"니[다까]\b|[어아에예세해네나까]요\b|[한이았었했된는]다\b|[가-힣]{2}[은는을를] ")
_MOST_WORDS_OF_A_NAME = 7
_FEWEST_OTHER_LETTERS = 5


def in_wrong_language(text: str, language: Language, given: Iterable[str] = ()) -> bool:
    """A bare label, name or number has no language, nor have quotations, code and the `given` options or answers."""
    if language == "en" and text.isascii():
        return False
    if language == "ko" and not _NOT_KOREAN.search(text):
        return False
    for phrase in given:
        text = text.replace(phrase, " ") if len(phrase) > 3 else text
    text = _NOT_PROSE.sub(" ", text)
    korean, latin = len(_KOREAN_WORD.findall(text)), len(_LATIN_WORD.findall(text))
    own, other = (korean, latin) if language == "ko" else (latin, korean)
    other_letters = len(_OTHER_LETTER.findall(text))
    if other_letters >= _FEWEST_OTHER_LETTERS and other_letters > 4 * own:
        return True
    clause = _ENGLISH_CLAUSE if language == "ko" else _KOREAN_CLAUSE
    return other > 2 * own and (other > _MOST_WORDS_OF_A_NAME or bool(clause.search(text)))
