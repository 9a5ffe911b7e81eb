"""The gates of a transfer draft, and its spoken form."""

import re
from collections.abc import Iterable, Mapping
from functools import partial

from kspeech.agents.drafts import CRITIQUES, Draft, lines_of
from kspeech.agents.gates import Gate, shape_gate
from kspeech.agents.gates.constraints import changed_constraints, require_usable
from kspeech.agents.gates.options import leaks, not_a_grammar_pair, not_distinct, repeats_options
from kspeech.agents.gates.preserved import changed_numbers, changed_order, lost_negation
from kspeech.agents.gates.wording import (
    asks_for_yes_or_no,
    declines,
    does_not_ask,
    lacks_hangul,
    lost_sentences,
    mixed_politeness,
    not_korean,
    wrong_length,
)
from kspeech.agents.transfer.fields import ALIASED, AUDITED, asked_aloud, following_edit, gold_of, twins
from kspeech.agents.transfer.own_gates import OWN_GATES, has_level
from kspeech.agents.transfer.rulebook import open_rulebook
from kspeech.error_rates import character_errors
from kspeech.numbers import numbers_in
from kspeech.records import Item
from kspeech.scorers.reading.short import find_alias
from kspeech.sources.options import question_of
from kspeech.spoken import spoken_form

_LETTERS_REREAD, _SHARE_REREAD = 6, 0.35
_OPEN_QUESTION = re.compile(r"(?:wh(?:at|o|ich|en|ere|y)|how)\b(?! about| if| not| don)[^.?\n]*\??\Z", re.IGNORECASE)
_CLOSED_QUESTION = re.compile(r"(?:^|[.,] )(?:is|are|was|were|do|does|did|can|could|will|would|has|have)\b", re.I)


def after_edit(before: Draft, after: Draft, readings: Mapping[str, str]) -> Draft:
    """A spoken form that the reviewer typed is kept. Otherwise it follows the text."""
    after = after.having(fields=following_edit(before.fields, after.fields))
    after = after.marked("corrected", after.fields.get("gold", "").casefold() != gold_of(after.source_item).casefold())
    if any(text != before.fields[name] for name, text in after.fields.items() if name != "spoken"):
        # No critic reads an edit, so one that they doubted still needs a look of its own.
        doubted = "unchecked" in before.marks or any(failure.name in CRITIQUES for failure in before.failures)
        after = after.without_critiques().marked("unchecked", doubted)
    typed = after.fields["spoken"] != before.fields["spoken"]
    if not after.fields["spoken"] or (not typed and asked_aloud(after.fields) != asked_aloud(before.fields)):
        after = with_spoken_form(after, readings)
    elif typed:
        # Whatever the reviewer left in digits or Latin letters still has to be read somehow.
        after = _speaking(after, after.fields["spoken"], readings)
    return after


def with_spoken_form(draft: Draft, readings: Mapping[str, str]) -> Draft:
    return _speaking(draft, asked_aloud(draft.fields), readings)


def _speaking(draft: Draft, text: str, readings: Mapping[str, str]) -> Draft:
    form = spoken_form(text, "ko", readings=readings)
    twin = spoken_form(draft.source_item.transcript or "", "en")
    flags = [*form.flags, *(f"English twin: {flag}" for flag in twin.flags)]
    return draft.having(fields=draft.fields | {"spoken": form.text}, spoken_flags=flags).marked("flagged", bool(flags))


def _does_not_ask(draft: Draft) -> str | None:
    source, (question, original) = draft.source_item, _texts(draft)
    if problem := does_not_ask(question, original, must_ask=source.scorer in AUDITED):
        return problem
    names_something = source.scorer in ("choice", *ALIASED) and not _CLOSED_QUESTION.search(original)
    return asks_for_yes_or_no(question) if names_something or _OPEN_QUESTION.match(original) else None


def _says_something_else(draft: Draft) -> str | None:
    """A reviewer may change how words are read, but the clip has to remain a reading of the text."""
    errors = character_errors(asked_aloud(draft.fields), draft.fields["spoken"], "ko")
    if errors.edits > _LETTERS_REREAD + _SHARE_REREAD * errors.length or errors.edits >= errors.length > 0:
        return "The spoken form is far from the question and options. Clear it to have it made again."
    return None


def _texts(draft: Draft) -> tuple[str, str]:
    """The Korean question and the English one."""
    return draft.fields["question"], question_of(draft.source_item)


def _is_translated(draft: Draft) -> bool:
    return "redesigned" not in draft.marks


def _has_options(draft: Draft) -> bool:
    return draft.source_item.scorer == "choice"


def _has_constraints(draft: Draft) -> bool:
    return draft.source_item.scorer == "ifeval"


