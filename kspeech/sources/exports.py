"""What `kspeech export` wrote, in a folder or on the hub, as items again."""

import re
from dataclasses import replace
from pathlib import Path

import orjson

from kspeech.bench import FORMAT_VERSION, Manifest
from kspeech.errors import BadInput
from kspeech.files import is_file, read_text
from kspeech.files.tables import Row, read_json
from kspeech.records import Item
from kspeech.runtime.user_code import code_file
from kspeech.scorers import item_problem
from kspeech.settings import validated
from kspeech.sources.columns import MEDIA_FIELDS
from kspeech.sources.data_set import DataSet
from kspeech.sources.local import LocalDataSet
from kspeech.sources.source import Source

CARD_FILE = "README.md"
CARD_MARK = "<!-- exported by kspeech -->"
RECORD_FILE = "kspeech.json"
"""The bench's name and manifest. The first releases wrote only the card."""

_WITHHELD = {
    "audio": "its audio was withheld from the export, as its licence does not allow sharing it",
    "content": "its content was withheld from the export, as its licence does not allow sharing it",
}


def is_export(folder: Path) -> bool:
    return is_file(folder / RECORD_FILE) or (is_file(folder / CARD_FILE) and CARD_MARK in read_text(folder / CARD_FILE))


def read_export(export: DataSet, config: str | None = None) -> tuple[str, Source]:
    """The bench's name and its items, or those of one config."""
    name, manifest = _record(export)
    shards = export.tables(f"data/{config or '*'}/test-*.parquet")
    if not shards:
        raise BadInput(f"this export has no items{f' in {config!r}' if config else ''}.", export.name)
    source = Source(stated=manifest.model_dump(exclude={"notes"}), notes=manifest.notes)
    for row in (row for shard in shards for row in export.rows(shard, ("id", "withheld", "details"))):
        source.items.append(item := _item(row))
        if problem := item_problem(item):
            raise row.error(problem)
        source.media |= {item.id: row.values["audio"]} if row.values.get("audio") else {}
        source.images |= {item.id: row.values["images"]} if row.values.get("images") else {}
    if len({item.id for item in source.items}) < len(source.items):
        raise BadInput("two rows of this export have the same id. Remove the files of any earlier one.", export.name)
    for what, reason in _WITHHELD.items():
        if count := sum(item.skip == reason for item in source.items):
            cure = "To ask them, build the bench from your own copy of the source."
            source.notes.append(f"{count} of {len(source.items)} items are skipped: their {what} was withheld. {cure}")
    for scorer in {item.scorer for item in source.items if ":" in item.scorer}:
        # An export is data, and may have come from anyone.
        if not isinstance(export, LocalDataSet) or (code_file(scorer) or Path()).is_relative_to(export.root):
            cure = "Evaluate a local copy, with code that you have read kept outside it."
            raise BadInput(f"the scorer {scorer!r} is code. {cure}", export.name)
    return name, source


def _record(export: DataSet) -> tuple[str, Manifest]:
    if RECORD_FILE in export.files:
        record = read_json(path := export.path(RECORD_FILE))
        manifest = validated(Manifest, record.get("manifest") if isinstance(record, dict) else record, path)
        if manifest.format_version > FORMAT_VERSION:
            raise BadInput(f"format {manifest.format_version} is from a later kspeech. Upgrade to open it.", path)
        return str(record.get("name") or Path(export.name).name), manifest
    card = read_text(export.path(CARD_FILE)) if CARD_FILE in export.files else ""
    if CARD_MARK not in card:
        raise BadInput("this is not from `kspeech export`. Name it as `data` in a benchmark file.", export.name)
    name, recipe = (
        re.search(line, card, re.MULTILINE) for line in (r"^pretty_name: '?(.+?)'?$", r"^\| Recipe \| (\w+)")
    )
    manifest = Manifest(
        recipe=recipe[1] if recipe else "hand-made",
        review="none" if "`--review none`" in card else None,
        sample="kspeech samples" in card,
    )
    return name[1] if name else Path(export.name).name, manifest


def _item(row: Row) -> Item:
    try:
        details, constraints = (orjson.loads(row.values.get(name) or "null") for name in ("details", "constraints"))
    except orjson.JSONDecodeError as error:
        raise row.error("`details` and `constraints` must be JSON.") from error
    fields = {name: row.values.get(name) for name in Item.model_fields if name not in MEDIA_FIELDS}
    fields |= (details or {}) | {"constraints": constraints}
    if isinstance(provenance := fields.get("provenance"), dict):
        provenance.setdefault("drafted_by", "a person")
    if withheld := row.values["withheld"]:
        fields["skip"] = fields.get("skip") or _WITHHELD.get(withheld, _WITHHELD["content"])
    return replace(row, values={name: value for name, value in fields.items() if value is not None}).parsed(Item)
