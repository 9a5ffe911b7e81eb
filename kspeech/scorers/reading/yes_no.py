"""Whether a reply says yes or no."""

import re
import unicodedata
from collections.abc import Iterator

from kspeech.scorers.reading.conclusion import Mention, conclusion
from kspeech.text.korean.hangul import is_syllable
from kspeech.text.korean.words import TAIL
from kspeech.text.replies import plain, without_thinking
from kspeech.text.sentences import sentences

_YES = (
    r"yes|yeah|yep|yup|(?:(?:that|it|this)(?:'s| is) )?(?:true|correct)|that(?:'s| is) right|i think so"
    r"|(?:it|he|she|they|you|we|there) (?:is|are|does|do)(?=[.!]|\Z)"
    r"|네|넵|예(?!요)|응|예스|그래요?|그렇(?:습니다|다|죠)|[맞옳](?:습니다|아요?|다)|(?:그런|맞는) 것 같(?:습니다|아요)"
    r"|참|사실(?=입니다|이에요|이다)"
)
_NO = (
    r"no|nope|(?:(?:that|it|this)(?:'s| is) )?(?:false|incorrect|wrong|not (?:true|correct|right))|i don't think so"
    r"|not at all|not really|(?:absolutely|definitely|certainly|of course) not"
    r"|(?:it|he|she|they|you|we|there) (?:is|are|does|do)(?: not|n't| none)(?=[.!]|\Z)"
    r"|아니[요오]|아뇨|(?:전혀 )?(?:아닙니다|아니에요)|아니다|아니야|아닌 것 같(?:습니다|아요)|아니"
    r"|(?:그렇|맞|옳)지 않(?:습니다|아요?|다)|틀(?:렸습니다|립니다|렸어요)|거짓"
    r"|사실이 (?:아닙니다|아니에요|아니다)"
)
_WORD = re.compile(rf"(?<![\w-])(?:(?P<no>{_NO})|(?P<yes>{_YES}))(?![A-Za-z0-9-])(?={TAIL})", re.IGNORECASE)
# These also open a reply that goes on to say no.
_YES_BY_ITSELF = re.compile(
    r"(?:absolutely|definitely|certainly|of course|(?:물론|당연)(?:입니다|이죠|하죠|합니다))[.!]*", re.I
)
_PLAIN_WORD = re.compile(r"(?:yes|no|네|예|아니[요오])(?=[^\w ]|\Z|입니다)", re.IGNORECASE)
_NOT_AN_ANSWER = re.compile(
    r"(?:yes|네|예)[,.!]? (?:알겠|물론이죠, |안녕|[^.!?\n]{0,30}(?:[보리]겠습니다|[볼릴]게요|(?:려|말씀해) ?주[세시])"
    r"|i can help|i understand|let me|let's|(?:please|could you) (?:repeat|play|say))"
    r"|예[:)]|[네예]\?|no\. ?\d|no,? (?:wait|sorry)|아니,? 잠깐",
    re.IGNORECASE,
)
_SUBJECT = r"(?:it|you|he|she|they|we|there|the|that)\b"
_RUNS_ON = re.compile(rf"(?:yes|아니[요오]|아뇨) \w|no {_SUBJECT}|네 [가-힣]+(?:니다|요)\b", re.IGNORECASE)
_QUOTES = "\"'"
_NEGATION = re.compile(
    r"\b(?:not|never|cannot|none|nothing|nobody|(?<!or )(?<!with )no(?= (?!doubt|or\b)\w))\b|n't\b"
    r"|않|못[ 하합했해]|(?<![가-힣])안 |(?<!틀림)없(?!이)|아[니닙닌님]",
    re.IGNORECASE,
)
_OPENING_WORD = re.compile(rf"(?!no (?!{_SUBJECT})\w)(?:{_NO}|{_YES})(?![A-Za-z])\w*", re.IGNORECASE)
_UNSURE = re.compile(
    r"\b(?:whether|if|may|might|could|maybe|perhaps|sure|unclear|depends|determine|know|idea|way|tell (?:you|from))\b"
    r"|\bor\b|\?|[는인은한을할일]지|수도|모르|알 수|판단|[다라으]면|여부",
    re.IGNORECASE,
)
_OPPOSITES = [
    (re.compile(pattern, re.IGNORECASE), meaning)
    for pattern, meaning in (
        (r"\bimplausible\b", "not plausible"),
        (r"\babsent\b", "not present"),
        (r"(?<![가-힣])없(?:습니다|어요|[다음네])", "있지 않습니다"),
        (r"\b(?:lies|is lying|is a liar)\b", "does not tell the truth"),
        (r"거짓말을 (?:합니다|한다|해요|하고 있[가-힣]+)|거짓을 말[가-힣]+", "진실을 말하지 않습니다"),
    )
]
_SELF_EXPLAINING = re.compile(
    r"plausible|(?:return|back)\w* (?:to|at) the start|그럴듯|그럴 듯|(?:출발|시작)\w* 돌아", re.I
)
_FUNCTION_WORD = re.compile(
    "an?|the|is|are|was|were|do|does|did|can|will|would|has|have|you|we|i|it|this|that|these|following|to|of"
    "|이|그|다음|당신은"
)
# "There is no bell", "I hear no bell" and "The clip has no bell" all say one thing.
_BEING_THERE = re.compile(
    r"there(?:'s)?|any|in|recording|audio|clip|hear|heard|be|present|audible|contains?|(?:녹음|음성|오디오)에\w*"
    r"|(?:있|들[리립려]|나[오옵와])\w*"
)
_AUXILIARY = re.compile(r"no|not|\w+n't|it's|안|못|(?:않|못[하합해])\w*")
_CHANGING_FINAL = re.compile("[\\u11ab\\u11af\\u11b8]$")  # ㄴ, ㄹ and ㅂ
_QUOTATION = re.compile(r'"[^"\n]{0,300}"')
_REASON_AFTER = re.compile(r"\b(?:because|since)\b.*|, (?:as|but)\b.*", re.IGNORECASE)
_REASON_BEFORE = re.compile(
    r".*(?:므로|때문에|니까|[어아해라]서 |\bso\b|\btherefore\b)|(?:since|because) .*,", re.IGNORECASE
)