def _keeps_its_answer(draft: Draft) -> bool:
    return draft.source_item.scorer in AUDITED and _is_translated(draft)


def _read(draft: Draft) -> None:
    korean, _ = twins(draft)
    if _has_constraints(draft):
        require_usable(korean.constraints)


def _poor_options(draft: Draft) -> str | None:
    korean, english = twins(draft)
    problem = repeats_options(draft.fields["question"], korean.choices)
    return problem or (_changed_options(korean, english) if _is_translated(draft) else _not_redesigned(korean))


def _changed_gold(draft: Draft) -> str | None:
    korean, english = twins(draft)
    rules = (rule for rule in open_rulebook().rules_for(english) if rule.in_order)
    problem = _first(changed_order(*_texts(draft), rule.in_order) for rule in rules)
    return problem or lost_negation(*_texts(draft)) or _changed_answer(draft, korean, english)


def _changed_constraints(draft: Draft) -> str | None:
    korean, english = twins(draft)
    return changed_constraints(korean.constraints, english.constraints, draft.fields["question"])


def _first(problems: Iterable[str | None]) -> str | None:
    return next(filter(None, problems), None)


def _not_redesigned(korean: Item) -> str | None:
    if "형용사" in question_of(korean):
        return "Do not ask about adjective order. Ask which sentence is grammatical."
    foreign = _first(lacks_hangul(option) or not_korean(option, "") for option in korean.choices)
    return foreign or not_a_grammar_pair(korean.choices, korean.answers[0])


def _changed_options(korean: Item, english: Item) -> str | None:
    if len(korean.choices) != len(english.choices):
        return f"Give {len(english.choices)} options, as the English has."
    for own, theirs in zip(korean.choices, english.choices, strict=True):
        if problem := not_korean(own, theirs) or changed_numbers(own, theirs) or wrong_length(own, theirs):
            return f"In the option for “{theirs}”: {problem}"
    return None


def _changed_answer(draft: Draft, korean: Item, english: Item) -> str | None:
    if korean.scorer == "choice":
        moved = korean.choices.index(korean.answers[0]) != english.choices.index(english.answers[0])
        return f"The answer must be option {gold_of(english)}, “{english.answers[0]}”, in its place." if moved else None
    if korean.scorer not in ALIASED:
        return None
    aliases, gold = lines_of(draft.fields["answers"]), english.answers[0]
    needs_hangul = any(re.search("[a-z]{3}", answer) for answer in english.answers) and not numbers_in(gold, "en")
    if needs_hangul and all(map(lacks_hangul, aliases)):
        return "Give the answer in Hangul."
    if problem := _first(not_korean(alias, "") for alias in aliases if not alias.isascii()):
        return f"In the answers: {problem}"
    for alias in aliases:
        if all(changed_numbers(alias, answer) for answer in english.answers):
            return f"The answer {alias} has other numbers than the English answers."
    return None


def _leak(korean: Item, english: Item) -> str | None:
    question, original = question_of(korean), question_of(english)
    if korean.scorer == "yes_no":
        said = re.search(r"(?:^|[.?!]\s+)(?:네|예|아니[요오]|맞습니다|아닙니다)[,.!]", question)
        return "The question says what the answer is. Ask it without the answer." if said else leaks(question, [], "ko")
    if find_alias(original, english.answers, "en"):
        return None
    return leaks(question, korean.answers, "ko", [other for other in korean.choices if other not in korean.answers])


_wording = partial(Gate, needs_shape=False)
GATES = [
    shape_gate(_read),
    _wording("refusal", lambda draft: declines(*_texts(draft))),
    _wording("korean", lambda draft: lacks_hangul(draft.fields["question"]) or not_korean(*_texts(draft))),
    _wording("asks", _does_not_ask),
    _wording(
        "politeness", lambda draft: mixed_politeness(draft.fields["question"]), lambda draft: not has_level(draft)
    ),
    *OWN_GATES,
    _wording("length", lambda draft: wrong_length(*_texts(draft)) or lost_sentences(*_texts(draft)), _is_translated),
    _wording("numbers", lambda draft: changed_numbers(*_texts(draft)), _is_translated),
    _wording("spoken", _says_something_else, lambda draft: "spoken" in draft.fields),
    Gate("options", _poor_options, _has_options),
    Gate("distinct", lambda draft: not_distinct(lines_of(draft.fields["choices"]), "ko"), _has_options),
    Gate("gold", _changed_gold, _keeps_its_answer),
    Gate("leak", lambda draft: _leak(*twins(draft)), _keeps_its_answer),
    Gate("constraints", _changed_constraints, _has_constraints),
]
