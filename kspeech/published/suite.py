"""A published benchmark and its English counterpart as one bench, in the cache."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from kspeech.bench import BENCHES_FOLDER, ITEMS_FILE, MANIFEST_FILE, Bench, Manifest, is_bench, open_bench, sample_items
from kspeech.cache import cache_folder, file_digest
from kspeech.errors import BadInput, unknown_name
from kspeech.files import write_bytes, write_records, write_text
from kspeech.hub import HUB, Media, read_media
from kspeech.progress import say, tracked
from kspeech.published.catalogue import SPOKEN_QA, Entry, Shelf, Subset, licences_of, subsets_of
from kspeech.published.english import read_english
from kspeech.published.korean import read_korean
from kspeech.published.pairing import find_twins
from kspeech.published.questions import UNUSABLE
from kspeech.published.understanding import KMMAU_TASKS, UNSORTED, read_kmmau, read_mmau
from kspeech.records import Basis, Item, Rendering

PUBLISHED = (*SPOKEN_QA, "kmmau")
RECOVERED_CONSTRAINTS = "kifeval"
"""The recipe, and the usual folder, that gives the published Korean IFEval its constraints."""

_ENGLISH_PREFIX = "en-"
_NO_CONSTRAINTS = f"the release has no constraints; `kspeech build --bench {RECOVERED_CONSTRAINTS}` recovers them"
_NO_AUDIO = "the data set has no audio for this item"
_ENGLISH_VOICE = Rendering(engine="the English release's text-to-speech", voice="not stated", licence="not stated")
_SUFFIXES = {b"RIFF": ".wav", b"fLaC": ".flac", b"OggS": ".ogg"}
_EMPTY = ".empty"


@dataclass
class _Contents:
    entries: list[Entry] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, what: str, entries: Sequence[Entry]) -> None:
        self.entries += entries
        self.lacking += [] if entries else [what]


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
    if name not in PUBLISHED:
        raise unknown_name("published benchmark", name, PUBLISHED)
    shelf = Shelf(Path(copies) if copies else HUB)
    recovered = _recovered_bench(constraints) if name == "kvoicebench" else None
    contents = _understanding(shelf) if name == "kmmau" else _spoken_qa(name, shelf, recovered)
    if not contents.entries:
        raise BadInput(f"no copy of {name} is here. Keep each data set in a folder of its own name.", copies)
    if contents.lacking:
        contents.notes.append(f"The local copies lack: {', '.join(contents.lacking)}.")
    if unusable := [entry.item for entry in contents.entries if (entry.item.skip or "").startswith(UNUSABLE)]:
        first = unusable[0]
        contents.notes.append(f"Skipped {len(unusable)} of {len(contents.entries)} items. {first.id}: {first.skip}")
    for note in contents.notes:
        say(f"{name}: {note}")
    folder = cache_folder("published", name).resolve()
    sampled = sample_items((entry.item for entry in contents.entries), limit, seed)
    media = {entry.item.id: entry.media for entry in contents.entries if entry.media}
    items = _with_audio(sampled, media, folder)
    different: dict[str, Basis] = {item.task: "different-tests" for item in items if name == "kmmau"}
    manifest = Manifest(
        recipe=name,
        seed=seed,
        options={"published": True, "limit": limit},
        revisions=shelf.revisions,
        licences=licences_of(items),
        review=recovered.manifest.review if recovered and recovered.manifest else None,
        basis=different,
        notes=contents.notes,
    )
    return _written(folder, items, manifest), len(contents.entries)


def _written(folder: Path, items: Sequence[Item], manifest: Manifest) -> Bench:
    """A clip's name already stands for its content, so gigabytes of audio need not be hashed on every run."""
    write_records(folder / ITEMS_FILE, items)
    manifest = manifest.model_copy(update={"content_hash": file_digest(folder / ITEMS_FILE)})
    write_text(folder / MANIFEST_FILE, manifest.model_dump_json(indent=2) + "\n")
    return Bench(folder.name, folder, items, manifest)


