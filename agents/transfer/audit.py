"""A reviewer and a meta-reviewer check a gold answer. It changes only when they agree on another."""

import re
from typing import Annotated, Any, Literal

from kspeech.agents.agent import Agent, Answer, as_data
from kspeech.agents.drafts import Content
from kspeech.agents.transfer.fields import gold_of, position_of
from kspeech.answers.short import find_alias
from kspeech.published.options import yes_or_no
from kspeech.records import OPTION_LABELS, AnyCase, Item

_SHAPE = (
    'Reply with JSON: {"reason": "one short sentence", "verdict": "right" or "wrong" or "invalid", '
    '"answer": "the true answer"}. "invalid" means that the question has no single answer. '
    "Answer with the option's letter if there are options. Keys are seldom wrong: object only when you are sure."
)
REVIEWER = f"You check the answer key of a test question. {_SHAPE}"
META_REVIEWER = (
    f"A reviewer has checked the answer key of a test question, and may be mistaken. Judge the key yourself. {_SHAPE}"
)
_REPLY_TOKENS = 160
_NO_ANSWER = re.compile(r"(?:n/?a|none|unknown|null|not applicable)\.?", re.IGNORECASE)


class Audit(Answer):
    reason: str = ""
    verdict: Annotated[Literal["right", "wrong", "invalid"], AnyCase]
    answer: str = ""


def audited(content: Content, agent: Agent) -> Content:
    item = content.source_item
    question = {"question": item.transcript, "key": item.answers if item.scorer == "short" else gold_of(item)}
    limits: dict[str, Any] = {"max_tokens": _REPLY_TOKENS, "fields": _fields(item)}
    first = agent.ask(Audit, REVIEWER, as_data(**question), **limits)
    second = agent.ask(Audit, META_REVIEWER, as_data(**question, review=first.model_dump()), **limits)
    said = {"reviewer": _said(first), "meta-reviewer": _said(second)}
    content = content.by(agent.model).having(reasons=content.reasons | said)
    if first.verdict == second.verdict == "invalid":
        return content.dropped("audit", f"both auditors found it invalid: {second.reason}")
    ours, theirs = _other_answer(first, item), _other_answer(second, item)
    if ours and theirs and (ours.casefold() == theirs.casefold() or find_alias(ours, [theirs], "en")):
        correction = {"correction": f"{' | '.join(gold_of(item).splitlines())} → {theirs}"}
        return content.having(fields={"gold": theirs}, reasons=content.reasons | correction).marked("corrected")
    return content.marked("doubted", (first.verdict, second.verdict) != ("right", "right"))


def _said(audit: Audit) -> str:
    answer = f" ({audit.answer})" if audit.verdict == "wrong" else ""
    return f"{audit.verdict}{answer}: {audit.reason}"


def _fields(item: Item) -> dict[str, dict[str, Any]]:
    answers = {"choice": list(OPTION_LABELS[: len(item.choices)]), "yes_no": ["yes", "no"]}.get(item.scorer)
    answer: dict[str, Any] = {"enum": answers} if answers else {"maxLength": 100}
    return {"reason": {"maxLength": 240}, "verdict": {}, "answer": answer}


def _other_answer(audit: Audit, item: Item) -> str | None:
    """The answer that an objection gives, as `gold` writes it, if the key does not accept it already."""
    if audit.verdict != "wrong" or not audit.answer:
        return None
    if item.scorer == "choice":
        named = audit.answer in item.choices
        position = (
            item.choices.index(audit.answer) if named else position_of(audit.answer.split()[0], len(item.choices))
        )
        answer = None if position is None else OPTION_LABELS[position]
    elif item.scorer == "yes_no":
        answer = yes_or_no(audit.answer)
    else:
        accepted = find_alias(audit.answer, item.answers, "en")
        # A model that has no better answer tends to repeat a word of the question.
        no_answer = _NO_ANSWER.fullmatch(audit.answer) or find_alias(item.transcript or "", [audit.answer], "en")
        answer = None if accepted or no_answer else " ".join(audit.answer.split())
    return None if answer == gold_of(item) else answer
