"""A bench as a Hugging Face data set: Parquet files, a config for each task, and a card."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import orjson

from kspeech.bench import Bench, Manifest
from kspeech.builder.export.card import card, disclosures
from kspeech.builder.export.parquet import shards_of, write_shard
from kspeech.builder.export.sharing import ExportRow, sharing_of
from kspeech.cache import content_key
from kspeech.errors import BadInput
from kspeech.files import is_file, read_text, replacing, working_in, write_text
from kspeech.progress import progress, say
from kspeech.sources.exports import CARD_FILE, CARD_MARK, RECORD_FILE
from kspeech.tables import read_json

DATA_FOLDER = "data"

_OLD_CARD_FILE = "README.old.md"
_UNFINISHED = f"{CARD_MARK}\n\nThis export did not finish. Repeat `kspeech export`.\n"
"""Marks the folder as one that a repeat may write to."""


@dataclass(frozen=True)
class Export:
    folder: Path
    configs: dict[str, int]
    """The number of rows in each."""
    withheld: Counter[str]
    """How many rows refer to their `audio`, or to their whole `content`, because a licence forbids sharing it."""
    notes: list[str]
    """Where pseudonyms stand, and which extra fields went out."""


def export_bench(bench: Bench, out: Path) -> Export:
    if not bench.items:
        raise BadInput("this bench has no items yet. `kspeech status` shows what waits.", bench.folder)
    _require_replaceable(out)
    rows, manifest = sharing_of(bench)
    configs = _by_config(rows)
    with working_in(out):
        if not is_file(out / CARD_FILE):
            write_text(out / CARD_FILE, _UNFINISHED)
        elif not is_file(out / RECORD_FILE) and (old := read_text(out / CARD_FILE)) != _UNFINISHED:
            write_text(out / _OLD_CARD_FILE, old)
            say(f"The earlier card may hold edits, so it is kept as {out / _OLD_CARD_FILE}.")
        written = _write(bench.name, manifest, configs, out)
        _remove_other_shards(out / DATA_FOLDER, written)
    counts = {config: len(members) for config, members in configs.items()}
    return Export(out, counts, Counter(row.withheld for row in rows if row.withheld), disclosures(rows))


def _require_replaceable(out: Path) -> None:
    text = read_text(out / CARD_FILE) if is_file(out / CARD_FILE) else _UNFINISHED
    if is_file(out / RECORD_FILE):
        if text != _UNFINISHED and content_key(text) != read_json(out / RECORD_FILE).get("card_hash"):
            raise BadInput(
                "this card was edited, and exporting again would erase the edits. "
                "Rename it, repeat the command, and copy them into the new card.",
                out / CARD_FILE,
            )
    elif not (is_file(out / CARD_FILE) and CARD_MARK in text) and any(out.glob("[!.]*")):
        raise BadInput("this folder holds other files. Export to a new one.", out)


def _write(name: str, manifest: Manifest, configs: Mapping[str, Sequence[ExportRow]], out: Path) -> set[Path]:
    """Nothing of an earlier export is replaced until all of this one is written."""
    written, text = set(), card(name, manifest, configs, DATA_FOLDER)
    record = {"name": name, "card_hash": content_key(text), "manifest": manifest.model_dump(mode="json")}
    with ExitStack() as stack, progress("Exporting", sum(map(len, configs.values()))) as advance:
        stack.enter_context(replacing(out / CARD_FILE)).write_bytes(text.encode())
        stack.enter_context(replacing(out / RECORD_FILE)).write_bytes(orjson.dumps(record, option=orjson.OPT_INDENT_2))
        for config, members in configs.items():
            shards = shards_of(members)
            for number, shard in enumerate(shards):
                written.add(path := out / DATA_FOLDER / config / f"test-{number:05}-of-{len(shards):05}.parquet")
                write_shard(stack.enter_context(replacing(path)), shard, advance)
    return written


def _remove_other_shards(folder: Path, kept: set[Path]) -> None:
    """Those of an earlier export, and the hidden parts that one which was killed left behind."""
    for path in {*folder.glob("*/test-*.parquet"), *folder.glob("*/.*-test-*.parquet")} - kept:
        path.unlink()
        if not any(path.parent.iterdir()):
            path.parent.rmdir()


def _by_config(rows: Sequence[ExportRow]) -> dict[str, list[ExportRow]]:
    by_task = defaultdict(list)
    for row in rows:
        by_task[row.item.task].append(row)
    configs: dict[str, list[ExportRow]] = {}
    for task, members in by_task.items():
        name = re.sub(r"[^\w-]+", "_", task).strip("_")[:80] or "task"
        while name.lower() in map(str.lower, configs):
            name += "_2"
        configs[name] = members
    return configs
