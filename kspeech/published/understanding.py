"""KMMAU and the speech part of MMAU. They share no items, and meet only in what they ask of a listener."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from kspeech.hub import DataSet, Media
from kspeech.published.catalogue import Entry, Shelf
from kspeech.published.options import list_of, parsed_literal, text_of, without_labels
from kspeech.published.questions import Question, entries_of
from kspeech.tables import Row, column_name

KMMAU, MMAU = "KRAFTON/KMMAU", "gamma-lab-umd/MMAU-test-mini"

KMMAU_TASKS = {
    "age": ("speaker", 3),
    "gender": ("speaker", 2),
    "number_of_speakers": ("speaker", 4),
    "word_order": ("content", 4),
    "word_frequency_counting": ("content", 4),
    "fact_extraction": ("content", 4),
    "topic_summary": ("content", 4),
    "general_counting": ("content", 4),
    "role_profession": ("content", 4),
}
"""Each task's family and number of options."""

UNSORTED = "mmau_speech"
"""The task of MMAU items whose copy does not give their sub-category."""

# These turn on how people sound. MMAU's other speech questions turn on what is said.
_MMAU_SPEAKER = (
    "counting",
    "dissonant_emotion_interpretation",
    "emotion_flip_detection",
    "emotion_state_summarisation",
    "phonemic_stress_pattern_analysis",
)
_MMAU_DOMAINS = ("speech", "sound", "music")
_SEOUL_SPEAKER = re.compile(r"s\d{2}(?=[mf]\d{2}[mf]\d)")


def read_kmmau(shelf: Shelf, task: str) -> list[Entry]:
    found = shelf.find(KMMAU, lambda data_set: data_set.matching(f"{task}/test*.parquet"), task)
    return _entries(found, partial(_kmmau_questions, task=task))


def read_mmau(shelf: Shelf) -> list[Entry]:
    return _entries(shelf.find(MMAU, _mmau_files, "test_mini"), _mmau_questions)


def _entries(
    found: tuple[DataSet, list[str]] | None, read: Callable[[DataSet, str], Iterator[Question]]
) -> list[Entry]:
    return entries_of(question for name in found[1] for question in read(found[0], name)) if found else []


def _kmmau_questions(data_set: DataSet, name: str, task: str) -> Iterator[Question]:
    family, count = KMMAU_TASKS[task]
    for row in data_set.rows(name, ("id", "audio", "question", "answer")):
        question = _question(row, task, family, text_of(row.values["question"]), text_of(row.values["id"]))
        question.language, question.option_count = "ko", count
        question.media = Media(data_set, name, "audio", row.line)
        question.fields = {"licence": KMMAU, **_origin(row)}
        yield question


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


def _mmau_files(data_set: DataSet) -> list[str]:
    return data_set.matching("test?mini*.parquet") or data_set.matching("*test?mini*.json")


def _mmau_questions(data_set: DataSet, name: str) -> Iterator[Question]:
    clips = {PurePosixPath(file).name: file for file in data_set.files}
    for row in data_set.rows(name, ("choices", "answer")):
        values = _with_attributes(row)
        domain = text_of(values.get("task")).lower()
        if domain not in _MMAU_DOMAINS:
            raise row.error(f"the task {domain!r} is not one of MMAU's: {', '.join(_MMAU_DOMAINS)}.")
        if domain != "speech":
            continue
        kind = column_name(text_of(values.get("sub_category")))
        task, family = f"mmau_{kind}" if kind else UNSORTED, "speaker" if kind in _MMAU_SPEAKER else "content"
        text = text_of(values.get("instruction") or values.get("question"))
        question = _question(row, task, family, text, text_of(values.get("id")))
        if column := next((column for column in ("context", "audio") if column in row.values), None):
            question.media = Media(data_set, name, column, row.line)
        elif clip := clips.get(PurePosixPath(text_of(values.get("audio_id"))).name):
            question.media = Media(data_set, clip)
        groups = {group: text_of(values[group]) for group in ("difficulty", "dataset") if values.get(group)}
        question.fields = {"licence": MMAU, "groups": groups}
        yield question


def _with_attributes(row: Row) -> dict[str, Any]:
    cell = row.values.get("other_attributes") or {}
    attributes = parsed_literal(cell.strip()) if isinstance(cell, str) else cell
    if not isinstance(attributes, dict):
        raise row.error("`other_attributes` is not a JSON object.")
    return row.values | {column_name(key): value for key, value in attributes.items()}


def _question(row: Row, task: str, family: str, text: str, own_id: str) -> Question:
    question = Question(row, task, family, "choice", text, id=own_id, written=True)
    question.choices = without_labels(list_of(row.values.get("choices"), "|"))
    question.answers = list(filter(None, [text_of(row.values["answer"])]))
    return question
