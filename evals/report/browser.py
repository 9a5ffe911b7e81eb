"""The item browser's data. Filters need only a letter per item; texts come in chunks, parsed when they are shown."""

import base64
import os
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import orjson

from kspeech.bench import Bench
from kspeech.evals.analysis.catalog import Catalog
from kspeech.evals.analysis.outcomes import RIGHT, STATUSES, Outcomes, RunOutcomes
from kspeech.evals.statistics.samples import Flags, Indices
from kspeech.records import Item

CHUNK_ITEMS = 500
COMPRESS_FROM_BYTES = 8_000_000
_INDEX = "index"
_NEEDS_NO_QUOTING = re.compile(r"[A-Za-z0-9_./-]+")
_MARKS = {"scored": "w", "unparsed": "u", "failed": "f", "skipped": "s", "unjudged": "j"}


def browser_data(runs: Sequence[RunOutcomes], out: Path) -> dict[str, bytes]:
    """JSON documents by name."""
    catalogs = list(dict.fromkeys(run.catalog for run in runs))
    index = {
        "chunk": CHUNK_ITEMS,
        "catalogs": [_catalog_index(catalog) for catalog in catalogs],
        "runs": [
            {"catalog": catalogs.index(run.catalog), "inputs": [_input_index(one) for one in run.unrotated]}
            for run in runs
        ],
    }
    chunks = {name: orjson.dumps(rows) for name, rows in _chunks(runs, catalogs, out.resolve())}
    return {_INDEX: orjson.dumps(index), **chunks}


def browser_scripts(documents: Mapping[str, bytes]) -> list[bytes]:
    """The documents as script elements. A large report's chunks are deflated, in base64."""
    large = sum(map(len, documents.values())) > COMPRESS_FROM_BYTES
    return [_script(name, data, deflate=large and name != _INDEX) for name, data in documents.items()]


def _script(name: str, data: bytes, *, deflate: bool) -> bytes:
    # With no "<" in it, no reply can end the element.
    body = base64.b64encode(zlib.compress(data, 1)) if deflate else data.replace(b"<", b"\\u003c")
    kind = b"application/zlib" if deflate else b"application/json"
    return b'<script id="data-%s" type="%s">%s</script>' % (name.encode(), kind, body)


def _catalog_index(catalog: Catalog) -> dict[str, Any]:
    tasks: dict[str, int] = {}
    return {
        "task": [tasks.setdefault(item.task, len(tasks)) for item in catalog.items],
        "tasks": list(tasks),
        "twin": catalog.twin.tolist(),
        "korean": _letters("01", catalog.in_language["ko"]),
    }


def _input_index(outcomes: Outcomes) -> dict[str, Any]:
    """`marks`: right, wrong or the status, and "-" where not asked."""
    needed = np.array([RIGHT if scorer.judge == "rating" else 1.0 for scorer in outcomes.catalog.scorers])
    codes = np.where(outcomes.values >= needed, len(STATUSES), outcomes.status)
    return {
        "input": outcomes.input,
        "marks": _letters("".join(_MARKS[status] for status in STATUSES) + "r-", codes),
        "cut_off": _letters("01", outcomes.cut_off),
        "wrong_language": _letters("01", outcomes.wrong_language),
        "level_falls": _letters("01", np.array(outcomes.scores["level_falls"], bool)),
    }


def _letters(alphabet: str, codes: Indices | Flags) -> str:
    return np.frombuffer(alphabet.encode(), np.uint8)[codes.astype(np.intp)].tobytes().decode()


def _chunks(runs: Sequence[RunOutcomes], catalogs: Sequence[Catalog], out: Path) -> Iterator[tuple[str, list[Any]]]:
    for number, catalog in enumerate(catalogs):
        folders = {name: _address(bench.folder, out) for name, bench in {b.name: b for b in catalog.benches}.items()}
        rows = [
            _item(item, bench, folders[bench.name]) for item, bench in zip(catalog.items, catalog.benches, strict=True)
        ]
        yield from _cut(f"items-{number}", rows)
    for number, run in enumerate(runs):
        for place, outcomes in enumerate(run.unrotated):
            yield from _cut(f"replies-{number}-{place}", _answers(outcomes))


def _cut(name: str, rows: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    for start in range(0, len(rows), CHUNK_ITEMS):
        yield f"{name}-{start // CHUNK_ITEMS}", rows[start : start + CHUNK_ITEMS]


def _address(folder: Path, out: Path) -> str:
    """Relative, so that the page still plays when the project moves."""
    return quote(Path(os.path.relpath(folder, out)).as_posix())


def _item(item: Item, bench: Bench, folder: str) -> tuple[Any, ...]:
    def address(name: str) -> str:
        # Only the disk knows whether a Hangul file name is composed.
        found = name.replace("\\", "/") if name.isascii() else os.path.relpath(bench.file(name), bench.folder)
        return f"{folder}/{found if _NEEDS_NO_QUOTING.fullmatch(found) else quote(found)}"

    constraints = [f"{one.id} {orjson.dumps(one.kwargs).decode()}" for one in item.constraints]
    media = item.audio and address(item.audio), [address(name) for name in item.images]
    return item.id, item.transcript, item.prompt, item.choices, item.answers or constraints, *media


def _answers(outcomes: Outcomes) -> list[tuple[Any, ...]]:
    replies, scores = outcomes.replies, outcomes.scores
    verdicts = [verdict and verdict.raw for verdict in scores["verdict"]]
    columns = (
        replies["reply"],
        scores["extracted"],
        replies["heard"],
        outcomes.reasons,
        verdicts,
        scores["error_kind"],
        scores["speech_level"],
    )
    return list(zip(*columns, strict=True))