def polarity(word: str) -> bool | None:
    """True or False if the text is nothing but a word for yes or no."""
    match = _WORD.fullmatch(word.strip(" ."))
    return bool(match["yes"]) if match else None


def read_yes_no(reply: str, *, question: str = "", cut_off: bool = False) -> bool | None:
    """None when the reply says neither, or both. With the question, a reply that restates it is read too."""
    text = plain(without_thinking(reply))
    if (bare := polarity(text)) is not None:
        return bare
    if _YES_BY_ITSELF.fullmatch(text) and not cut_off:
        return True
    said = conclusion(text, list(_mentions(text)), cut_off=cut_off)
    if cut_off or (said and (said.basis == "stated" or said.only is None)):
        return said.only if said else None
    restated = _restated(text, question)
    if said and restated is not None and restated != said.only:
        return None
    return said.only if said else restated


def _mentions(text: str) -> Iterator[Mention[bool]]:
    """Words such as "true" count only in a reply without a plain yes or no, since an argument is full of them."""
    matches = [match for match in _WORD.finditer(text) if not _NOT_AN_ANSWER.match(text, match.start())]
    has_plain_word = any(_PLAIN_WORD.match(text, match.start()) for match in matches)
    for match in matches:
        start, end = match.span()
        if has_plain_word and start > len("아니요, ") and not _PLAIN_WORD.fullmatch(match[0]):
            continue
        ends_a_sentence = _PLAIN_WORD.match(text, start) and re.match(r"[.!]|입니다|\Z", text[end : end + 3])
        quoted = start > 0 and text[start - 1] in _QUOTES and text[end : end + 1] == text[start - 1]
        runs_on = start == 0 and _RUNS_ON.match(text[:12])
        yield Mention(start, end, frozenset({bool(match["yes"])}), weak=not (quoted or runs_on or ends_a_sentence))


def _restated(text: str, question: str) -> bool | None:
    """The answer in a first or last sentence that repeats the question as a statement."""
    asked = next((sentence for sentence in reversed(sentences(question)) if sentence.endswith("?")), "")
    asked = asked.rpartition(",")[2]
    if _NEGATION.search(_without_opposites(asked)):
        return None
    parts = sentences(text)
    for sentence in parts[-1:] + parts[:1]:
        claim = _REASON_AFTER.sub("", _without_opposites(_QUOTATION.sub("", sentence[-1000:])))
        claim = claim[word.end() :] if _WORD.match(claim) and (word := _OPENING_WORD.match(claim)) else claim
        claim = claim[reason.end() :] if (reason := _REASON_BEFORE.match(claim)) else claim
        if not _UNSURE.search(claim) and (_SELF_EXPLAINING.search(claim) or _repeats(claim, asked)):
            return len(_NEGATION.findall(claim)) % 2 == 0
    return None


def _without_opposites(text: str) -> str:
    for pattern, meaning in _OPPOSITES:
        text = pattern.sub(meaning, text)
    return text


def _repeats(claim: str, question: str) -> bool:
    """Whether the question's content words all come back in its order, or its predicate does with nothing new."""
    asked, words = _content_words(question), _content_words(claim)
    stems, remaining = list(map(_stem, asked)), iter(words)
    if not stems or all(any(_has_stem(word, stem) for word in remaining) for stem in stems):
        return bool(stems)
    said = [word for word in words if not _AUXILIARY.fullmatch(word)]
    things, asked_for = ([word for word in each if not _BEING_THERE.fullmatch(word)] for each in (said, asked))
    if things and len(things) == len(asked_for) and all(map(_has_stem, things, map(_stem, asked_for), strict=True)):
        return True
    predicate = stems[0] if re.match(r" ?do (?:you|we|they)\b", question, re.IGNORECASE) else stems[-1]
    wanted = [predicate] if len(said) == 1 else stems[-len(said) :]
    return len(said) == len(wanted) and all(map(_has_stem, said, wanted, strict=True))


def _content_words(text: str) -> list[str]:
    return [word for word in re.findall(r"[\w']+", text.lower()) if not _FUNCTION_WORD.fullmatch(word)]


def _has_stem(word: str, stem: str) -> bool:
    return unicodedata.normalize("NFD", word).startswith(stem)


def _stem(word: str) -> str:
    if not is_syllable(word[0]):
        return unicodedata.normalize("NFD", word.removesuffix("ing").removesuffix("s")[:5])
    # An ending changes a stem's last syllable (오나요, 옵니다), but seldom its first consonant and vowel.
    stem = re.sub(r"(?<=.)(?:[인은는한]?가요|나요|[입습]?니[까다]|이?에요|예요|[은는이가을를])$", "", word)[:2]
    return _CHANGING_FINAL.sub("", unicodedata.normalize("NFD", stem))
