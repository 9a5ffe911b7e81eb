"""A row's cells as item fields, by a task's columns and templates. Only an Item's types tell how to read a field."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import orjson

from kspeech.errors import BadInput
from kspeech.files.tables import Row, column_name
from kspeech.records import Item
from kspeech.sources.benchmark import Task, did_you_mean
from kspeech.sources.data_set import Media
from kspeech.sources.options import list_of, options_in_cell, parsed_literal, text_of, without_labels

MEDIA_FIELDS = ("audio", "images")
OF_THE_ROW = ("file", "row")
"""What a template can name beside columns."""

_PLACEHOLDER = re.compile(r"\{\{(\w[\w .-]*)\}\}|\{(\w[\w .-]*)(?::(0\d))?\}")
_name = lru_cache(4096)(column_name)


class ColumnMap:
    def __init__(self, task: Task, headings: Collection[str]) -> None:
        """A column that is named like an item field fills it, unless the task has another use for either."""
        self._task, self.named = task, dict(columns_named_by(task))
        used = {column.partition(".")[0] for column in self.named}
        self.unfilled = [name for name in Item.model_fields if name not in {*task.columns, *task.fields, *used}]
        self.by_name = [name for name in self.unfilled if name in headings]
        self._columns = {name: name for name in self.by_name} | {k: v for k, v in task.columns.items() if v}
        self._templates = {name: value for name, value in task.fields.items() if any(_placeholders(value))}
        self._constants = {name: value for name, value in task.fields.items() if name not in self._templates}

    def fields(self, row: Row, number: int) -> dict[str, Any]:
        """A cell that is not empty wins over the task's own value."""
        fields = dict(self._constants)
        if self._templates:
            values = {"file": re.sub(r"-\d+-of-\d+.*", "", row.path.stem), "row": number} | row.values
            fields |= {name: _filled(template, values) for name, template in self._templates.items()}
        for name, columns in self._columns.items():
            value: Any
            if isinstance(columns, dict):
                texts = {key: text_of(cell_of(row.values, column)) for key, column in columns.items()}
                value = fields.get(name, {}) | {key: text for key, text in texts.items() if text}
            elif isinstance(columns, str):
                value = self._typed(row, name, cell_of(row.values, columns))
            elif name == "choices":
                value = options_in_cell([cell_of(row.values, column) for column in columns], None)
            else:
                parts = (self._typed(row, name, cell_of(row.values, column)) for column in columns)
                value = [entry for part in parts for entry in _as_list(part)]
            if value not in (None, "", [], {}):
                fields[name] = value
        return fields

    def _typed(self, row: Row, name: str, cell: Any) -> Any:
        kind = _kinds()[name]
        if name in MEDIA_FIELDS:
            listed = parsed_literal(cell) or cell if isinstance(cell, str) else cell
            return [each for each in _as_list(listed) if each]
        # Tools that export a table write NaN where a row has no value.
        if cell is None or (isinstance(cell, float) and math.isnan(cell)):
            return None
        if isinstance(cell, Media) or (kind == "text" and isinstance(cell, dict | list)):
            raise row.error(f"`{name}` must be text.")
        if name == "choices":
            return without_labels(options_in_cell(cell, self._task.separator), only_letters=True)
        if kind == "texts":
            return list_of(cell, self._task.separator)
        if kind == "text":
            return text_of(cell)
        return parsed_literal(cell.strip()) or cell.strip() if isinstance(cell, str) else cell


def checked_map(task: Task, rows: Sequence[Row]) -> ColumnMap:
    headings = list({name: None for row in rows for name in row.values})
    columns = ColumnMap(task, headings)
    for column in columns.named if rows else ():
        if column not in headings and all(cell_of(row.values, column) is None for row in rows):
            raise missing_column(task, column, headings, rows[0].path)
    for name in ("task", "family", "scorer", "language") if rows else ():
        if name in columns.unfilled and name not in headings:
            raise task.error(f"this task needs a `{name}`, as a key or in `columns`.")
    return columns


def missing_column(task: Task, column: str, headings: Sequence[str], table: Path) -> BadInput:
    listed = f"{did_you_mean(column, headings)} It has: {', '.join(headings):.300}."
    return task.error(f"{table} has no column `{column}`.{listed}", *dict(columns_named_by(task))[column])


def columns_named_by(task: Task) -> Iterator[tuple[str, tuple[str | int, ...]]]:
    """Each column that the task needs, with the keys under which it is named."""
    for field, columns in task.columns.items():
        listed = columns.values() if isinstance(columns, dict) else _as_list(columns)
        yield from ((_name(column), ("columns", field)) for column in listed)
    for field, value in task.fields.items():
        yield from ((_name(column), (field,)) for column in _placeholders(value) if _name(column) not in OF_THE_ROW)
    yield from ((_name(column), ("filter", column)) for column in task.filter)
    yield from ((_name(rule.column), ("leave_out", place)) for place, rule in enumerate(task.leave_out))


def cell_of(values: Mapping[str, Any], column: str) -> Any:
    """`choices.text` is the `text` inside the column `choices`, or inside each entry of it."""
    if (name := _name(column)) in values or "." not in name:
        return values.get(name)
    outer, _, inner = name.partition(".")
    cell = values.get(outer)
    cell = parsed_literal(cell) if isinstance(cell, str) else cell
    entries = (entry if isinstance(entry, dict) else {} for entry in _as_list(cell))
    found = [cell_of({_name(str(key)): value for key, value in entry.items()}, inner) for entry in entries]
    return found if isinstance(cell, list) else next(iter(found), None)


@cache
def _kinds() -> dict[str, str]:
    def kind(schema: Mapping[str, Any]) -> str:
        first = schema.get("anyOf", [schema])[0]
        if first.get("type") == "array" and first["items"].get("type") == "string":
            return "texts"
        return "text" if first.get("type") == "string" else "other"

    return {name: kind(schema) for name, schema in Item.model_json_schema()["properties"].items()}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def _placeholders(template: object) -> Iterator[str]:
    text = orjson.dumps(template, default=str, option=orjson.OPT_NON_STR_KEYS).decode()
    # A doubled brace names no column, but it too has to be filled in.
    return (match[2] or OF_THE_ROW[0] for match in _PLACEHOLDER.finditer(text))


def _filled(template: Any, values: Mapping[str, Any]) -> Any:
    def cell(match: re.Match[str]) -> str:
        return f"{{{match[1]}}}" if match[1] else text_of(cell_of(values, match[2])).zfill(int(match[3] or 0))

    if isinstance(template, dict):
        return {key: _filled(value, values) for key, value in template.items()}
    if isinstance(template, list):
        return [_filled(value, values) for value in template]
    return _PLACEHOLDER.sub(cell, template).strip() if isinstance(template, str) else template
