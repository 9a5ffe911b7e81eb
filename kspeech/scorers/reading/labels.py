"""The ways a reply points at an option without saying it: B, (b), ②, 2번, 비, the second one."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from kspeech.records import OPTION_LABELS
from kspeech.scorers.reading.phrases import is_the_pronoun_one
from kspeech.text.korean.words import TAIL

Kind = Literal["letter", "position", "number", "count"]


class Label(NamedTuple):
    start: int
    end: int
    position: int
    """From 0; -1 is the last option."""
    kind: Kind
    """A `number` (2) or `count` (2번) may instead be what an option says; a `position` cannot."""
    weak: bool


def _positions(*series: str) -> dict[str, int]:
    return {word: place for words in series for place, forms in enumerate(words.split()) for word in forms.split("|")}


_LETTER_NAMES = _positions("에이 비|bee 씨|시|cee 디|dee 이 에프")
_SINO_KOREAN = _positions("일 이 삼 사 오 육 칠 팔 구")
_CARDINALS = _positions("one two three four five six seven eight nine")
_ORDINALS = {
    **_positions(
        "first|1st second|2nd third|3rd fourth|4th fifth|5th sixth|6th",
        "첫번째|첫째 두번째|둘째 세번째|셋째 네번째|넷째 다섯번째|다섯째 여섯번째|여섯째",
    ),
    "last": -1,
    "마지막": -1,
}
_NOUN = r"(?i:(?<![a-z])(?:option|choice|letter|number|no\.(?= ?\d))) ?#?|(?<![가-힣])(?:보기|선택지|옵션) ?"
_LABEL = re.compile(
    rf"(?P<noun>{_NOUN})?(?P<bracket>[(\[] ?)?(?:"
    r"(?P<circled>[①-⑳])"
    rf"|(?<!\w)(?P<ordinal>(?i:{'|'.join(word.replace('번째', ' ?번 ?째') for word in _ORDINALS)})|[1-9] ?번 ?째)"
    r"(?P<thing> ?(?i:option|choice|one|answer|sentence|보기|선택지|옵션|것|거|문장|항목|답))?"
    r"|(?<![A-Za-z0-9À-ɏ_])(?<!\w['^])(?<![A-Za-z]\.)(?P<letter>[A-Za-z])(?!['.&-][A-Za-z]|[+#^=]| [=+] )"
    r"|(?<![A-Za-z0-9^])(?<![0-9][.,:])(?<![^\s]-)(?P<digits>[1-9][0-9]?)(?![.,:]\d|%)"
    rf"|(?<![가-힣A-Za-z])(?P<name>{'|'.join({**_LETTER_NAMES, **_SINO_KOREAN})})"
    rf"|(?<![A-Za-z])(?P<cardinal>(?i:{'|'.join(_CARDINALS)}))"
    rf")(?(bracket) ?[)\]])(?P<counter> ?번(?! ?째))?(?: ?(?:보기|선택지))?(?![A-Za-z0-9À-ɏ])(?={TAIL})"
)
# "A" and "I" open many sentences; these words show that they are labels there.
_VERB_OR_LINK = re.compile(
    r" (?:is(?:n't)?|or|and|because|since|as|seems|appears|looks|sounds|fits|matches|has|does(?:n't)?|would|should|must"
    r"|can(?:'t|not)?|could|might|may|was|says|states|describes|refers|means|but|nor|vs|then|for|with|best|\w+ly is)\b"
)
_SENTENCE_START = re.compile(r"(?:\A|[.!?:\n☞])[ \"'(-]*\Z")
_NAMED_THING = re.compile(
    r"(?:vitamin|plan|type|speaker|person|point|grade|group|class|company|triangle|set|hepatitis|비타민|화자|점"
    r"|집합) ?\Z",
    re.I,
)
_AMOUNT = re.compile(r"[\d⁰-⁹¹²³%] \Z")
_ANNOUNCED = re.compile(r"(?:(?:answer|option|choice)(?: is)?|답은?|☞)[:\s]*\Z", re.IGNORECASE)
_SIGH = re.compile(r", (?:모르|몰라|설마|그건|아니)")
_COUNTED = re.compile(
    r"[은는이가을를]? ?(?:나[오옵왔와온]|등장|말[하한합했해]|반복|언급|들[리립렸려]|문제|문항|화자|질문|사용)"
)


# A letter or number beside an operator, a degree sign or a subscript is part of a formula.
_FORMULA_BEFORE = re.compile(r"(?:[°˚\\×÷·∙^_√∂Δ]|[^\s:r답] [+×÷=≈<≤≥] |[^\s(]\(|\w{2}/|[)\]]/|\d-)\Z")
_FORMULA_AFTER = re.compile(r"[₀-₉²³_·∙×÷√*]| ?[≈≠≤≥<×÷∩∪⊂⊆∈]| [>=+] |\(\d[\d, ]*[,/+-]|/(?![A-Ea-e1-5]\b)")


def find_labels(text: str, options: int) -> Iterator[Label]:
    for match in _LABEL.finditer(text):
        start, end = match.span()
        is_bare = not (match["noun"] or match["counter"] or match["circled"] or match["ordinal"])
        if is_bare and (_FORMULA_AFTER.match(text, end) or _FORMULA_BEFORE.search(text, max(start - 4, 0), start)):
            continue
        if label := _read(match, text, options):
            yield label


def _read(match: re.Match[str], text: str, options: int) -> Label | None:
    span, named = match.span(), bool(match["noun"])
    if match["circled"]:
        return Label(*span, ord(match["circled"]) - ord("①"), "position", weak=False)
    if ordinal := match["ordinal"]:
        word = ordinal.lower().replace(" ", "")
        position = _ORDINALS[word] if word in _ORDINALS else int(word[0]) - 1
        # "First," opens an explanation.
        is_adverb = not match["thing"] and text[match.end() : match.end() + 1] in (",", ":")
        return None if is_adverb else Label(*span, position, "position", weak=not (named or match["thing"]))
    if match["letter"]:
        return _letter(match, text, options)
    if match["cardinal"] and is_the_pronoun_one(text, *span):
        return None
    if match["cardinal"]:
        return Label(*span, _CARDINALS[match["cardinal"].lower()], "position" if named else "number", weak=not named)
    name = match["name"]
    if name == "에이" and _SIGH.match(text, match.end()):
        return None
    if name in _LETTER_NAMES and not (name == "이" and (match["counter"] or options < 5)):
        # With five options, 이 is both E and two.
        position = options if name == "이" else _LETTER_NAMES[name]
        return Label(*span, position, "position", weak=not (named or match["counter"] or name in ("에이", "디")))
    position = _SINO_KOREAN[name] if name else int(match["digits"]) - 1
    if named or match[0].endswith(("보기", "선택지")):
        return Label(*span, position, "position", weak=bool(name and not match["counter"]))
    if match["counter"]:
        is_word = match[0] == "이번" or bool(_COUNTED.match(text, match.end()))
        return Label(*span, position, "position" if name else "count", weak=is_word)
    if not (match["bracket"] or text[match.end() : match.end() + 1] == ")"):
        return Label(*span, position, "number", weak=True)
    # (2) also numbers steps and equations.
    is_announced = _ANNOUNCED.search(text, max(match.start() - 14, 0), match.start())
    return Label(*span, position, "position", weak=not is_announced or position >= options)


def _letter(match: re.Match[str], text: str, options: int) -> Label | None:
    letter, (start, end) = match["letter"], match.span()
    position = OPTION_LABELS.index(letter.upper())
    before = text[max(start - 12, 0) : start]
    if match["noun"] or match["counter"] or (match["bracket"] and not before[-1:].isalpha()):
        return Label(start, end, position, "position", weak=position >= options)
    if _NAMED_THING.search(before) or (match["bracket"] and before[-1:].isascii() and letter.islower()):
        return None
    if _AMOUNT.search(before):
        return Label(start, end, position, "letter", weak=True)
    if re.match(r" ['\"]?[A-Za-z0-9]", text[end : end + 3]):
        is_word = letter in "aiI" or (letter == "A" and _SENTENCE_START.search(before))
        has_verb = text.startswith(" is ", end) if letter in "iI" else _VERB_OR_LINK.match(text, end)
        if is_word and not has_verb and not re.match(r" [B-E]\b", text[end : end + 3]):
            return None
    return Label(start, end, position, "letter", weak=letter.islower() or position >= options)
