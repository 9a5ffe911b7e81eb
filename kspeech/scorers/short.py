"""A short answer that names any accepted alias."""

from kspeech.answers.short import read_short
from kspeech.records import Item
from kspeech.scorers.scorer import Grade, Scorer, unparsed


def _mark(item: Item, text: str, cut_off: bool) -> Grade:
    if not text:
        return unparsed(text, cut_off)
    alias = read_short(text, item.answers, item.language)
    return Grade(float(alias is not None), alias)


SHORT = Scorer(_mark, version=2, answers="aliases", judge="reference")
