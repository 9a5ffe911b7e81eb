"""Mozilla Common Voice: `validated.tsv` beside `clips/`."""

from kspeech.bench import Licence
from kspeech.builder.corpora.folder import Folder
from kspeech.builder.corpora.labels import seconds_of
from kspeech.builder.corpora.part import Part
from kspeech.records import LANGUAGES
from kspeech.tables import read_rows

TABLE = "validated.tsv"
# The folder does not tell which download it came from, and the current one forbids re-sharing.
LICENCE = Licence(
    source="Common Voice",
    name="CC0-1.0; Mozilla's download terms forbid re-sharing and identifying speakers",
    credit="Mozilla Common Voice and its contributors (Ardila et al., LREC 2020)",
    share_audio=False,
)


def read(folder: Folder, table: str) -> Part | None:
    part, lengths = Part(LICENCE), _lengths(folder, table)
    columns = ["client_id", "path", "sentence"]
    for row in read_rows(folder.root / table, columns, aliases={"accents": "accent"}, quoted=False):
        name = row.values["path"]
        if row.values.get("locale", "")[:2].lower() not in ("", *LANGUAGES):
            continue
        part.add(
            name,
            folder.find(f"clips/{name}", table) or folder.find_audio(name, table),
            row.values["sentence"],
            seconds=lengths.get(name),
            speaker=row.values["client_id"],
            gender=row.values.get("gender"),
            age=row.values.get("age"),
            accent=row.values.get("accent"),
        )
    return part if part.utterances or part.skipped else None


def _lengths(folder: Folder, table: str) -> dict[str, float]:
    path = folder.find("clip_durations.tsv", table)
    rows = read_rows(path, ["clip", "duration[ms]"], quoted=False) if path else ()
    return {row.values["clip"]: (seconds_of(row.values["duration[ms]"]) or 0) / 1000 for row in rows}
