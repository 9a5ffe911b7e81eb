"""Repeating a build that has nothing left to do, without reading its sources or making its items again."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields
from functools import wraps
from pathlib import Path

import kspeech
from kspeech.agents.store import Store, has_store
from kspeech.bench import ITEMS_FILE, MANIFEST_FILE, Bench, media_of, read_manifest
from kspeech.builder.corpora.folder import AUDIO_SUFFIXES, files_below
from kspeech.builder.recipes.request import BuildRequest, BuildResult, Recipe
from kspeech.cache import Cache, cache_folder, content_key, file_state
from kspeech.collector import collector_paused
from kspeech.progress import say
from kspeech.records import Item
from kspeech.settings import CONFIGS

_WITHOUT_EFFECT = ("out", "workers", "base_url", "concurrency")


@dataclass
class Inputs:
    """What a build depends on, beyond its options, its profile, and the files and folders that they name."""

    files: set[str] = field(default_factory=set)
    """Such as the recordings that it decoded: of those in a named folder, only the names are watched."""
    may_improve: bool = False
    """Another try could give more, although nothing counts as failed."""

    def add(self, paths: Iterable[Path | str]) -> None:
        self.files.update(map(os.path.abspath, paths))


def repeatable(build: Callable[[BuildRequest, Inputs], BuildResult]) -> Recipe:
    """The recipe gives the bench as it stands when its last build had no failure and nothing has changed since."""

    @wraps(build)
    def recipe(request: BuildRequest) -> BuildResult:
        out, cache = request.out.resolve(), Cache("builds")
        # Taken before the work, so that what is edited or decided during a long build is seen by the next.
        before = _state_before(request, out)
        if stored := cache.get(repr(out)):
            was_before, was_after, files, with_profile, waiting = json.loads(stored)
            if was_before == before and was_after == _state_after(request, out, files, with_profile):
                say("Nothing has changed since the last build.")
                return BuildResult(_as_written(out), waiting)
        result = build(request, inputs := Inputs())
        # Only the recipe can tell whether the agents' model, or a server's voice, is still the same.
        served_voice = "profile" in vars(request) and request.profile.voice.base_url
        if not (result.failed or inputs.may_improve or has_store(out) or served_voice):
            made = (ITEMS_FILE, MANIFEST_FILE, *(name for item in result.bench.items for name in media_of(item)))
            files, with_profile = (
                [*inputs.files, *(f"{out}{os.sep}{name}" for name in made)],
                "profile" in vars(request),
            )
            after = _state_after(request, out, files, with_profile)
            cache.put(repr(out), json.dumps([before, after, files, with_profile, result.waiting]).encode())
        return result

    return recipe


def _state_before(request: BuildRequest, out: Path) -> str:
    """Of what a build only reads: its options, what they name, kspeech itself, and reviewers' decisions."""
    options = [repr(getattr(request, each.name)) for each in fields(request) if each.name not in _WITHOUT_EFFECT]
    named = [request.source, request.papers, request.labels, *request.corpora, *request.english_corpora]
    # In a clone, each package has a folder of its own beside the core's.
    core, packages = Path(kspeech.__file__).parent, ("audio", "agents", "builder")
    own = {core, CONFIGS, *(CONFIGS.with_name(package) for package in packages)}
    states = [_tree_state(Path(path), out) for path in (*filter(None, named), *sorted(own))]
    return content_key(options, states, _review_state(out)[1])


def _state_after(request: BuildRequest, out: Path, files: Iterable[str], with_profile: bool) -> str:
    """Of what a build writes, or comes to know of only as it works."""
    pinned_commits = sorted(map(str, cache_folder("hub").glob("*/*.json")))
    profile = request.profile.model_dump(mode="json") if with_profile else None
    voices_and_weights = [_tree_state(Path(text), out) for text in _texts_in(profile) if os.path.exists(text)]  # noqa: PTH110
    states = list(map(_state_if_there, (*files, *pinned_commits)))
    return content_key(states, profile, voices_and_weights, _review_state(out)[0])


def _review_state(out: Path) -> list[int]:
    """The numbers of the newest draft and of the next decision."""
    if not has_store(out):
        return [0, 1]
    with Store(out) as store:
        return store.newest()


def _tree_state(path: Path, out: Path) -> str:
    """A corpus can have millions of recordings, which it would take minutes to look at on a network drive."""
    root = path.expanduser().resolve()
    if not root.is_dir():
        return _state_if_there(str(root))
    paths = (f"{root}{os.sep}{name}" for name in sorted(files_below(root)) if "__pycache__/" not in name)
    outside = (path for path in paths if not path.startswith(f"{out}{os.sep}") or root == out)
    return content_key(
        [ascii(path) if path.lower().endswith(AUDIO_SUFFIXES) else _state_if_there(path) for path in outside]
    )


def _state_if_there(path: str) -> str:
    try:
        return file_state(path, os.stat(path))  # noqa: PTH116
    except OSError:
        return f"no {path!r}"


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(inner)


@collector_paused()
def _as_written(out: Path) -> Bench:
    """`open_bench`, without the checks that a file of kspeech's own does not need."""
    items = list(map(Item.model_validate_json, (out / ITEMS_FILE).read_bytes().splitlines()))
    return Bench(out.name, out, items, read_manifest(out))
