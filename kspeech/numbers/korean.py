"""Korean numbers: in digits, in digits mixed with words, in words, and as fractions of these."""

import re
from collections.abc import Iterator

from kspeech.numbers.digits import NUMBER, Number, digits_in
from kspeech.numbers.korean_words import in_words, sino_value
from kspeech.text.korean import numerals

# Not the start of 만큼, 만족, 조각 and the like.
_SCALE = "(?:[십백천][만억조]?|[만억조])(?![큼족약화각건사상정치직])"
_PART = re.compile(rf" ?({NUMBER})(?:({_SCALE}| [백천]?[만억](?= ?[원명개달]))|(?![./]\d))")
_NUMBERED = re.compile("(?<![가-힣])제$")
_OVER = re.compile(" ?분의 ?")


def unsigned_numbers(text: str) -> Iterator[Number]:
    found: list[Number] = []
    for number in sorted([*_with_digits(text), *in_words(text)], key=lambda number: number.start):
        if found and number.start < found[-1].end:
            continue
        if found and found[-1].value and _OVER.fullmatch(text, found[-1].end, number.start):
            below = found.pop()
            number = Number(number.value / below.value, below.start, number.end)
        found.append(number)
    return iter(found)


def _with_digits(text: str) -> Iterator[Number]:
    for number in digits_in(text):
        # 제3조 is an article of a law, not three trillion.
        is_numbered = bool(_NUMBERED.search(text[max(number.start - 2, 0) : number.start]))
        end = number.end if is_numbered else _end_of_scales(text, number.start)
        if end > number.end:
            yield Number(sino_value(text[number.start : end]), number.start, end)
        else:
            yield number._replace(ordinal=is_numbered or text.startswith(("번째", "째", " 번째"), number.end))


def _end_of_scales(text: str, start: int) -> int:
    """`2만 3천` is one number and `3천5백만` too, but `2만 3만` is two."""
    end, place, myriad = start, None, None
    while (part := _PART.match(text, end)) and len(part[0]) < 40:
        unit = (part[2] or " ")[-1]
        if unit in numerals.MYRIADS:
            fits = myriad is None or sino_value(part[0]) < myriad
        else:
            fits = place is None or sino_value(part[0]) < place
        if not fits:
            break
        end = part.end()
        if not part[2]:
            break
        place = numerals.MYRIADS.get(unit) or numerals.SINO_PLACES[unit]
        myriad = numerals.MYRIADS.get(unit, myriad)
    return end
