"""Mozilla Common Voice: `validated.tsv` beside `clips/`."""

import re
from itertools import chain, islice

from kspeech.bench import Licence
from kspeech.builder.corpora.folder import Folder
from kspeech.builder.corpora.labels import seconds_of
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.tables import read_rows

TABLE = "validated.tsv"
# The folder does not tell which download it came from, and the current one forbids re-sharing.
LICENCE = Licence(
    source="Common Voice",
    name="CC0-1.0; Mozilla's download terms forbid re-sharing and identifying speakers",
    credit="Mozilla Common Voice and its contributors (Ardila et al., LREC 2020)",
    share_audio=False,
)
_OTHER_LOCALE = re.compile(r"(?!(?:ko|en)\b)[a-z]{2,3}(?:-\w+)*")


def read(folder: Folder, table: str) -> Subcorpus | None:
    columns = ["client_id", "path", "sentence"]
    rows = read_rows(folder.root / table, columns, aliases={"accents": "accent"}, quoted=False)
    first = list(islice(rows, 1))
    if any(_OTHER_LOCALE.fullmatch(row.values.get("locale", "")) for row in first):
        return None
    subcorpus, lengths = Subcorpus(LICENCE), _lengths(folder, table)
    for row in chain(first, rows):
        name = row.values["path"]
        subcorpus.add(
            name,
            folder.find(f"clips/{name}", table) or folder.find_audio(name, table),
            row.values["sentence"],
            seconds=lengths.get(name),
            speaker=row.values["client_id"],
            gender=row.values.get("gender"),
            age=row.values.get("age"),
            accent=row.values.get("accent"),
        )
    return subcorpus


def _lengths(folder: Folder, table: str) -> dict[str, float]:
    path = folder.find("clip_durations.tsv", table)
    rows = read_rows(path, ["clip", "duration[ms]"], quoted=False) if path else ()
    return {row.values["clip"]: (seconds_of(row.values["duration[ms]"]) or 0) / 1000 for row in rows}
