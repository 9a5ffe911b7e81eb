"""A reviewer and a meta-reviewer check a gold answer. It changes only when they agree on another."""

import re
from typing import Annotated, Any, Literal

from kspeech.agents.agent import Answer, as_data
from kspeech.agents.drafts import Draft
from kspeech.agents.nodes import Context
from kspeech.agents.transfer.fields import AUDITED, gold_of, position_of
from kspeech.records import OPTION_LABELS, AnyCase, Item
from kspeech.scorers.reading.short import find_alias
from kspeech.sources.options import yes_or_no

_SHAPE = (
    'Reply with JSON: {"reason": "one short sentence", "verdict": "right" or "wrong" or "invalid", '
    '"answer": "the true answer"}. "invalid" means that the question has no single answer. '
    "Answer with the option's letter if there are options. Keys are seldom wrong: object only when you are sure."
)
REVIEWER = f"You check the answer key of a test question. {_SHAPE}"
META_REVIEWER = (
    f"A reviewer has checked the answer key of a test question, and may be mistaken. Judge the key yourself. {_SHAPE}"
)
_NO_ANSWER = re.compile(r"(?:n/?a|none|unknown|null|not applicable)\.?", re.IGNORECASE)


class Audit(Answer):
    reason: str = ""
    verdict: Annotated[Literal["right", "wrong", "invalid"], AnyCase]
    answer: str = ""


def audit(draft: Draft, context: Context) -> Draft:
    """A draft that a reviewer has sent back keeps the gold answer that they saw."""
    if draft.source_item.scorer not in AUDITED or draft.comments:
        return draft
    return draft.having(notes={"audit": _ask(REVIEWER, draft.source_item, context)})


def meta_audit(draft: Draft, context: Context) -> Draft:
    if not (first := draft.notes.get("audit")):
        return draft
    item = draft.source_item
    second = _ask(META_REVIEWER, item, context, review=first.model_dump())
    said = {"reviewer": _said(first), "meta-reviewer": _said(second)}
    draft = draft.by(context.agent.model).having(reasons=draft.reasons | said)
    if first.verdict == second.verdict == "invalid":
        return draft.dropped("audit", f"both auditors found it invalid: {second.reason}")
    ours, theirs = _other_answer(first, item), _other_answer(second, item)
    if ours and theirs and (ours.casefold() == theirs.casefold() or find_alias(ours, [theirs], "en")):
        correction = {"correction": f"{' | '.join(gold_of(item).splitlines())} → {theirs}"}
        return draft.having(fields={"gold": theirs}, reasons=draft.reasons | correction).marked("corrected")
    return draft.marked("doubted", (first.verdict, second.verdict) != ("right", "right"))


def _said(audit: Audit) -> str:
    answer = f" ({audit.answer})" if audit.verdict == "wrong" else ""
    return f"{audit.verdict}{answer}: {audit.reason}"


def _ask(instruction: str, item: Item, context: Context, **further: object) -> Audit:
    user = as_data(question=item.transcript, key=item.answers if item.scorer == "short" else gold_of(item), **further)
    answers = {"choice": list(OPTION_LABELS[: len(item.choices)]), "yes_no": ["yes", "no"]}.get(item.scorer)
    answer: dict[str, Any] = {"enum": answers} if answers else {"maxLength": 100}
    fields = {"reason": {"maxLength": 240}, "verdict": {}, "answer": answer}
    return context.agent.ask(Audit, instruction, user, max_tokens=160, fields=fields)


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
