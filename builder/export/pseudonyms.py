"""Stand-ins for the file names and speakers of a corpus that is not public."""

import hmac
import re
import secrets
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from kspeech.bench import LeftOut, Manifest, media_of
from kspeech.cache import content_key
from kspeech.errors import BadInput
from kspeech.files import is_file, read_text
from kspeech.records import Item

KEY_FILE = ".pseudonym-key"

# With the extra fields. What is said and asked stays word for word.
_LABELS = {"tags", "groups", "attributes", "rendering", "provenance", "skip"}


class Pseudonyms:
    """Keyed by a secret that stays in the bench folder: the same in every export, and no test for a guessed name."""

    def __init__(self, folder: Path, private: Sequence[Item]) -> None:
        self._key = _secret(folder / KEY_FILE) if private else b""
        self._names = {item.id: _names_in(item) for item in private}
        self._pairs = {item.pair for item in private if item.pair and self._gives_away(item.pair, item)}

    def of(self, name: str) -> str:
        return "anon-" + hmac.new(self._key, name.encode(), "sha256").hexdigest()[:12]

    def item(self, item: Item) -> Item:
        """The item as it may be seen. Its twin's `pair` follows it."""
        changes: dict[str, Any] = {"pair": self.of(item.pair)} if item.pair and item.pair in self._pairs else {}
        if (names := self._names.get(item.id)) is None:
            return item.model_copy(update=changes)
        stems = {PurePosixPath(path).stem for path in media_of(item)} - {item.id, item.pair}
        labels = item.model_dump(exclude_defaults=True, include={*_LABELS, *(item.model_extra or ())})
        changes = _in_every_text(labels, lambda text: self._replaced(text, names | stems)) | changes
        changes |= {
            "id": self.of(item.id) if self._gives_away(item.id, item) else item.id,
            "pair": changes["pair"] if item.pair in self._pairs else item.pair,
            "sources": list(map(self.of, item.sources)),
            "speakers": list(map(self.of, item.speakers)),
            "audio": item.audio and self._file(item.audio),
            "images": list(map(self._file, item.images)),
        }
        return Item.model_validate(item.model_dump(exclude_defaults=True) | changes)

    def manifest(self, manifest: Manifest) -> Manifest:
        """Without the reasons for leaving items out, which quote reviewers and paths."""
        names = {name for names in self._names.values() for name in names}
        hide = self.of if self._key else str
        left_out = [
            LeftOut(id=hide(each.id), stage=each.stage, reason="", language=each.language) for each in manifest.left_out
        ]
        # A number in a note is a count, whatever a clip is called.
        names = {name for name in names if not name.isdigit()}
        texts = {"notes": manifest.notes, "options": manifest.options, **(manifest.model_extra or {})}
        changes = _in_every_text(texts, lambda text: self._replaced(text, names))
        return manifest.model_copy(update=changes | {"left_out": left_out})

    def _gives_away(self, text: str, item: Item) -> bool:
        # kspeech 0.2.0 ended the ids of written KMMAU items with a hash of their sources alone.
        return self._replaced(text, {*self._names[item.id], content_key(item.sources)[:10]}) != text

    def _replaced(self, text: str, names: Iterable[str]) -> str:
        found = sorted((name for name in names if name and name in text), key=lambda name: (-len(name), name))
        if not found:
            return text
        # Korean attaches particles to a name, so only Latin letters and digits continue a word.
        whole_name = rf"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, found))})(?![A-Za-z0-9])"
        return re.sub(whole_name, lambda name: self.of(name[0]), text)

    def _file(self, path: str) -> str:
        return self.of(path) + PurePosixPath(path).suffix


def _names_in(item: Item) -> set[str]:
    """Also without the corpus or folders before them. `s1` or `7` tells nothing, and may mean something else."""
    forms = {form for name in (*item.sources, *item.speakers) for form in (name, re.split("[:/]", name)[-1])}
    return {form for form in forms if len(form.encode()) > 2}


def _in_every_text(value: Any, change: Callable[[str], str]) -> Any:
    match value:
        case str():
            return change(value)
        case dict():
            return {key: _in_every_text(inner, change) for key, inner in value.items()}
        case list():
            return [_in_every_text(inner, change) for inner in value]
    return value


def _secret(path: Path) -> bytes:
    if not is_file(path):
        try:
            with path.open("x") as file:
                file.write(secrets.token_hex())
        except OSError as error:
            raise BadInput(f"the key for its pseudonyms cannot be saved: {error.strerror}.", path) from error
    if not (key := read_text(path).strip()):
        raise BadInput("the key for the pseudonyms is empty. Restore it, or delete it to get new ones.", path)
    return key.encode()
