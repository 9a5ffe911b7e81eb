"""A bench as a Hugging Face data set: Parquet files, a config for each task, and a card."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from kspeech.bench import Bench
from kspeech.builder.export.card import CARD_MARK, card
from kspeech.builder.export.parquet import shards_of, write_shard
from kspeech.builder.export.sharing import Shared, sharing_of
from kspeech.errors import BadInput
from kspeech.files import read_text, replacing, working_in, write_text
from kspeech.progress import progress

CARD_FILE = "README.md"
DATA_FOLDER = "data"

_UNFINISHED = f"{CARD_MARK}\n\nThis export did not finish. Repeat `kspeech export`.\n"
"""Marks the folder as one that a repeat may write to."""


@dataclass(frozen=True)
class Export:
    folder: Path
    configs: dict[str, int]
    """The number of rows in each."""
    withheld: Counter[str]
    """How many rows refer to their `audio`, or to their whole `content`, because a licence forbids sharing it."""


def export_bench(bench: Bench, out: Path) -> Export:
    _require_exportable(bench, out)
    rows = sharing_of(bench)
    configs = _by_config(rows)
    with working_in(out):
        if not (out / CARD_FILE).exists():
            write_text(out / CARD_FILE, _UNFINISHED)
        written = _write(bench, configs, out)
        _remove_other_shards(out / DATA_FOLDER, written)
    counts = {config: len(members) for config, members in configs.items()}
    return Export(out, counts, Counter(row.withheld for row in rows if row.withheld))


def _require_exportable(bench: Bench, out: Path) -> None:
    if not bench.items:
        raise BadInput("this bench has no items yet. `kspeech status` shows what waits.", bench.folder)
    is_export = (out / CARD_FILE).is_file() and CARD_MARK in read_text(out / CARD_FILE)
    if not is_export and any(not path.name.startswith(".") for path in out.glob("*")):
        raise BadInput("this folder holds other files. Export to a new one.", out)


def _write(bench: Bench, configs: Mapping[str, Sequence[Shared]], out: Path) -> set[Path]:
    """Nothing of an earlier export is replaced until all of this one is written."""
    written = set()
    with ExitStack() as stack, progress("Exporting", len(bench.items)) as advance:
        stack.enter_context(replacing(out / CARD_FILE)).write_bytes(card(bench, configs, DATA_FOLDER).encode())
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


def _by_config(rows: Sequence[Shared]) -> dict[str, list[Shared]]:
    by_task = defaultdict(list)
    for row in rows:
        by_task[row.item.task].append(row)
    configs: dict[str, list[Shared]] = {}
    for task, members in by_task.items():
        name = re.sub(r"[^\w-]+", "_", task).strip("_")[:80] or "task"
        while name.lower() in map(str.lower, configs):
            name += "_2"
        configs[name] = members
    return configs
