"""Exactly the right set of options or labels."""

from kspeech.records import Item
from kspeech.scorers.reading.selection import labels_of, read_selection
from kspeech.scorers.scorer import Grade, Scorer, question_of, unparsed


def _mark(item: Item, text: str, cut_off: bool) -> Grade:
    choices = item.choices if set(item.answers) <= set(item.choices) else []
    gold = frozenset(item.answers) if choices else labels_of(item.answers) or frozenset()
    chosen = read_selection(text, choices, gold, question=question_of(item), cut_off=cut_off)
    return Grade(float(chosen == gold), ", ".join(sorted(chosen))) if chosen else unparsed(text, cut_off)


def _problem(item: Item) -> str | None:
    if set(item.answers) <= set(item.choices) or labels_of(item.answers):
        return None
    return "the `answers` of a 'selection' item are texts of its `choices`, or labels such as ㄱ, ① or A."


SELECTION = Scorer(_mark, version=2, problem=_problem, one_answer=True)
