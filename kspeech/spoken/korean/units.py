"""Units of measure and currencies."""

import re

from kspeech.text.readings import any_of, pairs, table

UNITS, CURRENCIES, _SPEEDS = (pairs(table("units")["ko"][name]) for name in ("units", "currencies", "speeds"))

CURRENCY = any_of(CURRENCIES)
_ONE_UNIT = rf"(?:[kcm]?m(?:[²³]|\^?[23](?![\d.]))|s(?:²|\^2)|{any_of(UNITS)})"
UNIT = rf"(?:kph|mph|{CURRENCY}(?! ?\d)|{_ONE_UNIT}(?:/{_ONE_UNIT}){{0,2}})(?![A-Za-z])(?<![A-Z](?=\d))"

_POWERS = {"2": "제곱", "²": "제곱", "3": "세제곱", "³": "세제곱"}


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
    return CURRENCIES.get(unit) or " 퍼 ".join(map(_with_power, unit.split("/")))


def _with_power(unit: str) -> str:
    if unit[-1] not in _POWERS:
        return UNITS[unit]
    return _POWERS[unit[-1]] + UNITS[unit[:-1].rstrip("^")]
