"""A reply without its wrapping: hidden reasoning, Markdown, LaTeX and JSON."""

import re

import orjson

from kspeech.records import composed

MARKED = "☞"
"""Stands before an answer that the reply boxed or tagged."""

_THOUGHT = r"(?:\w{1,10}:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|scratchpad)"
_THOUGHT_TAG = re.compile(
    rf"(?P<opening><\|?(?:begin_of_|start_)?{_THOUGHT}\|?(?: [^<>/]{{0,60}})?>|[\[◁]think(?:ing)?[\]▷]"
    r"|<\|channel(?:\|>analysis|>thought))"
    rf"|<\|?(?:/ ?|end_of_|end_){_THOUGHT} ?\|?>|[\[◁]/think(?:ing)?[\]▷]"
    r"|<\|channel\|>final<\|message\|>|<channel\|>|assistantfinal",
    re.IGNORECASE,
)
_SPECIAL_TOKEN = re.compile(r"<\|(?!begin_of_box)\w{1,30}\|>|</s>|<end_of_turn>|<eos>")

_ANSWER_KEY = re.compile(r"(?:final|correct|selected|최종)?[ _]?(?:answers?|choice|option|label|정답|답변?|선택)", re.I)
_JSON_OBJECT = re.compile(r"(?:```(?:json)?\s*)?(\{.*\})\s*(?:```)?", re.DOTALL | re.IGNORECASE)
_BOX = re.compile(r"\\(?:boxed|fbox)\b|<(?:final_)?answer>|<\|begin_of_box\|>", re.IGNORECASE)
_FRACTION = re.compile(r"\\[dt]?frac\s?(?:\{\s?(-?[\d.]{1,20})\s?\}|(\d))\s?(?:\{\s?([\d.]{1,20})\s?\}|(\d))")
_LAYOUT = re.compile(
    r"\\(?:text(?:bf|it|rm)?|math(?:bf|rm|it|sf)|left|right|displaystyle|q?quad)\b|\\[()\[\],;! ]|\\(?=[%{}$\"])"
    r"|(?<![^\n])-{3,}+(?![^\n])|\((?:[A-E](?:[,/~ -]|or){1,4}){1,9}[A-E][^()\n]{0,8}\)(?=:)"
    r"|</?(?:(?:final_)?answer|response|(?-i:[biup])|em|strong|br)\s?/?>|[{}$`]|(?<![0-9*])\*+|"
    r"\*+(?![0-9])|(?<![^\W_])_+|(?<!_)_++(?![^\W_])",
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
    **dict.fromkeys(map(ord, "👉➡⇒▶➔➜"), "→"),
    **str.maketrans("‘’“”−。【】", "''\"\"-.[]", "\u200b\ufeff\ufe0f\r"),
}


def either(*patterns: str) -> re.Pattern[str]:
    """Any one of the patterns, in any letter case."""
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


def without_thinking(reply: str) -> str:
    """What the reply says to its reader.

    Reasoning that is never closed runs to the end. One that is never opened, because the chat template did that,
    runs from the start.
    """
    text, kept = composed(reply), list[str]()
    start: int | None = 0
    for tag in _THOUGHT_TAG.finditer(text):
        if start is not None and tag["opening"]:
            kept.append(text[start : tag.start()])
        elif start is not None:
            kept.clear()
        start = None if tag["opening"] else tag.end()
    return _SPECIAL_TOKEN.sub("", "".join(kept) + ("" if start is None else text[start:])).strip()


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
