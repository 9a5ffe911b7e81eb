"""Audio files listed in `metadata.csv`."""

import os
from collections.abc import Iterator
from pathlib import Path

from kspeech.builder.corpora import common_voice
from kspeech.builder.corpora.folder import AUDIO_SUFFIXES, Folder
from kspeech.builder.corpora.labels import seconds_of
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.files.tables import Row, mistaken_names, read_rows, rename_hint, say_mistaken
from kspeech.progress import say

MARKER = r"metadata\.(?:csv|tsv|xlsx|jsonl)"
LABELS = ("speaker", "gender", "age", "accent", "emotion", "role", "topic", "session")
ALIASES = {
    **dict.fromkeys(("filename", "파일", "파일명", "파일_이름"), "file_name"),
    **dict.fromkeys(("speaker_id", "client_id", "화자"), "speaker"),
    **dict.fromkeys(("sex", "성별"), "gender"),
    **dict.fromkeys(("나이", "연령", "연령대"), "age"),
    "accents": "accent",
}
TEXT_COLUMNS = ("text", "transcript", "transcription", "sentence", "문장", "텍스트")
_LONGEST_CLIP = 200
"""A larger `duration` is taken to be in another unit than seconds."""


def read(folder: Folder, table: str) -> Subcorpus:
    subcorpus = Subcorpus.of_unknown_terms("Corpus folder")
    if folder.find(common_voice.TABLE, table):
        subcorpus = Subcorpus(common_voice.LICENCE)
        say(f"Common Voice: reading {Path(table).name}, not the {common_voice.TABLE} beside it.")
    for row, name, file, text in listed(folder, table):
        # Other formats tell by themselves that they were cut short.
        seconds = seconds_of(row.values.get("duration")) if name.lower().endswith(".mp3") else None
        labels = {label: row.values[label] for label in LABELS if label in row.values}
        subcorpus.add(name, file, text, seconds=seconds if seconds and seconds < _LONGEST_CLIP else None, **labels)
    return subcorpus


def listed(folder: Folder, table: str) -> Iterator[tuple[Row, str, Path | None, str]]:
    """Every row with its `file_name` as written, that file if it is in the folder, and its text."""
    home = f"{(folder.root / table).parent}{os.sep}"
    checked: set[tuple[str, ...]] = set()
    for row in read_rows(folder.root / table, ["file_name"], aliases=ALIASES):
        column = next((column for column in TEXT_COLUMNS if column in row.values), None)
        name = str(row.values["file_name"] or "")
        if not column:
            raise row.error(
                f"no column `text`. There are: {', '.join(row.values):.200}.{rename_hint(row.values, ['text'])}"
            )
        if (columns := tuple(row.values)) not in checked:
            checked.add(columns)
            say_mistaken(mistaken_names(columns, ("file_name", column, "duration", "language", *LABELS)), row.path)
        if not name:
            raise row.error("`file_name` is empty.")
        relative = name.removeprefix(home)
        file = next(filter(None, (folder.find(relative + suffix, table) for suffix in ("", *AUDIO_SUFFIXES))), None)
        yield row, name, file, str(row.values[column] or "")
