"""A bench folder: `items.jsonl`, its audio and images, and the manifest of a built one."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from kspeech import __version__
from kspeech.errors import BadInput
from kspeech.files import file_inside, is_file, json_line, replacing, status_of, write_records, write_text
from kspeech.files.tables import Row, mistaken_names, read_json, read_rows, rename_hint, say_mistaken
from kspeech.records import Basis, Item, Language, Record
from kspeech.runtime.cache import content_key, digest_of, file_digest, file_digests
from kspeech.scorers import item_problem
from kspeech.settings import validated

FORMAT_VERSION = 1
BENCHES_FOLDER = Path("benches")
ITEMS_FILE = "items.jsonl"
MANIFEST_FILE = "manifest.json"
_DECIDING_FIELDS = ("prompt", "choices", "audio", "images", "pair")
"""An item is valid without these, but it is another item."""

_EDITED = (
    f"this bench was edited after it was built, and building it again would erase the edits to {ITEMS_FILE}. "
    f"Change --out, or rename {ITEMS_FILE} and repeat the command. Review decisions stay."
)


class Licence(Record):
    """The terms of one source of text or audio."""

    source: str
    name: str
    credit: str = ""
    share_audio: bool = True
    """False when the recordings may not be passed on: an export refers to them instead."""
    share_text: bool = True
    """False when the items may not be passed on, as under a no-derivatives licence."""
    restrictions: str = ""
    """Limits on use that bind whoever receives the clips."""


class TaskSummary(Record):
    """What a recipe made of one task in one language."""

    task: str
    language: Language
    items: int
    wanted: int | None = None
    shortfall: str | None = None
    """Why there are fewer items than wanted, or none."""
    speakers_per_class: dict[str, int] = Field(default_factory=dict)


class LeftOut(Record):
    """A source item or clip that is not in the bench."""

    id: str
    stage: str
    reason: str
    language: Language | None = None


class Averaging(Record):
    """How a benchmark's own overall score is made."""

    name: str
    over: Literal["tasks", "items"]
    language: Language | None = None
    note: str = ""
    """The method in words, and whether the benchmark's authors are known to use it."""
    tasks: list[str] = Field(default_factory=list)
    task_count: int = 0
    """How many tasks the whole benchmark has, where their names depend on the copy."""


class Manifest(Record):
    format_version: int = FORMAT_VERSION
    kspeech_version: str = __version__
    recipe: str
    seed: int = 0
    options: dict[str, Any] = Field(default_factory=dict)
    profile: str | None = None
    models: dict[str, str] = Field(default_factory=dict)
    """By role: `voice`, `recognizer`, `agent`."""
    rulebooks: dict[str, str] = Field(default_factory=dict)
    revisions: dict[str, str] = Field(default_factory=dict)
    """Commit of each hub data set that was read."""
    versions: dict[str, str] = Field(default_factory=dict)
    """Of each task, as its benchmark file gives it."""
    averaging: list[Averaging] | None = None
    """None stands for that of the bundled benchmark named `recipe`."""
    licences: list[Licence] = Field(default_factory=list)
    review: Literal["human", "none"] | None = None
    """None when no model wrote any of the items."""
    sample: bool = False
    """Built from the bundled samples, which show the workflow and rank nothing."""
    basis: dict[str, Basis] = Field(default_factory=dict)
    """By task, where the items alone cannot tell: `different-tests`."""
    tasks: list[TaskSummary] = Field(default_factory=list)
    left_out: list[LeftOut] = Field(default_factory=list)
    retries: dict[Language, int] = Field(default_factory=dict)
    """Extra takes that rendering needed."""
    notes: list[str] = Field(default_factory=list)
    content_hash: str = ""
    """Of the items and their audio and images, as they were built."""
    items_hash: str = ""
    """Of the items alone, which tells an edit from a lost clip. The first releases did not record it."""


@dataclass(frozen=True)
class Bench:
    name: str
    folder: Path
    items: Sequence[Item]
    manifest: Manifest | None = None

    def file(self, name: str) -> Path:
        """An item's audio or image. Never a file outside the bench."""
        return file_inside(self.folder, name)


def is_bench(folder: Path) -> bool:
    return is_file(folder / ITEMS_FILE)


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST_FILE
    if not status_of(path):
        return None
    manifest = validated(Manifest, read_json(path), path)
    if manifest.format_version > FORMAT_VERSION:
        raise BadInput(f"format {manifest.format_version} is from a later kspeech. Upgrade to open it.", path)
    return manifest


def require_own_folder(folder: Path, recipe: str) -> None:
    """Refuse to write a bench over edits or one that something else made, or through a link that leads out of it."""
    for name in ("audio", "images"):
        file_inside(folder.resolve(), name)
    try:
        manifest = read_manifest(folder)
    except BadInput as error:
        raise BadInput(f"{error} To build here anyway, delete it and {ITEMS_FILE}. Review decisions stay.") from error
    if manifest and manifest.recipe != recipe:
        raise BadInput(f"this folder holds a '{manifest.recipe}' bench. Change --out.", folder)
    if not manifest and is_bench(folder):
        raise BadInput("this folder holds a hand-made bench, which would be replaced. Change --out.", folder)
    if is_edited(folder):
        raise BadInput(_EDITED, folder)


