"""The numbers in a text, whether written in digits, in words or in both."""

import re
import unicodedata

from kspeech.numbers.digits import Number
from kspeech.records import Language

__all__ = ["Number", "numbers_in"]

_SIGN = re.compile(r"(?:(?<![\w)%])(?<![\d)] )[-−][$€£₩]?|(?:마이너스|영하) ?|\bnegative |\bminus )$", re.IGNORECASE)
_OTHER_DIGITS = re.compile("[０-９]")


def numbers_in(text: str, language: Language) -> list[Number]:
    """Each number's value and place, in order: `3천5백`, `삼천오백` and `three thousand five hundred` are all 3500.

    A word that is a numeral only by its spelling, such as the 이 of 이 사람 or the `one` of `which one`, is not one.
    Hangul must be composed (NFC), as it is in every record.
    """
    if language == "ko":
        from kspeech.numbers.korean import unsigned_numbers
    else:
        from kspeech.numbers.english import unsigned_numbers
    text = _OTHER_DIGITS.sub(lambda digit: unicodedata.normalize("NFKC", digit[0]), text)
    numbers: list[Number] = []
    for number in unsigned_numbers(text):
        previous_end = numbers[-1].end if numbers else 0
        sign = _SIGN.search(text, max(number.start - 10, previous_end), number.start)
        is_subtraction = sign and numbers and sign[0].lower() == "minus " and sign.start() <= previous_end + 1
        numbers.append(
            number._replace(value=-number.value, start=sign.start()) if sign and not is_subtraction else number
        )
    return numbers
