"""Replies in a user's file, matched to the items that they answer."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kspeech.bench import Bench
from kspeech.errors import BadInput, CallFailed
from kspeech.evals.conditions import parse_condition
from kspeech.evals.records import Reply, RowKey
from kspeech.files.tables import Row, mistaken_names, read_rows
from kspeech.progress import say
from kspeech.records import LANGUAGE_NAMES, Item, composed
from kspeech.runtime.text_models.completion import ending_of

_REPLY_COLUMNS = ("reply", "response", "prediction", "model_output")
"""What other harnesses call it."""
_COLUMNS = ("id", "bench", "input", "reply", "failed", "skipped", "cut_off", "finish_reason")
_NO_CAUSE = ("false", "0", "0.0", "no", "none", "null", "nan")


def read_replies(path: Path, benches: Sequence[Bench]) -> dict[RowKey, Reply]:
    items = {bench.name: {item.id: item for item in bench.items} for bench in benches}
    replies: dict[RowKey, Reply] = {}
    lines: dict[RowKey, int] = {}
    columns: set[str] = set()
    blanks: Counter[str] = Counter()
    for row in read_rows(path, ["id"]):
        reply = _as_reply(row, list(items))
        if reply.bench not in items:
            raise row.error(f"the bench {reply.bench!r} is not among those named: {', '.join(items)}.")
        if (item := items[reply.bench].get(reply.id)) is None:
            raise row.error(f"the bench {reply.bench!r} has no item with the id {reply.id!r}.")
        if not parse_condition(reply.input).applies_to(item):
            raise row.error(f"the input {reply.input!r} does not apply to the item {reply.id!r}.")
        if reply.key in replies:
            raise row.error(f"the id {reply.id!r} is repeated; its first reply is on line {lines[reply.key]}.")
        if finish_reason := row.values.get("finish_reason"):
            reply = _ended(reply, str(finish_reason), item)
        elif reply.reply is not None and not (reply.reply.strip() or reply.request or reply.cut_off):
            blanks[LANGUAGE_NAMES[item.language]] += 1
        replies[reply.key], lines[reply.key] = reply, row.line
        columns.update(row.values)
    for name, right in mistaken_names(sorted(columns - {*Reply.model_fields, *_REPLY_COLUMNS}), _COLUMNS).items():
        say(f"{path}: the column `{name}` is not used. If it is `{right}`, rename it.", style="yellow")
    if blanks:
        counts = ", ".join(f"{count} {language}" for language, count in sorted(blanks.items()))
        say(
            f"{path}: {blanks.total()} replies are blank ({counts}), and score 0 as the model's own empty replies. "
            "Where a call failed, give the cause in a `failed` column, and the item is left out instead.",
            style="yellow",
        )
    return replies


def _as_reply(row: Row, bench_names: Sequence[str]) -> Reply:
    column = next((name for name in _REPLY_COLUMNS if name in row.values), None)
    values = {name: value for name, value in row.values.items() if value not in ("", None) and name != column}
    for name in values.keys() & {"failed", "skipped"}:
        cause = str(values.pop(name)).strip()
        if cause.lower() not in _NO_CAUSE:
            values[name] = f"marked as {name}" if cause.lower() in ("true", "1", "1.0", "yes") else cause
    has_cause = "failed" in values or "skipped" in values
    if column is None and not has_cause:
        meant = [name for name, right in mistaken_names(row.values, _COLUMNS).items() if right == "reply"]
        raise row.error("`reply` is missing." + (f" If `{meant[0]}` holds it, rename that." if meant else ""))
    if "bench" not in values and len(bench_names) > 1:
        raise row.error(f"with several benches, each row needs `bench`: one of {', '.join(bench_names)}.")
    try:
        values["input"] = str(parse_condition(str(values.get("input", "audio"))))
    except BadInput as error:
        raise row.error(str(error)) from error
    for name, default in (("bench", bench_names[0]), ("id", "")):
        values[name] = composed(str(values.get(name, default))).strip()
    text = row.values[column] if column else None
    if has_cause and text not in ("", None):
        values["partial_reply"] = text
    values["reply"] = None if has_cause else text
    if text is None and not has_cause:
        values["failed"] = "the reply is null"
    return Row(row.path, row.line, values).parsed(Reply)


def _ended(reply: Reply, finish_reason: str, item: Item) -> Reply:
    try:
        ending = ending_of(finish_reason)
    except CallFailed as failure:
        return reply.model_copy(update={"reply": None, "failed": reply.failed or str(failure)})
    return reply if reply.reply is None else reply.ended(reply.reply, ending, item)
