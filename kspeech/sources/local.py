"""A data set in a folder on this machine."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from kspeech.errors import BadInput
from kspeech.files import file_inside, is_file, status_of
from kspeech.runtime.cache import file_digests
from kspeech.sources.data_set import DataSet, Media

LOCAL_COPY = "local copy"

_COMMIT = re.compile(r"[0-9a-f]{40}")
_LFS_POINTER = b"version https://git-lfs"


class LocalDataSet(DataSet):
    """A folder, as `hf download` or `git clone` leaves it, or one file of it."""

    def __init__(self, path: Path, around: Path | None = None) -> None:
        """The files that its cells name may also be elsewhere in the folder `around` it."""
        if not status_of(path):
            raise BadInput("there is no such file or folder.", path)
        self.name = str(path)
        self.only_file = path.absolute() if is_file(path) else None
        self.folder = path.parent if self.only_file else path
        self._resolved = self.folder.resolve()
        self.root = around.resolve() if around and self._resolved.is_relative_to(around.resolve()) else self._resolved
        self.named: dict[str, Path] = {}
        """The files that cells have named, each inside `root`."""
        self._digests: dict[str, str] = {}

    @cached_property
    def revision(self) -> str:
        if _COMMIT.fullmatch(self._resolved.name):
            return self._resolved.name
        note = next(self.folder.glob(".cache/huggingface/download/**/*.metadata"), None)
        commit = _COMMIT.match(note.read_text(errors="replace")) if note else None
        return commit[0] if commit else LOCAL_COPY

    @cached_property
    def files(self) -> dict[str, int]:
        if self.only_file:
            return {self.only_file.name: self.only_file.stat().st_size}
        sizes = {}
        for root, folders, names in os.walk(self.folder, onerror=_refuse):
            folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
            for path in (Path(root, name) for name in names if not name.startswith((".", "~$"))):
                if is_file(path):
                    sizes[path.relative_to(self.folder).as_posix()] = path.stat().st_size
        return dict(sorted(sizes.items()))

    def path(self, name: str) -> Path:
        if name in self.named:
            return self.named[name]
        # Only listed files are read, so a name that comes from the data cannot lead elsewhere.
        if name not in self.files:
            raise BadInput(f"it has no file {name!r}.", self.name)
        path = self.place(name)
        if self.files[name] < 1024 and path.read_bytes().startswith(_LFS_POINTER):
            raise BadInput("this is a Git LFS pointer, not the data. Run `git lfs pull` in the copy.", path)
        return path

    def digests(self, names: Sequence[str]) -> list[str]:
        if new := [name for name in dict.fromkeys(names) if name not in self._digests]:
            self._digests |= zip(new, map(str, file_digests(map(self.path, new))), strict=True)
        return [self._digests[name] for name in names]

    def place(self, name: str = "") -> Path:
        return self.folder / name

    def find(self, name: str, table: Path) -> Media | None:
        if listed := super().find(name, table):
            return listed
        for start in (self._resolved, self.root):
            path = file_inside(self.root, os.path.join(start, name))  # noqa: PTH118
            if is_file(path):
                self.named[str(path)] = path
                return Media(self, str(path), name=name)
        return None


def _refuse(error: OSError) -> None:
    """A folder that cannot be listed would otherwise pass for an empty one."""
    raise BadInput(f"cannot be read: {error.strerror}.", error.filename) from error


def folder_named_after(repo: str, root: Path) -> Path | None:
    """A copy of a hub data set in `root`: as `name`, `owner/name` or `owner--name`, or as the hub's cache has it."""
    owner, name = repo.lower().split("/")
    spellings = {name, *(f"{owner}{mark}{name}" for mark in ("--", "__", "_")), f"datasets--{owner}--{name}"}
    nearby = sorted(root.glob("*/"))
    nearby += [inner for folder in nearby if folder.name.lower() == owner for inner in folder.glob("*/")]
    for folder in (*nearby, root):
        if folder.resolve().name.lower() in spellings and folder.is_dir():
            main = folder / "refs" / "main"
            return folder / "snapshots" / main.read_text().strip() if main.is_file() else folder
    return None
