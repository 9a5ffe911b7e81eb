"""What each published benchmark is made of, and under which terms."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kspeech.bench import Licence
from kspeech.errors import BadInput, unknown_name
from kspeech.hub import HUB, DataSet, Media, is_hub, open_data_set
from kspeech.records import Item, ScorerName
from kspeech.settings import CONFIGS, Settings, read_yaml

SPOKEN_QA = ("kvoicebench", "kopenaudiobench")
VOICEBENCH = "hlt-lab/voicebench"

_FOLDER = CONFIGS / "benches" / "published"


class Subset(Settings):
    """One task of a spoken QA benchmark, and where each language has it."""

    task: str
    family: str
    scorer: ScorerName
    korean_repo: str
    korean: str
    repo: str = VOICEBENCH
    english: str
    split: str = "*"
    question: str = "prompt"
    answer: str = "reference"
    separator: str | None = None
    """What stands between the aliases of an English answer."""
    accent: str | None = None
    human: bool = False
    """The English clips are known to be recordings of people."""


@dataclass(frozen=True)
class Entry:
    """An item, and where its recording is."""

    item: Item
    media: Media | None = None


@cache
def subsets_of(bench: str) -> dict[str, Subset]:
    if bench not in SPOKEN_QA:
        raise unknown_name("spoken QA benchmark", bench, SPOKEN_QA)
    config = read_yaml(_FOLDER / f"{bench}.yaml")
    subsets = config["subsets"].items()
    return {task: Subset(task=task, korean_repo=config["korean"], **values) for task, values in subsets}


def known_licences() -> dict[str, Licence]:
    return {source: Licence(source=source, **terms) for source, terms in read_yaml(_FOLDER / "licences.yaml").items()}


def licences_of(items: Iterable[Item]) -> list[Licence]:
    known = known_licences()
    return [known[source] for source in dict.fromkeys(item.licence for item in items if item.licence)]


class Shelf:
    """The data sets that one command reads: all on the hub, or all in a folder of local copies."""

    def __init__(self, source: str | Path = HUB) -> None:
        self.source, self.on_hub = source, is_hub(source)
        self._opened: dict[str, DataSet | None] = {}
        self.revisions: dict[str, str] = {}
        """Of the data sets in which something was found."""

    def find(self, repo: str, files_in: Callable[[DataSet], list[str]], what: str) -> tuple[DataSet, list[str]] | None:
        """A data set with its files for one subset. A local copy may lack them; the hub may not."""
        if repo not in self._opened:
            place = self.source if self.on_hub else self._copy_of(repo)
            self._opened[repo] = open_data_set(repo, place) if place else None
        data_set = self._opened[repo]
        if data_set and (files := files_in(data_set)):
            self.revisions[repo] = data_set.revision
            return data_set, files
        if data_set and self.on_hub:
            raise BadInput(f"it has no files for {what} at commit {data_set.revision}.", repo)
        return None

    def _copy_of(self, repo: str) -> Path | None:
        """The folder named after the data set; where none is named after any, the source itself."""
        root = Path(self.source).expanduser()
        named = {known: _folder_of(known, root) for known in read_yaml(_FOLDER / "licences.yaml") if "/" in known}
        return named.get(repo) if any(named.values()) else root


def _folder_of(repo: str, root: Path) -> Path | None:
    """As `name`, `owner/name` or `owner--name`, or as the hub's own cache has it."""
    owner, name = repo.lower().split("/")
    spellings = {name, *(f"{owner}{mark}{name}" for mark in ("--", "__", "_")), f"datasets--{owner}--{name}"}
    nearby = sorted(root.glob("*/"))
    nearby += [inner for folder in nearby if folder.name.lower() == owner for inner in folder.glob("*/")]
    for folder in (*nearby, root):
        if folder.resolve().name.lower() in spellings and folder.is_dir():
            main = folder / "refs" / "main"
            return folder / "snapshots" / main.read_text().strip() if main.is_file() else folder
    return None
