"""Yes or no."""

from kspeech.records import Item
from kspeech.scorers.reading.yes_no import read_yes_no
from kspeech.scorers.scorer import Grade, Scorer, question_of, unparsed


def _mark(item: Item, text: str, cut_off: bool) -> Grade:
    answer = read_yes_no(text, question=question_of(item), cut_off=cut_off)
    if answer is None:
        return unparsed(text, cut_off)
    word = "yes" if answer else "no"
    return Grade(float(word == item.answers[0].lower()), word)


YES_NO = Scorer(_mark, version=2, answers="yes-no", chance=lambda item: 0.5, one_answer=True)
