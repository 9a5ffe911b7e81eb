"""Ages, lengths and blanks, as corpora spell them."""

import re
from functools import lru_cache
from typing import get_args

from kspeech.records import AgeBand

AGE_BANDS: tuple[AgeBand, ...] = get_args(AgeBand)

_DECADES = {
    "teens": 10,
    "twenties": 20,
    "thirties": 30,
    "forties": 40,
    "fourties": 40,
    "fifties": 50,
    "sixties": 60,
    "seventies": 70,
    "eighties": 80,
    "nineties": 90,
}
_AGE = re.compile(
    r"만?(?P<low>\d{1,3})(?:[.,]\d+)?(?:대|세|살|'?s|years?(?:old)?)?(?:[-~–](?P<high>\d{1,3})(?:대|세|살|'?s)?)?"
    r"(?:초반|중반|후반|(?P<upward>\+|이상))?"
)
_YOUNGEST, _OLDEST = 10, 119
_BLANKS = frozenset({"", "-", "?", "n/a", "na", "nan", "none", "null", "unknown", "미상", "알수없음"})


def filled(value: object) -> str | None:
    """A cell's text, or None for the ways in which tables say that they do not know."""
    text = "" if value is None else str(value).strip()
    return None if text.lower() in _BLANKS else text


@lru_cache(maxsize=1024)
def age_band_of(label: str) -> AgeBand | None:
    """None for a child, an estimate, and a range that spans two bands."""
    text = label.lower().replace(" ", "")
    match = _AGE.fullmatch(str(_DECADES.get(text, text)))
    if not match:
        return None
    low = int(match["low"])
    high = _OLDEST if match["upward"] else int(match["high"] or low)
    if not _YOUNGEST <= low <= high <= _OLDEST:
        return None
    first, last = (AGE_BANDS[min(years // 10, len(AGE_BANDS)) - 1] for years in (low, high))
    return first if first == last else None


def seconds_of(value: object) -> float | None:
    try:
        seconds = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return seconds if 0 <= seconds < float("inf") else None
