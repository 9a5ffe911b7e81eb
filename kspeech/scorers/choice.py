"""One of the item's options."""

from kspeech.records import Item
from kspeech.scorers.reading.choice import read_choice
from kspeech.scorers.scorer import Grade, Scorer, question_of, unparsed


def _mark(item: Item, text: str, cut_off: bool) -> Grade:
    position = read_choice(text, item.choices, question=question_of(item), cut_off=cut_off)
    if position is None:
        return unparsed(text, cut_off)
    return Grade(float(item.choices[position] in item.answers), item.choices[position])


CHOICE = Scorer(
    _mark, version=2, answers="option", chance=lambda item: len(item.answers) / len(item.choices), one_answer=True
)
