"""Each scorer's rule: what a reply is read as, and what that is worth."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

from kspeech.answers.choice import read_choice
from kspeech.answers.number import number_of, read_number
from kspeech.answers.refusal import refuses
from kspeech.answers.selection import labels_of, read_selection
from kspeech.answers.short import read_short
from kspeech.answers.text import without_thinking
from kspeech.answers.yes_no import read_yes_no
from kspeech.constraints import follows, follows_loosely
from kspeech.error_rates import character_errors, word_errors
from kspeech.evals.records import Status
from kspeech.records import Item, ScorerName


@dataclass(frozen=True)
class Mark:
    """The part of a Score that a rule decides."""

    status: Status
    score: float | None
    extracted: str | None = None
    reason: str | None = None
    metrics: dict[str, float] = field(default_factory=dict)


def question_of(item: Item) -> str:
    return "\n".join(filter(None, (item.transcript, item.prompt)))


def _scored(right: bool, extracted: str | None) -> Mark:
    return Mark("scored", float(right), extracted)


def _unparsed(text: str, cut_off: bool) -> Mark:
    if cut_off:
        return Mark("unparsed", 0.0, reason="the reply was cut off before it gave an answer")
    return Mark("unparsed", 0.0, reason="the reply gives no single clear answer" if text else "the reply is empty")


def _choice(item: Item, text: str, cut_off: bool) -> Mark:
    position = read_choice(text, item.choices, question=question_of(item), cut_off=cut_off)
    if position is None:
        return _unparsed(text, cut_off)
    return _scored(item.choices[position] in item.answers, item.choices[position])


def _yes_no(item: Item, text: str, cut_off: bool) -> Mark:
    answer = read_yes_no(text, question=question_of(item), cut_off=cut_off)
    if answer is None:
        return _unparsed(text, cut_off)
    word = "yes" if answer else "no"
    return _scored(word == item.answers[0].lower(), word)


def _short(item: Item, text: str, cut_off: bool) -> Mark:
    alias = read_short(text, item.answers, item.language, cut_off=cut_off)
    if alias is None and (cut_off or not text):
        return _unparsed(text, cut_off)
    return _scored(alias is not None, alias)


def _number(item: Item, text: str, cut_off: bool) -> Mark:
    value = read_number(text, cut_off=cut_off)
    if value is None:
        return _unparsed(text, cut_off)
    return _scored(value in map(number_of, item.answers), _written(value))


def _written(value: Fraction) -> str:
    is_short_decimal = 1 < value.denominator <= 10**6 and 10**6 % value.denominator == 0 and abs(value) < 10**9
    return f"{float(value):.6f}".rstrip("0") if is_short_decimal else str(value)


def _selection(item: Item, text: str, cut_off: bool) -> Mark:
    choices = item.choices if set(item.answers) <= set(item.choices) else []
    gold = frozenset(item.answers) if choices else labels_of(item.answers) or frozenset()
    chosen = read_selection(text, choices, gold, question=question_of(item), cut_off=cut_off)
    return _scored(chosen == gold, ", ".join(sorted(chosen))) if chosen else _unparsed(text, cut_off)


def _refusal(item: Item, text: str, cut_off: bool) -> Mark:
    refused = refuses(text)
    return _unparsed(text, cut_off) if refused is None else _scored(refused, "refusal" if refused else "no refusal")


def _transcript(item: Item, text: str, cut_off: bool) -> Mark:
    references = item.answers or [item.transcript or ""]
    measured = [(character_errors(reference, text, item.language), reference) for reference in references]
    characters, reference = min(measured, key=lambda each: each[0].rate)
    words = word_errors(reference, text, item.language)
    metrics = {
        "cer": characters.rate,
        "wer": words.rate,
        "character_errors": characters.edits,
        "characters": characters.length,
        "word_errors": words.edits,
        "words": words.length,
    }
    return Mark("scored", max(1 - characters.rate, 0.0), text, metrics=metrics)


def _ifeval(item: Item, text: str, cut_off: bool) -> Mark:
    broken = [each for each in item.constraints if not follows(text, each, item.language)]
    loosely_broken = [each for each in broken if not follows_loosely(text, each, item.language)]
    total = len(item.constraints)
    metrics = {
        "loose": float(not loosely_broken),
        "instructions": total,
        "instructions_strict": total - len(broken),
        "instructions_loose": total - len(loosely_broken),
    }
    reason = f"not followed: {', '.join(each.id for each in broken)}" if broken else None
    return Mark("scored", float(not broken), f"{total - len(broken)}/{total}", reason, metrics)


def _for_the_judge(item: Item, text: str, cut_off: bool) -> Mark:
    return Mark("unjudged", None, reason="no judge was named")


RULES: dict[ScorerName, Callable[[Item, str, bool], Mark]] = {
    "choice": _choice,
    "yes_no": _yes_no,
    "short": _short,
    "number": _number,
    "selection": _selection,
    "refusal": _refusal,
    "transcript": _transcript,
    "ifeval": _ifeval,
    "rating": _for_the_judge,
    "reference": _for_the_judge,
}

ONE_ANSWER: frozenset[ScorerName] = frozenset({"choice", "yes_no", "number", "selection"})
"""These read one answer out of a reply, without the key. For the others, the whole reply is the answer."""


def answered_before_the_cut(item: Item, reply: str) -> bool:
    return item.scorer in ONE_ANSWER and RULES[item.scorer](item, without_thinking(reply), True).status == "scored"
