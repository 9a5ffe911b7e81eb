"""Units of measure and currencies."""

import re

from kspeech.text.readings import any_of, pairs, table

UNITS, CURRENCIES, UNIT_LETTERS, PER, _SPEEDS = (
    pairs(table("units")["ko"][name]) for name in ("units", "currencies", "letters", "per", "speeds")
)
# Kilo is often written with a capital.
UNITS |= {f"K{unit[1:]}": name for unit, name in UNITS.items() if unit[0] == "k"}
MEASURES = {unit: tuple(words.split()) for unit, words in table("units")["ko"]["measures"].items()}

CURRENCY = any_of(CURRENCIES)
_ONE_UNIT = rf"(?:(?:[kcm]?m|sec|s|ft|in)(?:[²³⁴]|\^?[234](?!\.?\d))|{any_of(UNITS)})"
_JOINT = "[/·.]|(?<=[²³])"
# The first test spares most numbers a search of the whole list.
UNIT = (
    rf"(?=[^\s\d가-힣.,)])(?:kph|mph|{CURRENCY}(?! ?\d)|{_ONE_UNIT}(?:(?:{_JOINT}){_ONE_UNIT}){{0,5}})"
    r"(?![A-Za-z])(?<![A-Z](?=\d))"
)

_POWERS = {"2": "제곱", "²": "제곱", "3": "세제곱", "³": "세제곱", "4": "네제곱", "⁴": "네제곱"}


def with_unit(number: str, unit: str, left: str) -> str:
    """A spoken number and its written unit. `left` is the text before the number."""
    if unit in _SPEEDS:
        speed, distance = _SPEEDS[unit].split()
        return f"{number} {distance}" if re.search("[시분초]속[은는이]? ?$", left) else f"{speed} {number} {distance}"
    if unit == "°F" and "화씨" not in left:
        return f"화씨 {number} 도"
    return f"{number} {unit_name(unit)}"


def unit_name(unit: str) -> str:
    if unit in _SPEEDS:
        return " ".join(_SPEEDS[unit].split())
    products = (re.split("[·.]|(?<=[²³])(?=[^·.])", product) for product in unit.split("/"))
    return CURRENCIES.get(unit) or " 퍼 ".join(" ".join(map(_with_power, factors)) for factors in products)


def _with_power(unit: str) -> str:
    if unit in UNITS:
        return UNITS[unit]
    return _POWERS[unit[-1]] + UNITS[unit[:-1].rstrip("^")]
