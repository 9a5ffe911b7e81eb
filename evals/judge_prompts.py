"""What the judge is asked, and how its verdict is read."""

import re
from functools import cache
from typing import Literal, get_args

from kspeech.answers.text import plain, without_thinking
from kspeech.evals.records import ErrorKind, Reply
from kspeech.records import Item, labelled_options
from kspeech.settings import CONFIGS, read_yaml
from kspeech.text_models import Request

Question = Literal["rating", "reference", "reading", "error_kind"]

NO_ANSWER = "none"

VERDICTS: dict[Question, tuple[str, ...]] = {
    "rating": ("1", "2", "3", "4", "5"),
    "reference": ("correct", "incorrect"),
    "reading": ("the reply's answer", NO_ANSWER),
    "error_kind": get_args(ErrorKind),
}
_SAME_VERDICT = {
    **dict.fromkeys(("yes", "true", "right", "정답", "맞음", "예"), "correct"),
    **dict.fromkeys(("no", "false", "wrong", "not-correct", "오답", "틀림", "아니요"), "incorrect"),
}
# A judge that thinks first spends tokens on it. Others stop after a few sentences.
_MAX_TOKENS = 2048
_LABEL = r"(?<!\w)(?:verdict|rating|score|judge?ment|판정|평점|점수)\"? ?(?::|=|is\b)"
_LABELLED = re.compile(rf"{_LABEL}\s*([^\n]{{1,80}})", re.IGNORECASE)
_BRACKETED = re.compile(r"\[\[([^\[\]\n]{1,30})\]\]")
_LONGEST_ANSWER = 20
_NONE = re.compile(r"\W*(?:none|no answer|unclear|n/a|없음)\b", re.IGNORECASE)
_OUT_OF_FIVE = re.compile(r" ?(?:/ ?5|out of 5|점)$")
_REMARK = re.compile(r"[.,;] (?=\"|[^\W\d])| \((?=[^\W\d])| [-–—] (?=[^\W\d])")


@cache
def _prompts() -> dict[str, str]:
    return dict(read_yaml(CONFIGS / "judge" / "prompts.yaml"))


def judge_request(question: Question, item: Item, reply: Reply) -> Request:
    """One message, so that the prompt that is kept is all that the judge saw."""
    is_about_errors = question == "error_kind"
    options_are_unsaid = item.prompt or not item.transcript or question == "reading"
    blocks = {
        "Said aloud": item.transcript,
        "Written beside it" if item.transcript else "Question": item.prompt,
        "Options": labelled_options(item.choices) if options_are_unsaid else None,
        "Reference answers": "\n".join(item.answers) if question in ("reference", "error_kind") else None,
        "What the assistant's recognizer heard": reply.heard if is_about_errors else None,
    }
    parts = [_prompts()["preamble"], *(_fenced(title, text) for title, text in blocks.items() if text)]
    parts.append(_fenced("Reply", without_thinking(reply.reply or "")))
    if is_about_errors and reply.input.startswith("text"):
        parts.append("The assistant was given the question in writing, so it cannot have misheard.\n")
    if is_about_errors and reply.cut_off:
        parts.append("The reply was cut off at its token limit.\n")
    return Request("\n".join([*parts, _prompts()[question]]), max_tokens=_MAX_TOKENS)


def _fenced(title: str, text: str) -> str:
    """The fence is longer than any in the text, which therefore cannot close it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{title}:\n{fence}\n{text}\n{fence}\n"


def read_verdict(question: Question, raw: str) -> str | None:
    """The last labelled verdict, or a first or last line that is nothing else."""
    text = plain(without_thinking(raw))
    marked = _LABELLED.findall(text) or _BRACKETED.findall(text)
    if question == "reading":
        answer = (marked[-1] if marked else text if len(text) <= _LONGEST_ANSWER else "").strip()
        return NO_ANSWER if _NONE.match(answer) else answer or None
    if marked:
        return as_verdict(question, _REMARK.split(marked[-1])[0])
    lines = text.split("\n")
    found = {as_verdict(question, line) for line in (lines[0], lines[-1])} - {None}
    return found.pop() if len(found) == 1 else None


def as_verdict(question: Question, word: str) -> str | None:
    word = _OUT_OF_FIVE.sub("", word.lower().strip(" .,!\"'[]()☞")).removesuffix(".0")
    word = word.replace(" ", "-").replace("_", "-")
    word = _SAME_VERDICT.get(word, word)
    return word if word in VERDICTS[question] else None
