"""KMMLU: a file for each subject, and rows that have lost their figures, formulas or options."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kspeech.files.tables import Row, column_name
from kspeech.progress import tracked
from kspeech.sources.data import Data, converted
from kspeech.sources.mapper import LEFT_OUT
from kspeech.sources.options import text_of

_FILE = re.compile(r"(?:.*/)?([^/]+)[-_/](?:test|dev)(?:-\d+-of-\d+[^/]*)?\.\w+", re.IGNORECASE)
_FIGURE = re.compile(r"(?:다음|아래)의? (?:그림|도면|회로도|그래프)|그림(?:과 같|에서)")
# x cubed is stored as x3, and m squared as m2.
_FLATTENED = re.compile(r"(?<![A-Za-z])(?:[a-z]{1,3}|[XYZ])\d|[A-Za-z\d]\)\d")


def read(data: Data) -> Iterator[Row]:
    subjects = defaultdict(list)
    for name in data.files:
        # A single file that is named otherwise is one subject's test questions.
        if (match := _FILE.fullmatch(name)) or data.data_set.only_file:
            subjects[column_name(match[1] if match else Path(name).stem)].append(name)
    wanted = sorted(filter(data.request.wants, subjects))
    data.source.versions |= dict.fromkeys(subjects, data.task.version)
    for subject in tracked(wanted, "Reading KMMLU", len(wanted)):
        rows = data.rows(("question", "answer", *"abcd"), ("category", "human_accuracy"), subjects[subject])
        for number, row in enumerate(rows, 1):
            item_id = f"{subject}-{number:04d}"
            question, *choices = (text_of(row.values[each]) for each in ("question", *"abcd"))
            fields: dict[str, Any] = {"id": item_id, "task": subject}
            if not question or not all(choices) or len(set(choices)) < 2:
                fields[LEFT_OUT] = "the data set has lost its question or options"
            elif _FIGURE.search(question):
                fields["tags"] = ["missing-figure"]
                data.source.unspeakable[item_id] = "it refers to a figure that the data set lacks"
            elif any(map(_FLATTENED.search, [question, *choices])):
                data.source.unspeakable[item_id] = "a formula has lost its exponents or subscripts"
            yield converted(row, _error_rate, **fields, answer=text_of(row.values["answer"]).removesuffix(".0"))


def _error_rate(row: Row) -> dict[str, Any]:
    """The maths file has the last two columns the other way round. An accuracy of 0 stands for unknown."""
    for column in ("human_accuracy", "category"):
        cell = unicodedata.normalize("NFKC", text_of(row.values.get(column))).replace(",", ".")
        if re.fullmatch(r"\d*\.?\d+(?:[eE]-?\d+)?%?", cell):
            accuracy = float(cell.rstrip("%")) / (100 if cell.endswith("%") else 1)
            if accuracy > 1:
                raise row.error(f"the human accuracy {cell} is not between 0 and 1.")
            return {"human_error_rate": round(1 - accuracy, 6) if accuracy else None}
    return {}