def _understanding(shelf: Shelf) -> _Contents:
    contents = _Contents()
    for task in KMMAU_TASKS:
        contents.add(f"Korean {task}", read_kmmau(shelf, task))
    contents.add("MMAU", [_as_english(entry) for entry in read_mmau(shelf)])
    if any(entry.item.task == UNSORTED for entry in contents.entries):
        contents.notes.append("MMAU items without a sub-category are counted in the `content` family.")
    return contents


def _spoken_qa(name: str, shelf: Shelf, recovered: Bench | None) -> _Contents:
    contents = _Contents()
    subsets = subsets_of(name).values()
    for subset in tracked(subsets, f"Reading {name}", len(subsets)):
        korean, english = _paired(read_korean(shelf, subset), read_english(shelf, subset, verbatim=True), subset)
        if subset.scorer == "ifeval":
            korean = _with_constraints(korean, recovered)
            if skipped := sum(entry.item.skip == _NO_CONSTRAINTS for entry in korean):
                contents.notes.append(f"{skipped} Korean IFEval items are skipped: {_NO_CONSTRAINTS}.")
        contents.add(f"Korean {subset.task}", korean)
        contents.add(f"English {subset.task}", english)
    return contents


def _changed(entry: Entry, **fields: Any) -> Entry:
    return replace(entry, item=entry.item.model_copy(update=fields))


def _as_english(entry: Entry, **fields: Any) -> Entry:
    """Korean items keep their published ids, which some English ones share."""
    return _changed(entry, id=_ENGLISH_PREFIX + entry.item.id, **fields)


def _paired(korean: Sequence[Entry], english: Sequence[Entry], subset: Subset) -> tuple[list[Entry], list[Entry]]:
    twins = find_twins([entry.item for entry in korean], [entry.item for entry in english])
    pairs = {item.id: twin.id for item, twin in twins}
    paired = set(pairs.values())
    voice = None if subset.human else _ENGLISH_VOICE
    return (
        [_changed(entry, pair=pairs.get(entry.item.id)) for entry in korean],
        [
            _as_english(entry, pair=entry.item.id if entry.item.id in paired else None, rendering=voice)
            for entry in english
        ],
    )


def _recovered_bench(folder: Path | None) -> Bench | None:
    usual = BENCHES_FOLDER / RECOVERED_CONSTRAINTS
    if folder is None and not is_bench(usual):
        return None
    say(f"Korean IFEval's constraints are read from {folder or usual}.")
    return open_bench(Path(folder or usual))


def _with_constraints(korean: Sequence[Entry], recovered: Bench | None) -> list[Entry]:
    """Constraints hold only for the very text that they were recovered from."""
    known = {(item.id, item.transcript): item for item in recovered.items if item.constraints} if recovered else {}
    return [
        _changed(entry, constraints=found.constraints, provenance=found.provenance)
        if (found := known.get((entry.item.id, entry.item.transcript)))
        else _changed(entry, skip=entry.item.skip or _NO_CONSTRAINTS)
        for entry in korean
    ]


def _with_audio(items: Sequence[Item], media: Mapping[str, Media], folder: Path) -> list[Item]:
    """Each clip is stored under a hash of where it came from, so that it is fetched once."""
    keys = {item.id: media[item.id].key for item in items if item.id in media and not item.skip}
    stored = {path.stem: path.name for path in folder.glob("audio/*")}
    wanted = [(key, media[name]) for name, key in keys.items() if key not in stored]
    for key, data in tracked(read_media(wanted), f"Fetching {folder.name} audio", len(wanted)):
        stored[key] = key + (_suffix(data) if data else _EMPTY)
        write_bytes(folder / "audio" / stored[key], data or b"")
    clips = {name: f"audio/{stored[key]}" for name, key in keys.items() if not stored[key].endswith(_EMPTY)}
    return [
        item.model_copy(update={"audio": clips[item.id]} if item.id in clips else {"skip": item.skip or _NO_AUDIO})
        for item in items
    ]


def _suffix(data: bytes) -> str:
    return ".m4a" if data[4:8] == b"ftyp" else _SUFFIXES.get(data[:4], ".mp3")
