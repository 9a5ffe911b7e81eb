"""KMMLU: four-option questions from Korean exams in 45 subjects, with worked examples in `dev`."""

import re
import unicodedata
from collections import defaultdict
from functools import partial
from pathlib import Path

from kspeech.builder.exams.exam import TABLES, Exam, choice_item, chosen_tasks, open_exam, rows_of
from kspeech.builder.recipes.request import BuildRequest
from kspeech.hub import DataSet
from kspeech.progress import tracked
from kspeech.published.options import text_of
from kspeech.records import Item
from kspeech.tables import Row, column_name

REPO = "HAERAE-HUB/KMMLU"
SHOTS = 5
MISSING_FIGURE = "missing-figure"

_OPTIONS = ("a", "b", "c", "d")
_FILE = re.compile(r"(?:.*/)?([^/]+)[-_/](test|dev)(?:-\d+-of-\d+[^/]*)?\.\w+", re.IGNORECASE)
_VOIDED = re.compile(r"문제 ?오류")
_FIGURE = re.compile(r"(?:다음|아래)의? (?:그림|도면|회로도|그래프)|그림(?:과 같|에서)")
# x cubed is stored as x3, and m squared as m2.
_FLATTENED = re.compile(r"(?<![A-Za-z])(?:[a-z]{1,3}|[XYZ])\d|[A-Za-z\d]\)\d")


def read(request: BuildRequest) -> Exam:
    data_set, exam = open_exam(request, REPO)
    files = _files(data_set)
    subjects = chosen_tasks(request, (subject for subject, split in files if split == "test"), "<Subject>-test.csv")
    for subject in tracked(subjects, "Reading KMMLU", len(subjects)):
        exam.items += _items(data_set, files[subject, "test"], subject, exam)
        if request.shots != 0:
            exam.examples[subject] = _items(data_set, files.get((subject, "dev"), []), subject, Exam())
    for item in exam.items:
        if MISSING_FIGURE in item.tags:
            exam.unspeakable[item.id] = "it refers to a figure that the data set lacks"
        elif any(map(_FLATTENED.search, [item.prompt or "", *item.choices])):
            exam.unspeakable[item.id] = "a formula has lost its exponents or subscripts"
    return exam


def _files(data_set: DataSet) -> dict[tuple[str, str], list[str]]:
    """By subject and split. A single file that is named otherwise is one subject's test questions."""
    files = defaultdict(list)
    for name in data_set.files:
        if (match := _FILE.fullmatch(name)) and name.lower().endswith(TABLES):
            files[column_name(match[1]), match[2].lower()].append(name)
        elif data_set.only_file:
            files[column_name(Path(name).stem), "test"].append(name)
    return dict(sorted(files.items()))


def _items(data_set: DataSet, names: list[str], subject: str, exam: Exam) -> list[Item]:
    rows = rows_of(data_set, names, exam, ("question", "answer", *_OPTIONS), ("category", "human_accuracy"))
    named = ((f"{subject}-{number:04d}", row) for number, row in enumerate(rows, 1))
    return exam.usable((item_id, partial(_item, row, item_id, subject, exam)) for item_id, row in named)


def _item(row: Row, item_id: str, subject: str, exam: Exam) -> Item | None:
    question = text_of(row.values["question"])
    choices, right = [text_of(row.values[column]) for column in _OPTIONS], _right_option(row)
    if _VOIDED.search(question):
        exam.leave_out(item_id, "source", "the examiners voided it, in a note that can give the answer away")
    elif not question or not all(choices) or len(set(choices)) < 2:
        exam.leave_out(item_id, "source", "the data set has lost its question or options")
    else:
        fields = {"id": item_id, "task": subject, "family": "kmmlu", "licence": "KMMLU"}
        tags = [MISSING_FIGURE] if _FIGURE.search(question) else []
        return choice_item(row, question, choices, right, tags=tags, human_error_rate=_error_rate(row), **fields)
    return None


def _right_option(row: Row) -> int:
    answer = text_of(row.values["answer"]).lower()
    for position, letter in enumerate(_OPTIONS):
        if answer in (letter, f"{position + 1}", f"{position + 1}.0"):
            return position
    raise row.error(f"the answer {answer!r:.60} is not 1, 2, 3 or 4.")


def _error_rate(row: Row) -> float | None:
    """The maths file has the last two columns the other way round. An accuracy of 0 stands for unknown."""
    for column in ("human_accuracy", "category"):
        cell = unicodedata.normalize("NFKC", text_of(row.values.get(column))).replace(",", ".")
        if re.fullmatch(r"\d*\.?\d+(?:[eE]-?\d+)?%?", cell):
            accuracy = float(cell.rstrip("%")) / (100 if cell.endswith("%") else 1)
            if accuracy > 1:
                raise row.error(f"the human accuracy {cell} is not between 0 and 1.")
            return round(1 - accuracy, 6) if accuracy else None
    return None
