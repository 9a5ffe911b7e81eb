"""Audio files listed in `metadata.csv`."""

import os
from pathlib import Path

from kspeech.builder.corpora import common_voice
from kspeech.builder.corpora.folder import AUDIO_SUFFIXES, Folder
from kspeech.builder.corpora.labels import seconds_of
from kspeech.builder.corpora.part import Part
from kspeech.tables import read_rows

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


def read(folder: Folder, table: str) -> Part:
    part = Part.of_unknown_terms("Corpus folder")
    if folder.find(common_voice.TABLE, table):
        part = Part(common_voice.LICENCE)
        part.notes.append(f"Common Voice: read {Path(table).name}, not the {common_voice.TABLE} beside it.")
    for row in read_rows(folder.root / table, ["file_name"], aliases=ALIASES):
        text = next((row.values[column] for column in TEXT_COLUMNS if column in row.values), None)
        name = str(row.values["file_name"] or "")
        if text is None:
            raise row.error(f"no column `text`. There are: {', '.join(row.values):.200}.")
        if not name:
            raise row.error("`file_name` is empty.")
        if os.path.isabs(name) and Path(name).is_relative_to(home := (folder.root / table).parent):  # noqa: PTH117
            name = Path(name).relative_to(home).as_posix()
        # Other formats tell by themselves that they were cut short.
        seconds = seconds_of(row.values.get("duration")) if name.lower().endswith(".mp3") else None
        part.add(
            name,
            folder.find(name, table) or _without_extension(folder, name, table),
            str(text),
            seconds=seconds if seconds and seconds < _LONGEST_CLIP else None,
            **{label: row.values[label] for label in LABELS if label in row.values},
        )
    return part


def _without_extension(folder: Folder, name: str, table: str) -> Path | None:
    return next(filter(None, (folder.find(name + suffix, table) for suffix in AUDIO_SUFFIXES)), None)
