"""The published benchmarks, and the English sources of new ones, from Python."""

from collections.abc import Sequence
from pathlib import Path

from kspeech.bench import ITEMS_FILE, MANIFEST_FILE, Bench
from kspeech.files import write_records, write_text
from kspeech.sources.benchmark import PUBLISHED_PREFIX, find_benchmark
from kspeech.sources.fetching import as_bench
from kspeech.sources.reading import read_benchmark
from kspeech.sources.source import ReadOptions, Source


def open_published(
    name: str,
    *,
    limit: int | None = None,
    seed: int = 0,
    copies: Path | None = None,
    constraints: Path | None = None,
) -> tuple[Bench, int]:
    """The bench with a seeded sample of its items, and their number before sampling. Only their audio is fetched.

    `copies` is a folder of local copies to read instead of the hub. `constraints` is the folder that
    `kspeech build --bench kifeval` made, by default `./benches/kifeval` if it is there.
    """
    benchmark = find_benchmark(PUBLISHED_PREFIX + name)
    request = ReadOptions(Path(copies) if copies else None, limit=limit, options={"constraints": constraints})
    source = read_benchmark(benchmark, request)
    bench = as_bench(source, benchmark, limit, seed)
    write_records(bench.folder / ITEMS_FILE, bench.items)
    write_text(bench.folder / MANIFEST_FILE, source.manifest(seed=seed).model_dump_json(indent=2) + "\n")
    return bench, len(source.items)


def read_sources(bench: str, source: str | Path | None, tasks: Sequence[str] = ()) -> Source:
    """The English items that `kspeech build --bench BENCH --source SOURCE` drafts from.

    `source` is `hub`, a local copy of the hub's sets, original files, the user's own table, or None for samples.
    """
    return read_benchmark(find_benchmark(bench), ReadOptions(source, tasks))
