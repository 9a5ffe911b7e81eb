"""The bundled benchmarks, and which benches a command means."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kspeech.bench import BENCHES_FOLDER, ITEMS_FILE, Bench, is_bench, open_bench, read_manifest, sample_items
from kspeech.errors import BadInput
from kspeech.progress import say
from kspeech.runtime.user_code import code_file
from kspeech.scorers import scorer_named, scorer_version
from kspeech.sources.benchmark import (
    PUBLISHED_PREFIX,
    Benchmark,
    bundled_benchmark_names,
    bundled_benchmarks,
    did_you_mean,
    find_benchmark,
    is_benchmark_file,
)
from kspeech.sources.exports import is_export, read_export
from kspeech.sources.fetching import as_bench
from kspeech.sources.hub import HubDataSet, hub_id
from kspeech.sources.local import LocalDataSet
from kspeech.sources.readers.published import RECOVERED_CONSTRAINTS
from kspeech.sources.reading import read_benchmark
from kspeech.sources.source import ReadOptions


@dataclass(frozen=True)
class BundledBenchmark:
    name: str
    """As `--bench` takes it."""
    title: str
    command: str
    """`eval` where it runs as it is, and otherwise `build`."""
    languages: list[str]
    size: dict[str, int]
    """By language, as its makers give it. Empty where the build decides."""
    licences: list[str]
    path: Path


@dataclass(frozen=True)
class Sampled:
    bench: Bench
    """With only the items to ask."""
    total_items: int
    is_folder: bool = False
    """It is a stored bench, and was not read from a benchmark file or an export."""


def benches() -> list[BundledBenchmark]:
    """`kspeech benches`. It needs no network."""
    return [
        BundledBenchmark(
            name=name,
            title=each.title,
            command="build" if _needs_build(each) else "eval",
            languages=each.languages,
            size={str(language): count for language, count in each.size.items()},
            licences=list(dict.fromkeys(task.terms.name for task in each.tasks if task.data or task.reader))
            or ["its source's"],
            path=each.path,
        )
        for name, each in bundled_benchmarks().items()
    ]


def find_benches(
    names: str | Path | Sequence[str | Path], limit: int | None, seed: int, copies: str | Path | None
) -> list[Sampled]:
    """Each name is a bench or export folder, a bench under `./benches`, a benchmark, or an export on the hub."""
    if limit is not None and limit < 1:
        raise BadInput("--limit must be at least 1.")
    named = [names] if isinstance(names, str | Path) else list(names)
    wanted = [str(name) for name in named] or _every_bench(published_only=copies is not None)
    found = [_find(name, limit, seed, Path(copies) if copies else None) for name in wanted]
    distinct = list({(each.bench.folder, *(item.id for item in each.bench.items)): each for each in found}.values())
    uses = Counter(sampled.bench.name for sampled in distinct)
    if repeated := [name for name, count in uses.items() if count > 1]:
        raise BadInput(f"Two benches are named {repeated[0]!r}, and a run tells them apart by name. Rename one.")
    for sampled in distinct:
        if not sampled.bench.items:
            raise BadInput("this bench has no items yet. `kspeech status` shows what waits.", sampled.bench.folder)
        check_scorable(sampled.bench, is_folder=sampled.is_folder)
    return distinct


def check_scorable(bench: Bench, *, is_folder: bool = True) -> None:
    """Raise BadInput, before a model is asked, for an item that no reply could be scored against."""
    for name in {item.scorer for item in bench.items}:
        # A bench is data, and may have come from anyone.
        if ":" in name and is_folder and (code_file(name) or Path()).is_relative_to(bench.folder):
            raise BadInput(f"the scorer {name!r} is code inside the bench. Read it, then move it out.", bench.folder)
        scorer_version(name)
    for item in bench.items:
        if not item.skip and (problem := scorer_named(item.scorer).problem(item)):
            raise BadInput(f"item {item.id!r}: {problem}", bench.folder / ITEMS_FILE)


def _every_bench(published_only: bool) -> list[str]:
    folders = filter(is_bench, sorted(BENCHES_FOLDER.glob("*")))
    local = [str(path) for path in folders if _recipe_of(path) != RECOVERED_CONSTRAINTS]
    if local and not published_only:
        say(f"Using every bench under ./{BENCHES_FOLDER}: {', '.join(local)}")
        return local
    published = [name for name in reversed(bundled_benchmark_names()) if name.startswith(PUBLISHED_PREFIX)]
    say(f"Using the published suite: {', '.join(published).replace(PUBLISHED_PREFIX, '')}")
    return published


def _recipe_of(folder: Path) -> str | None:
    manifest = read_manifest(folder)
    return manifest.recipe if manifest else None


def _find(name: str, limit: int | None, seed: int, copies: Path | None) -> Sampled:
    folder, hub = Path(name), hub_id(name)
    if hub or (not is_bench(folder) and is_export(folder)):
        export = HubDataSet(hub.repo, hub.revision) if hub else LocalDataSet(folder)
        name, source = read_export(export, hub.config if hub else None)
        if hub:
            source.stated["revisions"][hub.repo] = export.revision
        return Sampled(as_bench(source, name, limit, seed), len(source.items))
    if not is_bench(folder):
        bundled, published = bundled_benchmark_names(), PUBLISHED_PREFIX + name.lower()
        if is_bench(BENCHES_FOLDER / name) and not (copies and published in bundled):
            folder = BENCHES_FOLDER / name
            say(f"Using {folder}." + (f" The published set is {published}." * (published in bundled)))
        elif published in bundled or name.lower() in bundled or is_benchmark_file(name):
            return _from_benchmark(published if published in bundled else name, limit, seed, copies)
        elif not folder.exists():
            known = "a folder from `kspeech build` or `export`, a benchmark file, or one that `kspeech benches` lists"
            raise BadInput(f"There is no bench {name!r}.{did_you_mean(name, bundled)} Name {known}.")
    bench = open_bench(folder)
    return Sampled(replace(bench, items=sample_items(bench.items, limit, seed)), len(bench.items), is_folder=True)


def _from_benchmark(name: str, limit: int | None, seed: int, copies: Path | None) -> Sampled:
    benchmark = find_benchmark(name)
    if _needs_build(benchmark):
        steps = f" Its steps are: {', '.join(benchmark.steps)}." if benchmark.steps else ""
        raise BadInput(f"{benchmark.name} has to be built first: `kspeech build --bench {name}`.{steps}")
    source = read_benchmark(benchmark, ReadOptions(copies, limit=limit))
    return Sampled(as_bench(source, benchmark, limit, seed), len(source.items))


def _needs_build(benchmark: Benchmark) -> bool:
    """It has steps, or only a build option can say where its data is."""
    return bool(benchmark.steps or (benchmark.build_options and not any(task.data for task in benchmark.tasks)))
