"""Numbers written in digits, and the record that every kind of number is found as."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,8}(?!\d)|\d++)(?:\.\d+)?"
"""A pattern for `7`, `1,200` and `1,200.5`."""

_MAX_DIGITS = 1000
_DIGITS = re.compile(
    r"(?<![\d/])(?:(?P<whole>\d{1,9})(?: |[과와] ?| and ))?"
    r"(?P<top>\d{1,9})/(?P<bottom>(?!0)\d{1,9})(?![\d/]|\.\d)"
    rf"|(?P<plain>{NUMBER}|(?<![\w.])\.\d+)"
)


class Number(NamedTuple):
    value: Fraction
    start: int
    end: int
    ordinal: bool = False
    """As in `third`, `3rd` and 세 번째."""


def digits_in(text: str) -> Iterator[Number]:
    """Unsigned numbers, fractions and mixed numbers. A run of over 1,000 digits is not taken for a number."""
    for match in _DIGITS.finditer(text):
        if match["plain"]:
            if len(match[0]) <= _MAX_DIGITS:
                yield Number(Fraction(match[0].replace(",", "")), *match.span())
        else:
            yield Number(int(match["whole"] or 0) + Fraction(int(match["top"]), int(match["bottom"])), *match.span())
