"""The `*.trans.txt` layout that LibriSpeech began: a line of id and text for each FLAC beside it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from kspeech.builder.corpora.folder import Folder
from kspeech.builder.corpora.part import Part


def add_transcripts(
    part: Part, folder: Folder, transcripts: Sequence[str], labels_of: Callable[[str], Mapping[str, Any]]
) -> Part:
    """`labels_of` takes a transcript's name."""
    for transcript in transcripts:
        labels = labels_of(transcript)
        for _, line in folder.lines(transcript):
            name, *text = line.split(maxsplit=1)
            part.add(name, folder.find_audio(f"{name}.flac", transcript), "".join(text), **labels)
    if not any(each.gender for each in part.utterances):
        part.notes.append(f"{part.licence.source}: no list of speakers was found in the folder, so it has no genders.")
    return part


def genders_in(folder: Folder, table: str, column: int) -> dict[str, str]:
    """By speaker id, from the `|`-separated files of this name. Their column of names is not kept."""
    rows = (line.split("|") for name in folder.documents(table) for _, line in folder.lines(name))
    return {row[0].strip(): row[column].strip() for row in rows if len(row) > column}
