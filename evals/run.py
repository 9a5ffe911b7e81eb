"""A run folder: what was asked, the replies and their scores."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from kspeech.bench import Bench
from kspeech.errors import BadInput
from kspeech.evals.records import RUN_FORMAT_VERSION, BenchInfo, Reply, RowKey, RunInfo, Score
from kspeech.files import replacing, write_records, write_text
from kspeech.files.tables import explain, read_json
from kspeech.records import Item
from kspeech.settings import validated

RUN_FILE = "run.json"
REPLIES_FILE = "replies.jsonl"
SCORES_FILE = "scores.jsonl"
ASKED_FOLDER = "asked"
"""A copy of each bench's items, so that a run stays readable when its benches move or change."""


@dataclass(frozen=True)
class Run:
    folder: Path
    info: RunInfo
    benches: Sequence[Bench]
    """With only the items that were asked."""
    replies: Mapping[RowKey, Reply]
    scores: Sequence[Score]
    """One for each item under each input that applies to it."""


def describe_bench(bench: Bench, total_items: int, run_folder: Path) -> BenchInfo:
    folder = os.path.relpath(bench.folder, run_folder.resolve())
    return BenchInfo(name=bench.name, folder=folder, total_items=total_items, manifest=bench.manifest)


def write_run(run: Run) -> None:
    """No file takes its place until all are written, so that a full disk cannot mix two runs."""
    asked = {f"{ASKED_FOLDER}/{number}.jsonl": bench.items for number, bench in enumerate(run.benches, 1)}
    tables: dict[str, Iterable[BaseModel]] = {**asked, REPLIES_FILE: run.replies.values(), SCORES_FILE: run.scores}
    with ExitStack() as written:
        write_text(written.enter_context(replacing(run.folder / RUN_FILE)), run.info.model_dump_json(indent=2) + "\n")
        for name, records in tables.items():
            write_records(written.enter_context(replacing(run.folder / name)), records)


def read_run_info(folder: Path) -> RunInfo:
    path = folder / RUN_FILE
    if not path.is_file():
        raise BadInput(f"this is not a finished run: it has no {RUN_FILE}.", folder)
    info = validated(RunInfo, read_json(path), path)
    if info.format_version > RUN_FORMAT_VERSION:
        raise BadInput(f"format {info.format_version} is from a later kspeech. Upgrade to open it.", path)
    return info


def open_runs(folders: Sequence[Path]) -> Iterator[Run]:
    """Runs that asked the same items share one copy of them."""
    shared: dict[bytes, list[Item]] = {}
    for folder in folders:
        info = read_run_info(folder)
        replies = {reply.key: reply for reply in read_own_records(folder / REPLIES_FILE, Reply)}
        scores = list(read_own_records(folder / SCORES_FILE, Score))
        if replies.keys() != {score.key for score in scores}:
            raise BadInput(
                f"this run is damaged: its {len(replies)} replies and {len(scores)} scores do not match. "
                "Repeat the command that made it.",
                folder,
            )
        yield Run(folder, info, asked_benches(folder, info, shared), replies, scores)


def asked_benches(folder: Path, info: RunInfo, shared: dict[bytes, list[Item]] | None = None) -> list[Bench]:
    benches, known = [], {} if shared is None else shared
    for number, bench in enumerate(info.benches, 1):
        path = folder / ASKED_FOLDER / f"{number}.jsonl"
        digest = hashlib.sha256(_read(path)).digest()
        if digest not in known:
            known[digest] = list(read_own_records(path, Item))
        benches.append(Bench(bench.name, (folder / bench.folder).resolve(), known[digest], bench.manifest))
    return benches


def read_own_records[R: BaseModel](path: Path, record: type[R]) -> Iterator[R]:
    """The rows of a file that kspeech wrote. A last line that a crash left unfinished is not a row."""
    lines = _read(path).split(b"\n")
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield record.model_validate_json(line)
        except ValidationError as error:
            if number < len(lines):
                raise BadInput(explain(error), path, number) from error


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}.", path) from error
