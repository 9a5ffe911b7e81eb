"""The report's lists as CSV: the names and unrounded figures of `report.json`, whatever the report's language."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kspeech.files.spreadsheets import inert


def sheets_of(document: Mapping[str, Any]) -> dict[str, bytes]:
    """By name, each list of rows in `report.json` that has any."""
    lists = {**document, **document["comparison"]}
    return {
        name: _sheet([dict(_cells(row)) for row in rows])
        for name, rows in lists.items()
        if isinstance(rows, list) and rows and name not in ("runs", "files")
    }


def _cells(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """`{"en": {"value": 1, "low": 0}}` becomes the columns `en` and `en_low`."""
    for key, value in row.items():
        name = f"{prefix}_{key}" if prefix and key != "value" else prefix or key
        if isinstance(value, dict):
            yield from _cells(value, name)
        else:
            cell = _joined(value) if isinstance(value, list) else value
            yield name, inert(cell) if isinstance(cell, str) else cell


def _joined(values: Sequence[Any]) -> str:
    return "; ".join(" / ".join(value) if isinstance(value, list) else value for value in values)


def _sheet(rows: Sequence[dict[str, object]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    # Without the byte order mark, Excel reads Hangul as CP949.
    return text.getvalue().encode("utf-8-sig")
