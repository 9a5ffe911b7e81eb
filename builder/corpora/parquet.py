"""Hub data sets with audio in Parquet files, on the hub or in a local copy."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from kspeech.audio.sound import BrokenAudio
from kspeech.builder.corpora.folder import Folder, in_language_folders, stem_of
from kspeech.builder.corpora.metadata import ALIASES, LABELS, TEXT_COLUMNS
from kspeech.builder.corpora.subcorpus import Subcorpus, hashed_id
from kspeech.errors import BadInput
from kspeech.progress import tracked
from kspeech.records import Language
from kspeech.runtime.cache import Cache
from kspeech.sources.data_set import DataSet, Media, read_media
from kspeech.sources.hub import HubDataSet
from kspeech.sources.local import LocalDataSet

_NAME_COLUMNS = ("path", "file_name", "file")


def read(folder: Folder, files: Sequence[str]) -> Subcorpus | None:
    return _read(LocalDataSet(folder.root), files, Subcorpus.of_unknown_terms("Parquet data set"))


def read_hub(name: str, language: Language) -> Subcorpus:
    """`name` is `owner/name[/config][@revision]`. Without a config, the language picks one where it can."""
    place, _, revision = name.partition("@")
    owner, repository, config = [*place.split("/", 2), "", ""][:3]
    data_set = HubDataSet(f"{owner}/{repository}", revision)
    files = data_set.matching("*.parquet")
    chosen = [file for file in files if f"/{config}/" in f"/{file}"] if config else in_language_folders(files, language)
    if not chosen:
        folders = ", ".join(sorted({file.rpartition("/")[0] or "." for file in files})[:30]) or "none"
        raise BadInput(f"no Parquet files were found for it. Folders that have some: {folders}.", name)
    subcorpus = Subcorpus.of_unknown_terms(data_set.name)
    subcorpus.one_of_a_kind = True
    subcorpus.notes.append(f"{data_set.name} was read at commit {data_set.revision}. See its card for its licence.")
    if not _read(data_set, chosen, subcorpus):
        raise BadInput(f"it has no `audio` column beside one of: {', '.join(TEXT_COLUMNS)}.", name)
    return subcorpus


def _read(data_set: DataSet, files: Sequence[str], subcorpus: Subcorpus) -> Subcorpus | None:
    spool = Cache(None)
    for file in tracked(files, "Indexing Parquet files", len(files)):
        rows = list(data_set.rows(file))
        columns = rows[0].values if rows else {}
        text = next((column for column in TEXT_COLUMNS if column in columns), None)
        if "audio" not in columns or not text:
            continue
        shard = _Shard(data_set, file, spool)
        labels = {ALIASES.get(column, column): column for column in columns if ALIASES.get(column, column) in LABELS}
        for row in rows:
            cells = {label: row.values[column] for label, column in labels.items()}
            given = next((row.values[column] for column in _NAME_COLUMNS if row.values.get(column)), None)
            unnamed = f"{stem_of(file).removesuffix('.parquet')}-{row.line}"
            name = given or getattr(row.values["audio"], "name", None) or unnamed
            subcorpus.add(str(name), _Cell(shard.identity, row.line, shard), str(row.values[text] or ""), **cells)
    return subcorpus if subcorpus.utterances else None


class _Shard:
    """A row is reached only through its row group, so a group that is needed twice is set aside whole."""

    def __init__(self, data_set: DataSet, file: str, spool: Cache) -> None:
        import pyarrow.parquet

        self._data_set, self._file, self._spool = data_set, file, spool
        self.identity = hashed_id(*data_set.digests([file]))
        with data_set.open(file) as stream:
            about = pyarrow.parquet.read_metadata(stream)
            self._ends = list(accumulate(about.row_group(group).num_rows for group in range(about.num_row_groups)))
        self._touched: set[int] = set()

    def audio(self, line: int) -> bytes:
        if (known := self._spool.get(f"{self.identity} {line}")) is None:
            group = bisect_left(self._ends, line)
            whole = range(self._ends[group - 1] + 1 if group else 1, self._ends[group] + 1)
            lines = whole if group in self._touched else [line]
            self._touched.add(group)
            found = read_media((each, Media(self._data_set, self._file, "audio", each)) for each in lines)
            self._spool.put_all((f"{self.identity} {each}", data or b"") for each, data in found)
        return known or self._spool.get(f"{self.identity} {line}") or b""


@dataclass(frozen=True, slots=True)
class _Cell:
    file: str
    """Changes when the file does."""
    line: int
    shard: _Shard = field(compare=False, repr=False)

    def read(self) -> bytes:
        if not (data := self.shard.audio(self.line)):
            raise BrokenAudio("the audio cannot be used: its row holds no encoded recording.")
        return data
