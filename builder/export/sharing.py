"""What the licences let an export pass on."""

from dataclasses import dataclass
from typing import Literal

from kspeech.bench import Bench
from kspeech.records import Item


@dataclass(frozen=True)
class Shared:
    item: Item
    withheld: Literal["audio", "content"] | None
    """With `content`, only the item's ids leave the bench."""


def sharing_of(bench: Bench) -> list[Shared]:
    licences = bench.manifest.licences if bench.manifest else []
    rows = []
    for item in bench.items:
        # An item that does not name its source may come from any of them.
        terms = [licence for licence in licences if licence.source in (item.licence, *item.licences)] or licences
        if not all(licence.share_text for licence in terms):
            rows.append(Shared(item, "content"))
        elif item.audio and not all(licence.share_audio for licence in terms):
            rows.append(Shared(item, "audio"))
        else:
            rows.append(Shared(item, None))
    return rows
