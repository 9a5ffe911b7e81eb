"""What the licences let an export pass on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kspeech.bench import Bench, media_of
from kspeech.errors import BadInput
from kspeech.records import Item


@dataclass(frozen=True)
class Shared:
    item: Item
    withheld: Literal["audio", "content"] | None
    """With `content`, only the item's ids leave the bench."""
    files: dict[str, Path]
    """The audio and images that leave the bench, by the item's names for them."""
    size: int
    """Of those files, in bytes."""


def sharing_of(bench: Bench) -> list[Shared]:
    licences = bench.manifest.licences if bench.manifest else []
    rows = []
    for item in bench.items:
        # An item that does not name its source may come from any of them.
        terms = [licence for licence in licences if licence.source in (item.licence, *item.licences)] or licences
        if not all(licence.share_text for licence in terms):
            rows.append(Shared(item, "content", {}, 0))
        elif item.audio and not all(licence.share_audio for licence in terms):
            rows.append(Shared(item, "audio", *_files(bench, item, item.images)))
        else:
            rows.append(Shared(item, None, *_files(bench, item, media_of(item))))
    return rows


def _files(bench: Bench, item: Item, names: Sequence[str]) -> tuple[dict[str, Path], int]:
    files = {name: bench.file(name) for name in names}
    if missing := [name for name, path in files.items() if not path.is_file()]:
        raise BadInput(f"the item {item.id!r} refers to {missing[0]}, which is missing.", bench.folder)
    return files, sum(path.stat().st_size for path in files.values())
