"""A bench as a Hugging Face data set: Parquet files, a config for each task, and a card."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kspeech.bench import Bench, media_of
from kspeech.builder.export.card import CARD_MARK, card
from kspeech.builder.export.parquet import shards_of, write_shard
from kspeech.builder.export.sharing import Shared, sharing_of
from kspeech.errors import BadInput
from kspeech.files import read_text, working_in, write_text
from kspeech.progress import progress

CARD_FILE = "README.md"
DATA_FOLDER = "data"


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
    with working_in(out), progress("Exporting", len(rows)) as advance:
        # The card comes first, since it is what marks the folder as an export that a repeat may replace.
        write_text(out / CARD_FILE, card(bench, configs, DATA_FOLDER))
        stale = set(out.glob(f"{DATA_FOLDER}/*/test-*.parquet"))
        for config, members in configs.items():
            shards = shards_of(bench, members)
            for number, shard in enumerate(shards):
                path = out / DATA_FOLDER / config / f"test-{number:05}-of-{len(shards):05}.parquet"
                write_shard(path, bench, shard, advance)
                stale.discard(path)
        for path in stale:
            path.unlink()
    counts = {config: len(members) for config, members in configs.items()}
    return Export(out, counts, Counter(row.withheld for row in rows if row.withheld))


def _require_exportable(bench: Bench, out: Path) -> None:
    if not bench.items:
        raise BadInput("this bench has no items yet. `kspeech status` shows what waits.", bench.folder)
    for item in bench.items:
        for name in media_of(item):
            if not bench.file(name).is_file():
                raise BadInput(f"the item {item.id!r} refers to {name}, which is missing.", bench.folder)
    is_export = (out / CARD_FILE).is_file() and CARD_MARK in read_text(out / CARD_FILE)
    if not is_export and any(not path.name.startswith(".") for path in out.glob("*")):
        raise BadInput("this folder holds other files. Export to a new one.", out)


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
