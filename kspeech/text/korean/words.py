"""Where a Korean word ends and its particles begin."""

import re
from functools import lru_cache

from kspeech.text.korean.hangul import is_syllable, split_syllable
from kspeech.text.korean.morphemes import morphemes

_PARTICLES = (
    "은 는 이 가 을 를 과 와 의 도 만 에서 에게서 에게 에 께서 께 한테 으로서 으로써 으로 로서 로써 로 부터 까지 처럼"
    " 보다 마다 "
    "조차 마저 밖에 뿐 이랑 랑 하고 이나 나 이든 든 이란 란 같이 같은 같아요 같습니다 만큼 대로 들 님 쯤 요"
)
_COPULA = (
    "입니[다까]|이?에요|예요|임|인(?:데요?|지|가요?|것[가-힣]{0,5}|듯[가-힣]{0,4})?"
    "|일(?:까요?|지도?|수[가-힣]{0,5}|것[가-힣]{0,4})?"
    "|(?:이었|였|이?겠)[가-힣]{1,4}|이?(?:다|고요?|며|야|죠|지요|지만|네요|군요|므로|니까?|거나|면|자|기에?|던|어서"
    "|어야)|여서|여야"
    "|이?라(?:고|는|면|서|며|도)?|이십니다|이세요"
)
TAIL = rf"(?:(?:{'|'.join(_PARTICLES.split())}){{0,3}}(?:{_COPULA})?[은는도요]?)(?![가-힣])"
"""A pattern for the rest of a word after its noun: particles, the copula or nothing."""

_TAIL = re.compile(TAIL)
_AFTER_A_VOWEL = re.compile("[는가를와랑나란든야니다고며죠지네군므거면자기던여였겠라예]")
_AFTER_A_CONSONANT = re.compile("[은을과]|으로|이(?![가-힣])")
# These also end nouns: 수도, 대만, 도로, 인도인, 생일.
_ALSO_PART_OF_A_WORD = re.compile("[도만로의가이나와과요란랑야다고면자인일임들님]")
_CONTEXT_CHARACTERS = 20


def ends_a_word(text: str, start: int, end: int) -> bool:
    """Whether only particles or the copula follow `text[start:end]` before the next space."""
    if not (tail := _TAIL.match(text, end)):
        return False
    last = text[end - 1]
    if not tail[0] or not is_syllable(last):
        return True
    if (_AFTER_A_VOWEL if split_syllable(last)[2] else _AFTER_A_CONSONANT).match(tail[0]):
        return False
    if _ALSO_PART_OF_A_WORD.match(tail[0]) and (end - start == 1 or tail[0] in ("인", "일", "자", "고", "면")):
        left = max(start - _CONTEXT_CHARACTERS, 0)
        return _grammar_starts_at(text[left : end + _CONTEXT_CHARACTERS], end - left)
    return True


@lru_cache(maxsize=4096)
def _grammar_starts_at(text: str, position: int) -> bool:
    following = (morpheme for morpheme in morphemes(text) if morpheme.start == position)
    return any(morpheme.tag.startswith(("J", "VCP")) or morpheme.form in ("들", "님") for morpheme in following)


def inflected_forms(word: str, text: str) -> int:
    """How often a verb or adjective, given in its dictionary form (먹다), occurs in any form. 0 for other words."""
    if len(word) < 2 or not word.endswith("다") or not all(map(is_syllable, word)):
        return 0
    *stem, ending = morphemes(word)
    if not stem or not ending.tag.startswith("E"):
        return 0
    wanted = [(morpheme.form, morpheme.tag[:1]) for morpheme in stem]
    said = _forms(text)
    return sum(said[start : start + len(wanted)] == wanted for start in range(len(said)))


@lru_cache(maxsize=16)
def _forms(text: str) -> list[tuple[str, str]]:
    # Analysis slows down on a long text without breaks, as in a reply that loops.
    pieces = re.findall(r"(?s).{1,500}(?:\s|\Z)|.{1,500}", text)
    analysed = {piece: morphemes(piece) for piece in set(pieces)}
    return [(morpheme.form, morpheme.tag[:1]) for piece in pieces for morpheme in analysed[piece]]
