"""A number, in any way of writing it."""

from fractions import Fraction

from kspeech.records import Item
from kspeech.scorers.reading.number import number_of, read_number
from kspeech.scorers.scorer import LONG, Grade, Scorer, unparsed


def _mark(item: Item, text: str, cut_off: bool) -> Grade:
    value = read_number(text, cut_off=cut_off)
    if value is None:
        return unparsed(text, cut_off)
    return Grade(float(value in map(number_of, item.answers)), _written(value))


def _written(value: Fraction) -> str:
    is_short_decimal = 1 < value.denominator <= 10**6 and 10**6 % value.denominator == 0 and abs(value) < 10**9
    return f"{float(value):.6f}".rstrip("0") if is_short_decimal else str(value)


def _problem(item: Item) -> str | None:
    if any(number_of(answer) is None for answer in item.answers):
        return "each of the `answers` of a 'number' item is one number. Use the scorer 'reference' for others."
    return None


NUMBER = Scorer(_mark, version=2, budget=LONG, problem=_problem, one_answer=True)
