"""Replies in a user's file, matched to the items that they answer."""

from collections.abc import Sequence
from pathlib import Path

from kspeech.bench import Bench
from kspeech.errors import BadInput
from kspeech.evals.conditions import parse_condition
from kspeech.evals.records import Reply, RowKey
from kspeech.records import composed
from kspeech.tables import Row, read_rows

_REPLY_COLUMNS = ("reply", "response", "prediction", "model_output")
"""What other harnesses call it."""


def read_replies(path: Path, benches: Sequence[Bench]) -> dict[RowKey, Reply]:
    items = {bench.name: {item.id: item for item in bench.items} for bench in benches}
    replies: dict[RowKey, Reply] = {}
    lines: dict[RowKey, int] = {}
    for row in read_rows(path, ["id"]):
        reply = _as_reply(row, list(items))
        if reply.bench not in items:
            raise row.error(f"the bench {reply.bench!r} is not among those named: {', '.join(items)}.")
        if reply.id not in items[reply.bench]:
            raise row.error(f"the bench {reply.bench!r} has no item with the id {reply.id!r}.")
        if not parse_condition(reply.input).applies_to(items[reply.bench][reply.id]):
            raise row.error(f"the input {reply.input!r} does not apply to the item {reply.id!r}.")
        if reply.key in replies:
            raise row.error(f"the id {reply.id!r} is repeated; its first reply is on line {lines[reply.key]}.")
        replies[reply.key], lines[reply.key] = reply, row.line
    return replies


def _as_reply(row: Row, bench_names: Sequence[str]) -> Reply:
    column = next((name for name in _REPLY_COLUMNS if name in row.values), None)
    if column is None:
        raise row.error("`reply` is missing.")
    values = {name: value for name, value in row.values.items() if value not in ("", None) and name != column}
    if "bench" not in values and len(bench_names) > 1:
        raise row.error(f"with several benches, each row needs `bench`: one of {', '.join(bench_names)}.")
    try:
        values["input"] = str(parse_condition(str(values.get("input", "audio"))))
    except BadInput as error:
        raise row.error(str(error)) from error
    for name, default in (("bench", bench_names[0]), ("id", "")):
        values[name] = composed(str(values.get(name, default))).strip()
    values["reply"] = row.values[column]
    if values["reply"] is None and "skipped" not in values:
        values.setdefault("failed", "the reply is null")
    return Row(row.path, row.line, values).parsed(Reply)
