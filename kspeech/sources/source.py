"""What reading a benchmark is asked for, and what it gives."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kspeech.bench import LeftOut, Licence, Manifest
from kspeech.files.tables import column_name, unused_note
from kspeech.records import Item
from kspeech.sources.data_set import Media, read_media
from kspeech.sources.images import Picture


@dataclass(frozen=True)
class ReadOptions:
    source: str | Path | None = None
    """In place of the data on the hub: `hub@REVISION`, a local copy, or a folder of copies."""
    tasks: Sequence[str] = ()
    limit: int | None = None
    """For readers to know of. The caller draws the sample."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The benchmark's `build_options`, by name."""

    @property
    def copy(self) -> Path | None:
        """The source, where it is a path."""
        on_hub = self.source is None or (isinstance(self.source, str) and self.source.partition("@")[0] == "hub")
        return None if on_hub else Path(str(self.source)).expanduser()

    def wants(self, task: str) -> bool:
        return not self.tasks or column_name(task) in map(column_name, self.tasks)


@dataclass
class Source:
    """A benchmark's items as its data has them. `fetching` gives them their audio and images."""

    items: list[Item] = field(default_factory=list)
    media: dict[str, Media] = field(default_factory=dict)
    """By item id, the recordings."""
    unrecorded: set[str] = field(default_factory=set)
    """The items that should have a recording and have none."""
    images: dict[str, list[Media | Picture]] = field(default_factory=dict)
    examples: dict[str, list[Item]] = field(default_factory=dict)
    """By task, the worked examples that the data provides."""
    unspeakable: dict[str, str] = field(default_factory=dict)
    """By item id, the reasons that only a reader knows."""
    terms: dict[str, Licence] = field(default_factory=dict)
    """By `Licence.source`."""
    revisions: dict[str, str] = field(default_factory=dict)
    """The commit of each hub data set, and the digest of the user's own readers."""
    versions: dict[str, str] = field(default_factory=dict)
    """By task."""
    left_out: list[LeftOut] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)
    """The tasks that a local copy has no files for."""
    notes: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    """What could not be fetched this time."""
    stated: dict[str, Any] = field(default_factory=dict)
    """Further fields of the manifest."""

    @property
    def sample(self) -> bool:
        """The items are the bundled, model-written samples."""
        return bool(self.stated.get("sample"))

    @property
    def licences(self) -> list[Licence]:
        used = {name for item in self.items for name in (item.licence, *item.licences)}
        return [licence for name, licence in self.terms.items() if name in used]

    def manifest(self, **fields: Any) -> Manifest:
        """With all that reading found. `fields` add to it, or take its place."""
        found = {name: getattr(self, name) for name in ("licences", "revisions", "versions", "left_out", "notes")}
        return Manifest.model_validate(found | self.stated | fields)

    def recordings(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """The undecoded recording of each of these items that has one, in any order. Ask for many at once."""
        found = read_media((name, self.media[name]) for name in ids if name in self.media)
        return ((name, data) for name, data in found if data)

    def note_unused(self, meant: Mapping[str, str], table: str) -> None:
        self.notes += [unused_note(meant, table)] if meant else []

    def leave_out(self, item_id: str, stage: str, reason: str, detail: str | None = None, language: Any = "ko") -> None:
        entry = LeftOut(id=item_id, stage=stage, reason=reason, language=language)
        self.left_out.append(entry.model_copy(update={"detail": detail}) if detail else entry)

    def leave_out_skipped(self) -> None:
        """For a build, which would spend work on items that are never asked."""
        for item in (item for item in self.items if item.skip):
            self.leave_out(item.id, "source", str(item.skip), language=item.language)
        self.items = [item for item in self.items if not item.skip]

    def add(self, other: Source, id_prefix: str = "") -> None:
        for name, theirs in vars(other).items():
            if id_prefix and name == "items":
                theirs = [item.model_copy(update={"id": id_prefix + item.id}) for item in theirs]
            elif name in ("media", "images", "unspeakable"):
                theirs = {id_prefix + item_id: value for item_id, value in theirs.items()}
            elif name == "unrecorded":
                theirs = {id_prefix + item_id for item_id in theirs}
            ours = getattr(self, name)
            (ours.extend if isinstance(ours, list) else ours.update)(theirs)


class UniqueIds(Counter[str]):
    """Gives an id back, with `~2`, `~3` after it when it has been seen before."""

    def __call__(self, name: str) -> str:
        self[name] += 1
        return name if self[name] == 1 else f"{name}~{self[name]}"
