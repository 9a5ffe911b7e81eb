"""The word lists under `configs/readings`."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from kspeech.settings import CONFIGS, read_yaml


@cache
def table(name: str) -> dict[str, Any]:
    values: dict[str, Any] = read_yaml(CONFIGS / "readings" / f"{name}.yaml")
    return values


def pairs(entries: str) -> dict[str, str]:
    """`a 에이, b 비` as a mapping. Hundreds of entries load and read faster this way than as YAML."""
    return dict(entry.strip().split(" ", 1) for entry in entries.split(","))


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of these words."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True))) or '(?!)'})"
