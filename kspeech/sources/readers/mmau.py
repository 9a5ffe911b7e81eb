"""What a map cannot express of KMMAU and of the speech part of MMAU."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from kspeech.files.tables import Row, column_name
from kspeech.sources.data import Data, converted
from kspeech.sources.data_set import Media
from kspeech.sources.mapper import PROBLEM
from kspeech.sources.options import list_of, parsed_literal, text_of, without_labels

# These turn on how people sound. MMAU's other speech questions turn on what is said.
_MMAU_SPEAKER = (
    "counting",
    "dissonant_emotion_interpretation",
    "emotion_flip_detection",
    "emotion_state_summarisation",
    "phonemic_stress_pattern_analysis",
)
_SEOUL_SPEAKER = re.compile(r"s\d{2}(?=[mf]\d{2}[mf]\d)")


def kmmau(data: Data) -> Iterator[Row]:
    return (converted(row, _origin) for row in data.rows(["id", "audio"]))


def _origin(row: Row) -> dict[str, Any]:
    """The recording that a clip was cut from, and its speaker where the corpus's naming tells."""
    corpus, sample = (text_of(row.values.get(column)) for column in ("original_dataset", "original_sample_id"))
    fields: dict[str, Any] = {"groups": {"corpus": corpus}} if corpus else {}
    if sample:
        fields["sources"] = [f"{corpus}/{sample}"]
    if corpus.lower() == "kss":
        fields["speakers"] = ["kss"]
    elif "seoul" in corpus.lower() and (speaker := _SEOUL_SPEAKER.search(sample)):
        fields["speakers"] = [f"{corpus}/{speaker[0]}"]
    return fields


def mmau(data: Data) -> Iterator[Row]:
    """In any of its three layouts."""
    clips = {PurePosixPath(file).name: Media(data.data_set, file) for file in data.data_set.files}
    for row in data.rows(["choices", "answer"]):
        row = converted(row, _other_attributes)
        values = row.values
        # Its `task` is the domain: speech, sound or music.
        if (domain := text_of(values.get("task")).lower()) in ("sound", "music"):
            continue
        if domain != "speech":
            values[PROBLEM] = row.error(f"the task {domain!r} is not one of MMAU's: speech, sound, music.")
        if not (kind := column_name(text_of(values.get("sub_category")))):
            data.source.notes.append("MMAU items without a sub-category are counted in the `content` family.")
        clip = clips.get(PurePosixPath(text_of(values.get("audio_id"))).name)
        yield converted(
            row,
            task=f"mmau_{kind or 'speech'}",
            family="speaker" if kind in _MMAU_SPEAKER else "content",
            prompt=values.get("instruction") or values.get("question"),
            choices=without_labels(list_of(values["choices"], "|")),
            audio=values.get("context") or values.get("audio") or clip,
            groups={group: text_of(values[group]) for group in ("difficulty", "dataset") if values.get(group)},
        )


def _other_attributes(row: Row) -> dict[str, Any]:
    cell = row.values.get("other_attributes") or {}
    attributes = parsed_literal(cell.strip()) if isinstance(cell, str) else cell
    if not isinstance(attributes, dict):
        raise row.error("`other_attributes` is not a JSON object.")
    return {column_name(key): value for key, value in attributes.items()}
