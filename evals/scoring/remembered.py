"""The rule-based scores of a large run, kept in the cache so that repeating the run does not read every reply again."""

import sqlite3
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import kspeech
from kspeech.cache import Cache, content_key, file_digest
from kspeech.evals.records import Reply, Score
from kspeech.files import json_line
from kspeech.records import Item
from kspeech.settings import CONFIGS

FEWEST_ROWS = 2000
"""Fewer are scored about as fast as they are looked up."""
_LIBRARIES = ("kiwipiepy", "py3langid", "jiwer", "rapidfuzz")

type Rows = Sequence[tuple[Item, Reply]]


def scored_once(rows: Rows, score: Callable[[Rows], list[Score]]) -> list[Score]:
    """`score(rows)`, unless the same code has already scored exactly these rows."""
    if len(rows) < FEWEST_ROWS:
        return score(rows)
    key = content_key(_rules_digest(), [_what_rules_see(item, reply) for item, reply in rows])
    # The cache only saves time here, so one that is full or read-only changes nothing.
    with suppress(OSError, sqlite3.Error):
        if stored := Cache("scores").get(key):
            return [Score.model_validate_json(line) for line in stored.splitlines()]
    scores = score(rows)
    with suppress(OSError, sqlite3.Error):
        Cache("scores").put(key, b"".join(map(json_line, scores)))
    return scores


def _what_rules_see(item: Item, reply: Reply) -> tuple[object, ...]:
    constraints = [(each.id, repr(each.kwargs)) for each in item.constraints]
    asked = item.language, item.scorer, item.transcript, item.prompt, item.choices, item.answers, constraints, item.skip
    return *asked, *reply.key, reply.reply, reply.cut_off, reply.filtered, reply.failed, reply.skipped


def _rules_digest() -> str:
    """Of the source itself, because a rule can be edited without a new version."""
    sources = [*Path(kspeech.__file__).parent.rglob("*.py"), *Path(__file__).parents[1].rglob("*.py")]
    files = sorted({*sources, *(CONFIGS / "readings").glob("*.*")})
    return content_key(sys.version, [version(name) for name in _LIBRARIES], [file_digest(path) for path in files])
