"""Items as Parquet rows, with the column types that `datasets` reads as audio and images."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from kspeech.bench import Bench, media_of
from kspeech.builder.export.sharing import Shared
from kspeech.files import replacing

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
_IDENTIFYING = ("id", "language", "task", "family", "scorer", "pair", "sources", "licence", "withheld")
_FEATURES = {"audio": {"_type": "Audio"}, "images": [{"_type": "Image"}]}
_SCHEMA = pa.schema(_COLUMNS, metadata={"huggingface": orjson.dumps({"info": {"features": _FEATURES}})})


def shards_of(bench: Bench, rows: Sequence[Shared]) -> list[list[Shared]]:
    return _runs(bench, rows, _SHARD_BYTES, len(rows))


def write_shard(path: Path, bench: Bench, rows: Sequence[Shared], advance: Callable[[], None]) -> None:
    with replacing(path) as partial, pq.ParquetWriter(partial, _SCHEMA) as writer:
        for group in _runs(bench, rows, _ROW_GROUP_BYTES, _ROW_GROUP_ROWS):
            writer.write_table(pa.Table.from_pylist([_cells(bench, row) for row in group], _SCHEMA))
            for _ in group:
                advance()


def _runs(bench: Bench, rows: Sequence[Shared], most_bytes: int, most_rows: int) -> list[list[Shared]]:
    runs: list[list[Shared]] = [[]]
    size = 0
    for row in rows:
        if size >= most_bytes or len(runs[-1]) >= most_rows:
            runs.append([])
            size = 0
        runs[-1].append(row)
        size += 0 if row.withheld else sum(bench.file(name).stat().st_size for name in media_of(row.item))
    return runs


def _cells(bench: Bench, row: Shared) -> dict[str, Any]:
    item = row.item
    details = item.model_dump(mode="json", exclude=set(_COLUMNS) & set(type(item).model_fields), exclude_defaults=True)
    # Reviewers did not agree to have their names published.
    if details.get("check", {}).pop("accepted_by", None):
        details["check"]["accepted_by_a_person"] = True
    if item.provenance:
        private = {"approved_by"} if item.provenance.model_written else {"approved_by", "drafted_by"}
        details["provenance"] = item.provenance.model_dump(mode="json", exclude=private)
    cells = item.model_dump(mode="json", include=set(_COLUMNS)) | {"withheld": row.withheld}
    if row.withheld == "content":
        return {name: cells[name] for name in _IDENTIFYING}
    return cells | {
        "audio": _embedded(bench, item.audio) if item.audio and not row.withheld else None,
        "images": [_embedded(bench, name) for name in item.images],
        "constraints": orjson.dumps(cells["constraints"]).decode() if item.constraints else None,
        "review": item.provenance and item.provenance.review,
        "details": orjson.dumps(details).decode(),
    }


def _embedded(bench: Bench, name: str) -> dict[str, Any]:
    path = bench.file(name)
    return {"bytes": path.read_bytes(), "path": path.name}
