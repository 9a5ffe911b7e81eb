"""Which benches a command means."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kspeech.bench import BENCHES_FOLDER, ITEMS_FILE, Bench, is_bench, open_bench, read_manifest, sample_items
from kspeech.errors import BadInput
from kspeech.progress import say
from kspeech.scorers import scorer_named, scorer_version
from kspeech.user_code import code_file

PUBLISHED_PREFIX = "published:"


@dataclass(frozen=True)
class Sampled:
    bench: Bench
    """With only the items to ask."""
    total_items: int


def find_benches(
    names: str | Path | Sequence[str | Path], limit: int | None, seed: int, copies: str | Path | None
) -> list[Sampled]:
    """Each name is a folder, a bench under `./benches`, or a published suite."""
    if limit is not None and limit < 1:
        raise BadInput("--limit must be at least 1.")
    named = [names] if isinstance(names, str | Path) else list(names)
    wanted = [str(name) for name in named] or _every_bench(published_only=copies is not None)
    found = [_find(name, limit, seed, Path(copies) if copies else None) for name in wanted]
    distinct = list({sampled.bench.folder: sampled for sampled in found}.values())
    uses = Counter(sampled.bench.name for sampled in distinct)
    if repeated := [name for name, count in uses.items() if count > 1]:
        raise BadInput(f"Two benches are named {repeated[0]!r}, and a run tells them apart by name. Rename one folder.")
    for sampled in distinct:
        if not sampled.bench.items:
            raise BadInput("this bench has no items yet. `kspeech status` shows what waits.", sampled.bench.folder)
        check_scorable(sampled.bench)
    return distinct


def check_scorable(bench: Bench) -> None:
    """Raise BadInput, before a model is asked, for an item that no reply could be scored against."""
    for name in {item.scorer for item in bench.items}:
        # A bench is data, and may have come from anyone.
        if ":" in name and is_bench(bench.folder) and (code_file(name) or Path()).is_relative_to(bench.folder):
            raise BadInput(f"the scorer {name!r} is code inside the bench. Read it, then move it out.", bench.folder)
        scorer_version(name)
    for item in bench.items:
        if not item.skip and (problem := scorer_named(item.scorer).problem(item)):
            raise BadInput(f"item {item.id!r}: {problem}", bench.folder / ITEMS_FILE)


def _every_bench(published_only: bool) -> list[str]:
    from kspeech.published import PUBLISHED, RECOVERED_CONSTRAINTS

    folders = filter(is_bench, sorted(BENCHES_FOLDER.glob("*")))
    local = [str(path) for path in folders if _recipe_of(path) != RECOVERED_CONSTRAINTS]
    if local and not published_only:
        say(f"Using every bench under ./{BENCHES_FOLDER}: {', '.join(local)}")
        return local
    say(f"Using the published suite: {', '.join(PUBLISHED)}")
    return [PUBLISHED_PREFIX + name for name in PUBLISHED]


def _recipe_of(folder: Path) -> str | None:
    manifest = read_manifest(folder)
    return manifest.recipe if manifest else None


def _find(name: str, limit: int | None, seed: int, copies: Path | None) -> Sampled:
    folder, suite = Path(name), name.lower().removeprefix(PUBLISHED_PREFIX)
    if not is_bench(folder):
        from kspeech.published import PUBLISHED, open_published

        if is_bench(BENCHES_FOLDER / name) and not (copies and suite in PUBLISHED):
            folder = BENCHES_FOLDER / name
            say(f"Using {folder}." + (f" The published set is {PUBLISHED_PREFIX}{suite}." * (suite in PUBLISHED)))
        elif suite in PUBLISHED:
            return Sampled(*open_published(suite, limit=limit, seed=seed, copies=copies))
        elif not folder.exists():
            raise BadInput(
                f"There is no bench {name!r}. Name a folder from `kspeech build`, or one of: {', '.join(PUBLISHED)}."
            )
    bench = open_bench(folder)
    return Sampled(replace(bench, items=sample_items(bench.items, limit, seed)), len(bench.items))
