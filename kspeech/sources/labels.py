"""The user's own labels for an exam's items: groups such as a discipline, and tags such as `hard`."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from kspeech.errors import BadInput
from kspeech.files import read_text
from kspeech.files.tables import Row, column_name, mistaken_names, read_rows
from kspeech.progress import say
from kspeech.records import KOREAN_SPECIFIC, Item, composed
from kspeech.sources.options import list_of, text_of

HARD = "hard"

_TAGS = {"hard": HARD, "korean_specific": KOREAN_SPECIFIC, "korea_specific": KOREAN_SPECIFIC}
_KNOWN = ("id", "tags", "tag", "discipline", "visual_type", *_TAGS)
_YES = ("true", "yes", "y", "1", "1.0", "o", "예", "네")
_NO = ("false", "no", "n", "0", "0.0", "x", "아니요", "아니오", "")


def is_tag(column: str) -> bool:
    return column.removeprefix("is_").removesuffix("_subset") in _TAGS


def _tag_name(name: str) -> str:
    name = column_name(name).removeprefix("is_").removesuffix("_subset").removesuffix("_ids")
    return _TAGS.get(name, name.replace("_", "-"))


def labels_in(row: Row, columns: Iterable[str], flags: Iterable[str] = ()) -> dict[str, Any]:
    """A row's `groups` and `tags`. `flags` are the further columns that hold yes or no."""
    groups = {}
    tags: list[str] = []
    for column in columns:
        value = text_of(row.values.get(column))
        if column in ("tags", "tag", "subset"):
            tags += map(_tag_name, list_of(row.values.get(column), ";" if ";" in value else ","))
        elif is_tag(column) or column in flags:
            if value.lower() not in (*_YES, *_NO):
                raise row.error(f"`{column}` is {value!r:.60}, which is neither yes nor no.")
            tags += [_tag_name(column)] if value.lower() in _YES else []
        elif value:
            groups[column] = value
    return {"groups": groups, "tags": tags}


def with_labels(items: Sequence[Item], path: Path, *, every_item: bool) -> list[Item]:
    """`path` is a table with an `id` column, or a list of ids that are tagged with the file's name.

    With `every_item`, an id that no item has is a mistake; otherwise it may belong to a task that was not read.
    """
    rows, known = _rows(path), {item.id for item in items}
    flags = _flag_columns(rows)
    # Any column is a label, so a slip in one that the report knows would pass for another label.
    for name, right in mistaken_names(rows[0].values if rows else (), _KNOWN).items():
        say(f"{path.name}: `{name}` is taken as a label of its own. Was it meant as `{right}`?")
    labels: dict[str, dict[str, Any]] = {}
    for row in rows:
        item_id = text_of(row.values["id"])
        if item_id in labels:
            raise row.error(f"the id {item_id!r} is listed twice.")
        if every_item and item_id not in known:
            raise row.error(f"no item has the id {item_id!r}. Ids look like {items[0].id!r}.")
        columns = [column for column in row.values if column != "id"]
        labels[item_id] = labels_in(row, columns, flags) if columns else {"groups": {}, "tags": [_tag_name(path.stem)]}
    _spell_alike([each["groups"] for each in labels.values()])
    if not known & set(labels):
        raise BadInput(f"it names none of the items. Ids look like {items[0].id!r}.", path)
    return [_labelled(item, labels[item.id]) if item.id in labels else item for item in items]


def _rows(path: Path) -> list[Row]:
    if path.suffix.lower() != ".txt":
        return list(read_rows(path, ["id"], aliases={"idx": "id", "item_id": "id"}))
    lines = enumerate(composed(read_text(path)).split("\n"), 1)
    return [Row(path, number, {"id": line.strip()}) for number, line in lines if line.strip()]


def _flag_columns(rows: Sequence[Row]) -> set[str]:
    seen = defaultdict(set)
    for row in rows:
        for column, value in row.values.items():
            seen[column].add(text_of(value).lower())
    return {column for column, values in seen.items() if values <= {"true", "false", "yes", "no", ""}}


def _spell_alike(groups: Sequence[dict[str, str]]) -> None:
    """`Law` and `law.` become the commoner of the two, or their items would be scored apart."""
    usual: dict[tuple[str, str], str] = {}
    spellings = {
        (column, value): usual.setdefault((column, unicodedata.normalize("NFKC", value).casefold().rstrip(".")), value)
        for (column, value), _ in Counter(cell for group in groups for cell in group.items()).most_common()
    }
    for group in groups:
        group |= {column: spellings[column, value] for column, value in group.items()}


def _labelled(item: Item, labels: Mapping[str, Any]) -> Item:
    tags = list(dict.fromkeys([*item.tags, *labels["tags"]]))
    return item.model_copy(update={"groups": item.groups | labels["groups"], "tags": tags})
