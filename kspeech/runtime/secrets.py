"""Keys and passwords: found in settings and addresses, and kept out of whatever is written."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, unquote_plus

MASK = "[key]"
SHORTEST_SECRET = 16
"""A shorter key is a placeholder, such as `password` or `EMPTY`, and may be an ordinary word of a reply."""

_SHORTEST_IN_AN_ERROR = 4
_SECRET_NAME = re.compile(
    r"(?:key|secret|passw(?:or)?d|pwd|credentials?|auth(?:orization)?|cookie|\bsig|signature|bearer|^code)s?$"
    r"|(?<!bos.)(?<!eos.)(?<!pad.)(?<!stop.)token$",
    re.IGNORECASE,
)
_KEY = re.compile(r"\b(?:sk-|hf_|AIza|gsk_|xai-)[\w-]{16,}|(?<=Bearer )\S{8,}|(?<=://)[^/\s@]+(?=@)")
_PARAMETER = re.compile(r"[?&]([^=&?\s]+)=([^&#\s]+)")


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def secrets_in(value: object, name: str = "") -> Iterator[str]:
    """Each key in a text or in nested settings, told by its name or its form, as it may be spelled in a message."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from secrets_in(inner, name if is_secret_name(name) else str(key))
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from secrets_in(inner, name)
    elif isinstance(value, str):
        yield from [value] * is_secret_name(name)
        yield from _KEY.findall(value)
        for parameter, written in _PARAMETER.findall(value):
            if is_secret_name(parameter) or len(written) >= 2 * SHORTEST_SECRET:
                yield from (written, unquote_plus(written), quote(unquote_plus(written), safe=""))


def redacted(text: str, secrets: Iterable[str], shortest: int = _SHORTEST_IN_AN_ERROR) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, MASK) if len(secret) >= shortest else text
    return text


def without_secrets(value: Any, name: str = "") -> Any:
    """A copy of nested settings that is safe to record."""
    if isinstance(value, dict):
        return {key: without_secrets(inner, name if is_secret_name(name) else str(key)) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [without_secrets(inner, name) for inner in value]
    return redacted(value, secrets_in(value, name), shortest=1) if isinstance(value, str) else value
