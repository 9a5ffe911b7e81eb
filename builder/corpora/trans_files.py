"""The `*.trans.txt` layout that LibriSpeech began: a line of id and text for each FLAC beside it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from kspeech.builder.corpora.folder import Folder
from kspeech.builder.corpora.subcorpus import Subcorpus


def add_transcripts(
    subcorpus: Subcorpus, folder: Folder, transcripts: Sequence[str], labels_of: Callable[[str], Mapping[str, Any]]
) -> Subcorpus:
    """`labels_of` takes a transcript's name."""
    for transcript in transcripts:
        labels = labels_of(transcript)
        for _, line in folder.lines(transcript):
            name, *text = line.split(maxsplit=1)
            subcorpus.add(name, folder.find_audio(f"{name}.flac", transcript), "".join(text), **labels)
    if not any(each.gender for each in subcorpus.utterances):
        subcorpus.notes.append(
            f"{subcorpus.licence.source}: no list of speakers was found in the folder, so it has no genders."
        )
    return subcorpus


def genders_in(folder: Folder, table: str, column: int) -> dict[str, str]:
    """By speaker id, from the `|`-separated files of this name. Their column of names is not kept."""
    rows = (line.split("|") for name in folder.documents(table) for _, line in folder.lines(name))
    return {row[0].strip(): row[column].strip() for row in rows if len(row) > column}
