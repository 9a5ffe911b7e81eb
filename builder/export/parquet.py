"""Items as Parquet rows, with the column types that `datasets` reads as audio and images."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from kspeech.audio.sound import BrokenAudio, read_header, read_sound
from kspeech.builder.export.sharing import ExportRow
from kspeech.records import Item

_SHARD_BYTES, _ROW_GROUP_BYTES, _ROW_GROUP_ROWS = 400 * 2**20, 32 * 2**20, 100

_FILE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
_TEXTS = pa.list_(pa.string())
_COLUMNS = {
    **dict.fromkeys(("id", "language", "task", "family", "scorer", "pair"), pa.string()),
    "audio": _FILE,
    "images": pa.list_(_FILE),
    **dict.fromkeys(("transcript", "spoken", "prompt"), pa.string()),
    **dict.fromkeys(("choices", "answers", "sources", "speakers", "tags"), _TEXTS),
    **dict.fromkeys(("constraints", "licence", "review", "withheld", "details"), pa.string()),
}
_OWN_COLUMNS = set(_COLUMNS) & set(Item.model_fields)
_IDENTIFYING = ("id", "language", "task", "family", "scorer", "pair", "sources", "licence", "withheld")
_FEATURES = {"audio": {"_type": "Audio"}, "images": [{"_type": "Image"}]}
_SCHEMA = pa.schema(_COLUMNS, metadata={"huggingface": orjson.dumps({"info": {"features": _FEATURES}})})


def shards_of(rows: Sequence[ExportRow]) -> list[list[ExportRow]]:
    return _runs(rows, _SHARD_BYTES, len(rows))


def write_shard(path: Path, rows: Sequence[ExportRow], advance: Callable[[], None]) -> None:
    # A dictionary and statistics would each copy every recording.
    with pq.ParquetWriter(path, _SCHEMA, use_dictionary=False, write_statistics=False) as writer:
        for group in _runs(rows, _ROW_GROUP_BYTES, _ROW_GROUP_ROWS):
            writer.write_table(pa.Table.from_pylist(list(map(_cells, group)), _SCHEMA))
            for _ in group:
                advance()


def _runs(rows: Sequence[ExportRow], most_bytes: int, most_rows: int) -> list[list[ExportRow]]:
    runs: list[list[ExportRow]] = [[]]
    size = 0
    for row in rows:
        if size >= most_bytes or len(runs[-1]) >= most_rows:
            runs.append([])
            size = 0
        runs[-1].append(row)
        size += row.size
    return runs


def _cells(row: ExportRow) -> dict[str, Any]:
    item = row.item
    cells = item.model_dump(mode="json", include=_OWN_COLUMNS) | {"withheld": row.withheld}
    if row.withheld == "content":
        return {name: cells[name] for name in _IDENTIFYING}
    return cells | {
        "audio": _clip(item.audio, row.files[item.audio]) if item.audio in row.files else None,
        "images": [_embedded(name, row.files[name]) for name in item.images],
        "constraints": orjson.dumps(cells["constraints"]).decode() if item.constraints else None,
        "review": item.provenance and item.provenance.review,
        "details": orjson.dumps(_details(item)).decode(),
    }


def _details(item: Item) -> dict[str, Any]:
    details = item.model_dump(mode="json", exclude=_OWN_COLUMNS, exclude_defaults=True)
    # Reviewers did not agree to have their names published.
    if details.get("check", {}).pop("accepted_by", None):
        details["check"]["accepted_by_a_person"] = True
    if item.provenance:
        private = {"approved_by"} if item.provenance.model_written else {"approved_by", "drafted_by"}
        details["provenance"] = item.provenance.model_dump(mode="json", exclude=private)
    return details


def _clip(name: str, path: Path) -> dict[str, Any]:
    """Raises BrokenAudio. Only a WAV file's header tells whether it is whole."""
    header = read_header(path)
    if path.stat().st_size >= 2**31:
        raise BrokenAudio("a Parquet cell holds less than 2 GiB. Save the clip as FLAC, or at a lower rate.", path)
    if not header.plain_wav:
        read_sound(path)
    return _embedded(name, path)


def _embedded(name: str, path: Path) -> dict[str, Any]:
    return {"bytes": path.read_bytes(), "path": Path(name).name}
