"""A reply without its wrapping: hidden reasoning, Markdown, LaTeX and JSON."""

import re

import orjson

from kspeech.records import composed

MARKED = "☞"
"""Stands before an answer that the reply boxed or tagged."""

_THOUGHT = r"(?:think|thinking|thought|reasoning|scratchpad)"
_TAG_OPENING = re.compile(r"[<\[◁]")
_THOUGHT_END = re.compile(rf"</{_THOUGHT}>|\[/think\]|◁/think▷|<\|channel\|>final<\|message\|>", re.IGNORECASE)
_THOUGHT_START = re.compile(rf"<{_THOUGHT}>|\[think\]|◁think▷|<\|channel\|>analysis", re.IGNORECASE)
_SPECIAL_TOKEN = re.compile(r"<\|\w{1,30}\|>|</s>|<end_of_turn>|<eos>")

_ANSWER_KEY = re.compile(r"(?:final|correct|selected|최종)?[ _]?(?:answers?|choice|option|label|정답|답변?|선택)", re.I)
_JSON_OBJECT = re.compile(r"(?:```(?:json)?\s*)?(\{.*\})\s*(?:```)?", re.DOTALL | re.IGNORECASE)
_BOX = re.compile(r"\\(?:boxed|fbox)\b|<answer>|<\|begin_of_box\|>", re.IGNORECASE)
_FRACTION = re.compile(r"\\[dt]?frac\s?(?:\{\s?(-?[\d.]{1,20})\s?\}|(\d))\s?(?:\{\s?([\d.]{1,20})\s?\}|(\d))")
_LAYOUT = re.compile(
    r"\\(?:text(?:bf|it|rm)?|math(?:bf|rm|it)|left|right|displaystyle|q?quad)\b|\\[()\[\],;! ]|\\(?=[%{}$])"
    r"|</?(?:answer|b|i|u|em|strong|p|br)\s?/?>|[{}$`]|(?<![0-9*])\*+|\*+(?![0-9])|(?<![^\W_])_+|(?<!_)_++(?![^\W_])",
    re.IGNORECASE,
)
_ALREADY_PLAIN = re.compile(r"[A-Za-z0-9가-힣.,'-]++(?: [A-Za-z0-9가-힣.,'-]++)*+")
_BLANKS = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_BLANK_LINES = re.compile(r" ?\n\s*")
# NFKC would also turn ① into 1 and ㄱ into a conjoining jamo, and both are labels.
_NARROW = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **{ord(first) + offset: ord("①") + offset for first in "❶➀➊⑴" for offset in range(10)},
    **{ord(first) + offset: f"({chr(ord('A') + offset)})" for first in "Ⓐ" for offset in range(26)},
    **str.maketrans("‘’“”−。", "''\"\"-.", "\u200b\ufeff\ufe0f\r"),
}


def either(*patterns: str) -> re.Pattern[str]:
    """Any one of the patterns, in any letter case."""
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


def without_thinking(reply: str) -> str:
    """What the reply says to its reader. Reasoning that was never closed is reasoning to the end."""
    text = composed(reply)
    if not _TAG_OPENING.search(text):
        return text.strip()
    text = _THOUGHT_START.split(_THOUGHT_END.split(text)[-1], maxsplit=1)[0]
    return _SPECIAL_TOKEN.sub("", text).strip()


def plain(text: str) -> str:
    """The words alone, with `MARKED` before a boxed or tagged answer."""
    if _ALREADY_PLAIN.fullmatch(text):
        return text
    text = _BOX.sub(MARKED, _answer_in_json(text).translate(_NARROW))
    if "frac" in text:
        text = _FRACTION.sub(lambda parts: f"{parts[1] or parts[2]}/{parts[3] or parts[4]}", text)
    return _BLANK_LINES.sub("\n", _BLANKS.sub(" ", _LAYOUT.sub("", text))).strip()


def _answer_in_json(text: str) -> str:
    if not (match := _JSON_OBJECT.fullmatch(text)):
        return text
    try:
        fields = orjson.loads(match[1])
    except orjson.JSONDecodeError:
        return text
    answers = [value for key, value in fields.items() if _ANSWER_KEY.fullmatch(key)]
    if len(answers) != 1:
        return text
    return MARKED + ", ".join(map(str, answers[0] if isinstance(answers[0], list) else answers))
