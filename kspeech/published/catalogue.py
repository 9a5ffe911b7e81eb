"""What each published benchmark is made of, and under which terms."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kspeech.bench import Licence
from kspeech.errors import BadInput, unknown_name
from kspeech.hub import HUB, DataSet, LocalDataSet, Media, is_hub, open_data_set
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


def licences_of(items: Iterable[Item]) -> list[Licence]:
    terms = read_yaml(_FOLDER / "licences.yaml")
    sources = dict.fromkeys(item.licence for item in items if item.licence)
    return [Licence(source=source, **terms[source]) for source in sources]


class Shelf:
    """The data sets that one command reads: all on the hub, or all in a folder of local copies."""

    def __init__(self, source: str | Path = HUB) -> None:
        self._source = source
        self._opened: dict[str, DataSet] = {}

    @property
    def revisions(self) -> dict[str, str]:
        return {repo: data_set.revision for repo, data_set in self._opened.items()}

    def open(self, repo: str) -> DataSet:
        if repo not in self._opened:
            local = not is_hub(self._source)
            self._opened[repo] = LocalDataSet(self._copy_of(repo)) if local else open_data_set(repo, self._source)
        return self._opened[repo]

    def _copy_of(self, repo: str) -> Path:
        """A folder named `name`, `owner/name` or `owner--name`, or the hub's own cache; otherwise the source itself."""
        root = Path(self._source).expanduser()
        if not root.exists():
            raise BadInput("there is no such file or folder.", root)
        owner, name = repo.lower().split("/")
        spellings = {name, *(f"{owner}{mark}{name}" for mark in ("--", "__", "_")), f"datasets--{owner}--{name}"}
        nearby = [root, *sorted(root.glob("*/"))]
        nearby += [inner for folder in nearby if folder.name.lower() == owner for inner in folder.glob("*/")]
        for folder in nearby:
            if folder.name.lower() in spellings and folder.is_dir():
                main = folder / "refs" / "main"
                return folder / "snapshots" / main.read_text().strip() if main.is_file() else folder
        return root
