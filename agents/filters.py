"""A Filter as SQL over the `drafts` table."""

from functools import lru_cache

from kspeech.agents.database import Database, as_json
from kspeech.agents.drafts import Filter
from kspeech.records import composed

_VERSIONS_AT_ONCE = 2000


class Filters:
    def __init__(self, db: Database) -> None:
        self._db, self._searched = db, lru_cache(maxsize=512)(self._search)

    def as_sql(self, which: Filter) -> tuple[str, list[object]]:
        tests: list[tuple[str, object]] = [
            ("state = ?", which.state),
            ("kind = ?", which.kind),
            ("task = ?", which.task),
            ("passed = ?", which.passed),
            ("instr(labels, ' gate:' || ? || ' ')", which.gate),
            ("instr(labels, ' ' || ? || ' ')", which.mark),
            ("risk <= ?", which.max_risk),
            ("version IN (SELECT value FROM json_each(?))", self._versions_with(which.text) if which.text else None),
        ]
        used = [(test, value) for test, value in tests if value is not None]
        return " AND ".join(["shelved = 0", *(test for test, _ in used)]), [value for _, value in used]

    def _versions_with(self, text: str) -> str:
        """The page repeats its search at every key. A version never changes, so only new ones are read again."""
        words, found = composed(text).casefold(), []
        newest = self._db.value("SELECT coalesce(max(version), 0) FROM versions")
        for after in range(0, newest, _VERSIONS_AT_ONCE):
            found += self._searched(words, after, min(after + _VERSIONS_AT_ONCE, newest))
        return as_json(found)

    def _search(self, words: str, after: int, last: int) -> list[int]:
        query = "SELECT version FROM versions WHERE version > ? AND version <= ? AND instr(words, ?)"
        return [version for (version,) in self._db.rows(query, (after, last, words))]