def is_edited(folder: Path) -> bool:
    """Whether a built bench's items are not those that kspeech wrote. Saving them in another layout is no edit."""
    if not (is_bench(folder) and (manifest := read_manifest(folder))):
        return False
    if file_digest(folder / ITEMS_FILE) == manifest.items_hash:
        return False
    try:
        bench = open_bench(folder)
    except BadInput:
        return True
    rewritten = digest_of(b"".join(map(json_line, bench.items)))
    return rewritten != manifest.items_hash and content_hash(bench) != manifest.content_hash


def content_hash(bench: Bench, items_file: Path | None = None) -> str:
    """Of the files as they are now."""
    media = file_digests(bench.file(name) for item in bench.items for name in media_of(item))
    return content_key([file_digest(items_file or bench.folder / ITEMS_FILE), *filter(None, media)])


def open_bench(folder: Path) -> Bench:
    if not is_bench(folder):
        raise BadInput(f"this is not a bench: it has no {ITEMS_FILE}.", folder)
    root, manifest = folder.resolve(), read_manifest(folder)
    items: list[Item] = []
    spellings: dict[tuple[str, str], str] = {}
    id_lines: dict[str, int] = {}
    twin_lines: dict[tuple[str, str | None, Language], int] = {}
    meant: dict[str, str] = {}
    for row in read_rows(folder / ITEMS_FILE):
        # Tools that export a table write null or "" where a row has no value.
        filled = replace(row, values={key: cell for key, cell in row.values.items() if cell not in (None, "")})
        item = _item_of(filled, meant)
        for kind, name in (("task", item.task), ("family", item.family)):
            if (first := spellings.setdefault((kind, name.casefold()), name)) != name:
                raise row.error(f"the {kind} {name!r} is spelled {first!r} above, and would be scored apart from it.")
        twin = (item.task, item.pair, item.language)
        if item.id in id_lines:
            raise row.error(f"the id {item.id!r} is already used, on line {id_lines[item.id]}.")
        if item.pair and twin in twin_lines:
            raise row.error(
                f"the pair {item.pair!r} already has its '{item.language}' item, on line {twin_lines[twin]}."
            )
        id_lines[item.id] = twin_lines[twin] = row.line
        try:
            for name in media_of(item):
                file_inside(root, name)
        except BadInput as error:
            raise row.error(str(error)) from error
        items.append(item)
    say_mistaken(meant, folder / ITEMS_FILE)
    return Bench(root.name, root, items, manifest)


def _item_of(row: Row, meant: dict[str, str]) -> Item:
    """Adds to `meant` the extra fields that look like an item's own, unless ignoring one would change the item."""
    mistaken = _mistaken_fields(tuple(row.values))
    absent = {name: right for name, right in mistaken.items() if not row.values.get(right) and row.values[name] != []}
    for name, right in absent.items():
        if right in _DECIDING_FIELDS:
            cure = f"Rename it `{right}`, or `my_{name}` if it is only a note."
            raise row.error(f"`{name}` is not used, and there is no `{right}`. {cure}")
    meant |= mistaken
    try:
        if problem := item_problem(item := row.parsed(Item)):
            raise row.error(problem)
    except BadInput as error:
        raise BadInput(f"{error}{rename_hint(absent, absent.values())}") from error
    return item


@lru_cache(256)
def _mistaken_fields(names: tuple[str, ...]) -> dict[str, str]:
    # `source` is far more often a user's note than a slip for `sources`.
    return mistaken_names((name for name in names if name != "source"), Item.model_fields)


def media_of(item: Item) -> list[str]:
    return [item.audio, *item.images] if item.audio else item.images


def write_bench(folder: Path, items: Sequence[Item], manifest: Manifest) -> Bench:
    """Write the items and the manifest, with its hashes. Audio and images are already in place."""
    root = folder.resolve()
    # Someone may have edited the items while the build ran.
    if (earlier := read_manifest(root)) and earlier.items_hash and is_edited(root):
        raise BadInput(_EDITED, folder)
    bench = Bench(root.name, root, items)
    # Neither file is replaced until both are written, and items are never there without a manifest.
    with replacing(root / ITEMS_FILE) as new_items:
        write_records(new_items, items)
        hashes = {"content_hash": content_hash(bench, new_items), "items_hash": file_digest(new_items)}
        manifest = manifest.model_copy(update=hashes)
        write_text(root / MANIFEST_FILE, manifest.model_dump_json(indent=2) + "\n")
    return replace(bench, manifest=manifest)


def sample_items(items: Iterable[Item], limit: int | None, seed: int) -> list[Item]:
    """At most `limit` items per task and language, twins together and before items that have none.

    A larger limit keeps every item of a smaller one, so a run can be extended.
    """
    everything = list(items)
    if limit is None:
        return everything
    units: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in everything:
        units[item.task, f"pair {item.pair}" if item.pair else f"id {item.id}"].append(item)
    taken: dict[tuple[str, Language], int] = defaultdict(int)
    chosen = set()
    for key in sorted(units, key=lambda key: (-len(units[key]), content_key(seed, key))):
        if all(taken[item.task, item.language] < limit for item in units[key]):
            for item in units[key]:
                taken[item.task, item.language] += 1
                chosen.add(item.id)
    return [item for item in everything if item.id in chosen]


def seeded(*parts: object) -> random.Random:
    """A generator that depends on its parts alone, so that one task's draws do not shift another's."""
    return random.Random(content_key(*parts))
