"""What the licences let an export pass on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from kspeech.bench import Bench, Licence, Manifest, content_hash, is_edited, media_of
from kspeech.builder.corpora import ai_hub, common_voice, fleurs, kmsav, kss, librispeech, pansori, seoul, zeroth
from kspeech.builder.export.pseudonyms import Pseudonyms
from kspeech.errors import BadInput
from kspeech.records import Item
from kspeech.sources.readers.questions import known_licences

HAND_MADE = "hand-made"

_EDITED_NOTE = "The items were edited by hand after the build."
_PUBLIC_LICENCE = re.compile(r"(?:CC0|CC[ -]BY|Apache|MIT|BSD|A?GPL|ODC|ODbL|OpenRAIL)\b", re.IGNORECASE)
_NO_DERIVATIVES = re.compile(r"\bND\b", re.IGNORECASE)


@dataclass(frozen=True)
class ExportRow:
    item: Item
    """With pseudonyms, where its source is not public."""
    withheld: Literal["audio", "content"] | None
    """With `content`, only the item's ids leave the bench."""
    files: dict[str, Path]
    """The audio and images that leave the bench, by the item's names for them."""
    size: int
    """Of those files, in bytes."""
    pseudonymous: bool


def sharing_of(bench: Bench) -> tuple[list[ExportRow], Manifest]:
    """The items and the manifest as they may leave the bench."""
    manifest = bench.manifest or Manifest(recipe=HAND_MADE)
    licences = {licence.source: licence for licence in manifest.licences}
    named = {item.id: [name for name in (item.licence, *item.licences) if name] for item in bench.items}
    licences |= {name: _looked_up(name) for names in named.values() for name in names if name not in licences}
    # An item that does not name its source may come from any of them.
    terms = {name: [licences[source] for source in named[name] or licences] for name in named}
    private = {item.id: item for item in bench.items if not (terms[item.id] and all(map(_is_public, terms[item.id])))}
    pseudonyms = Pseudonyms(bench.folder, list(private.values()))
    rows = [_row(bench, item, pseudonyms.item(item), terms[item.id]) for item in bench.items]
    now = {
        "licences": list(licences.values()),
        "content_hash": content_hash(bench),
        "items_hash": "",
        "notes": [*manifest.notes, _EDITED_NOTE] if is_edited(bench.folder) else manifest.notes,
    }
    return rows, pseudonyms.manifest(manifest.model_copy(update=now))


def _row(bench: Bench, item: Item, shown: Item, terms: Sequence[Licence]) -> ExportRow:
    pseudonymous = (item.sources, item.speakers) != (shown.sources, shown.speakers)
    if not all(licence.share_text for licence in terms):
        return ExportRow(shown, "content", {}, 0, pseudonymous)
    without_audio = bool(item.audio) and not all(licence.share_audio for licence in terms)
    names = dict(list(zip(media_of(shown), media_of(item), strict=True))[without_audio:])
    files = {name: bench.file(original) for name, original in names.items()}
    if missing := [names[name] for name, path in files.items() if not path.is_file()]:
        raise BadInput(f"the item {item.id!r} refers to {missing[0]}, which is missing.", bench.folder)
    size = sum(path.stat().st_size for path in files.values())
    return ExportRow(shown, "audio" if without_audio else None, files, size, pseudonymous)


def _looked_up(name: str) -> Licence:
    """The terms of a source that no manifest describes. An item may also name the licence itself."""
    if known := _known_sources().get(name):
        return known
    if name.startswith(("AI Hub", "KsponSpeech")):
        return ai_hub.licence_of(name)
    if _PUBLIC_LICENCE.match(name):
        whole = not _NO_DERIVATIVES.search(name)
        return Licence(source=name, name=name, share_audio=whole, share_text=whole)
    return Licence(source=name, name="unknown", share_audio=False)


@cache
def _known_sources() -> dict[str, Licence]:
    corpora = (common_voice, fleurs, kmsav, kss, librispeech, pansori, seoul, zeroth)
    return {corpus.LICENCE.source: corpus.LICENCE for corpus in corpora} | known_licences()


def _is_public(licence: Licence) -> bool:
    """Anyone can look its names up: it has a public licence, or is a published set that credits its makers."""
    known = _known_sources().get(licence.source)
    return bool(_PUBLIC_LICENCE.match(licence.name) or (known and known.credit))
