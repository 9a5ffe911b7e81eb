"""A short answer that names any accepted alias."""

from kspeech.records import Item
from kspeech.scorers.reading.short import read_short
from kspeech.scorers.scorer import Grade, Scorer, unparsed


def _mark(item: Item, text: str, cut_off: bool) -> Grade:
    alias = read_short(text, item.answers, item.language, cut_off=cut_off)
    if alias is None and (cut_off or not text):
        return unparsed(text, cut_off)
    return Grade(float(alias is not None), alias)


SHORT = Scorer(_mark, version=2, answers="aliases", judge="reference")
