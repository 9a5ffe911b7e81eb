"""A data set in a folder on this machine."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from kspeech.cache import file_digests
from kspeech.errors import BadInput
from kspeech.files import is_file, status_of
from kspeech.hub.data_set import DataSet

LOCAL_COPY = "local copy"

_COMMIT = re.compile(r"[0-9a-f]{40}")
_LFS_POINTER = b"version https://git-lfs"


class LocalDataSet(DataSet):
    """A folder, as `hf download` or `git clone` leaves it, or one file of it."""

    def __init__(self, path: Path) -> None:
        if not status_of(path):
            raise BadInput("there is no such file or folder.", path)
        self.name = str(path)
        self.only_file = path.absolute() if is_file(path) else None
        self.folder = path.parent if self.only_file else path
        self._digests: dict[str, str] = {}

    @cached_property
    def revision(self) -> str:
        if _COMMIT.fullmatch(self.folder.resolve().name):
            return self.folder.resolve().name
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
        # Only listed files are read, so a name that comes from the data cannot lead elsewhere.
        if name not in self.files:
            raise BadInput(f"it has no file {name!r}.", self.name)
        path = self._place(name)
        if self.files[name] < 1024 and path.read_bytes().startswith(_LFS_POINTER):
            raise BadInput("this is a Git LFS pointer, not the data. Run `git lfs pull` in the copy.", path)
        return path

    def open(self, name: str) -> BinaryIO:
        return self.path(name).open("rb")

    def stamp(self, name: str) -> str:
        if name not in self._digests:
            self._digests[name] = str(*file_digests([self.path(name)]))
        return self._digests[name]

    def _place(self, name: str) -> Path:
        return self.folder / name


def _refuse(error: OSError) -> None:
    """A folder that cannot be listed would otherwise pass for an empty one."""
    raise BadInput(f"cannot be read: {error.strerror}.", error.filename) from error
