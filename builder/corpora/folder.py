"""The files of a downloaded corpus, listed once so that readers never search the disk."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from kspeech.errors import BadInput
from kspeech.files import read_text
from kspeech.records import Language, composed

AUDIO_SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".pcm", ".sph")
MAX_FILES = 10_000_000
_LEVELS_ABOVE = 3


class Folder:
    """Names are paths from the root with `/`. Letter case and the form of Hangul do not matter in a look-up."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._names = set(islice(files_below(root), MAX_FILES + 1))
        if len(self._names) > MAX_FILES:
            raise BadInput(f"there are over {MAX_FILES:,} files here. Name the corpus's own folder.", root)
        self._documents = sorted(name for name in self._names if not name.lower().endswith(AUDIO_SUFFIXES))

    def documents(self, pattern: str) -> list[str]:
        """The files other than audio whose names end with the whole of `pattern`."""
        search = re.compile(rf"(?:^|/)(?:{pattern})$", re.IGNORECASE).search
        return [name for name in self._documents if search(name)]

    def find(self, name: str, beside: str = "") -> Path | None:
        """The file that `name` means when it is written in the document `beside`."""
        relative = posixpath.normpath(posixpath.join(posixpath.dirname(beside), name.replace("\\", "/")))
        found = relative if relative in self._names else self._by_spelling.get(_spelling(relative))
        return self.root / found if found else None

    def find_audio(self, name: str, beside: str = "") -> Path | None:
        """The recording with the stem of `name`, wherever it was unpacked. Folders decide among several."""
        if name.lower().endswith(AUDIO_SUFFIXES) and (exact := self.find(name, beside)):
            return exact
        *folders, stem = _steps(name)
        home = _steps(beside)[:-1]
        parent = (folders or home or [""])[-1]
        candidates = self._by_stem.get(stem, [])
        if len(candidates) > 1:
            candidates = self._by_parent_and_stem.get((parent, stem), [])
        if len(candidates) > 1:
            likeness = {found: len({*folders, *home} & set(_steps(found))) for found in candidates}
            candidates = [found for found in candidates if likeness[found] == max(likeness.values())]
        # One recording may be there in two formats.
        return self.root / min(candidates) if len({tuple(_steps(found)) for found in candidates}) == 1 else None

    def locate(self, name: str, beside: str) -> Path | None:
        """A recording that a manifest names from a working directory which it does not tell, or on another machine."""
        home = (self.root / beside).parent
        for base in (home, *home.parents[:_LEVELS_ABOVE], Path.cwd()):
            if os.path.isfile(path := os.path.join(base, name)):  # noqa: PTH113, PTH118
                return Path(os.path.abspath(path))  # noqa: PTH100
        return self.find_audio(name, beside)

    def lines(self, name: str) -> Iterator[tuple[int, str]]:
        """The lines of a document that are not blank, with their numbers."""
        numbered = enumerate(composed(read_text(self.root / name)).split("\n"), 1)
        return ((number, line.strip()) for number, line in numbered if line.strip())

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        return {_spelling(name): name for name in sorted(self._names)}

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self._names:
            if name.lower().endswith(AUDIO_SUFFIXES):
                found[_steps(name)[-1]].append(name)
        return found

    @cached_property
    def _by_parent_and_stem(self) -> dict[tuple[str, str], list[str]]:
        found = defaultdict(list)
        for stem, names in self._by_stem.items():
            for name in names if len(names) > 1 else ():
                found[["", *_steps(name)][-2], stem].append(name)
        return found


def stem_of(name: str) -> str:
    """Of a path written on any system. Only a known extension is taken off, as ids may hold full stops."""
    last = composed(name).replace("\\", "/").rpartition("/")[2]
    return last.rpartition(".")[0] if last.lower().endswith((*AUDIO_SUFFIXES, ".txt", ".json", ".textgrid")) else last


def in_language_folders(names: Sequence[str], language: Language) -> list[str]:
    """Of a corpus in many languages, the files below `ko/` or `ko_kr/`. All of them when there is no such folder."""
    own = re.compile(rf"(?:^|/){language}(?:[_-][a-z]{{2}})?/", re.IGNORECASE)
    return list(filter(own.search, names)) or list(names)


def _spelling(name: str) -> str:
    return composed(name).lower()


def _steps(name: str) -> list[str]:
    *folders, last = _spelling(name).replace("\\", "/").split("/")
    return [*folders, stem_of(last)]


def files_below(root: Path) -> Iterator[str]:
    """Follows links, since corpora are often linked into place, but none that leads back up."""
    for parent, folders, files in os.walk(root, followlinks=True):
        here = Path(parent)
        visible = (name for name in folders if not name.startswith(".") and name != "__MACOSX")
        folders[:] = [name for name in visible if not _leads_back(here / name)]
        prefix = "".join(f"{step}/" for step in here.relative_to(root).parts)
        yield from (prefix + name for name in files if not name.startswith((".", "~$")))


def _leads_back(folder: Path) -> bool:
    return folder.is_symlink() and any(above.resolve().is_relative_to(folder.resolve()) for above in folder.parents)
