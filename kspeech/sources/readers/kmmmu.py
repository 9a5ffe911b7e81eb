"""KMMMU: questions built around linked images, whose type decides how they are marked."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from urllib.parse import unquote

from kspeech.files.tables import Row
from kspeech.records import OPTION_LABELS
from kspeech.scorers.reading.number import number_of
from kspeech.scorers.reading.selection import labels_of
from kspeech.sources.data import Data, converted
from kspeech.sources.data_set import DataSet, Media
from kspeech.sources.images import Picture, fetch_image
from kspeech.sources.labels import is_tag, labels_in
from kspeech.sources.options import list_of, parsed_literal, split_options, text_of

# The card does not list the labels. The first pattern that fits decides.
_TYPES = {
    "multiple_answer": r"복수|다중|multi(?:ple)?[ _-]?(?:answer|select|response)|multiple[ _-]choice.{0,3}multi",
    "single_choice": r"객관식|단일|선다|single|choice",
    "numeric": r"숫자|수치|수식|계산|numer|number",
    "essay": r"서술|논술|essay|descript",
    "short_text": r"단답|주관식|short|text",
}
_GROUP_COLUMNS = ("discipline", "subject", "category", "visual_type", "image_type", "difficulty", "subset")
_OWN_FILE = re.compile(r"https://huggingface\.co/datasets/HAERAE-HUB/KMMMU/resolve/[^/]+/([^?#]+)", re.IGNORECASE)


def read(data: Data) -> Iterator[Row]:
    rows = data.rows(("question", "answer", "question_type", "image_link"), ("id", *_GROUP_COLUMNS))
    for number, row in enumerate(rows, 1):
        item_id = text_of(row.values.get("id")) or f"kmmmu-{number:04d}"
        yield converted(row, partial(_fields, data_set=data.data_set), id=item_id)


def _fields(row: Row, data_set: DataSet) -> dict[str, Any]:
    label, question, answer = (text_of(row.values[column]) for column in ("question_type", "question", "answer"))
    task = next((task for task, pattern in _TYPES.items() if re.search(pattern, label, re.IGNORECASE)), None)
    if task is None:
        raise row.error(f"the question type {label!r:.60} is none of: {', '.join(_TYPES)}.")
    if not question:
        raise row.error("the question is empty.")
    fields = labels_in(row, [column for column in row.values if column in _GROUP_COLUMNS or is_tag(column)])
    fields |= {"task": task, "prompt": question, "images": [_image(link, data_set) for link in _links(row)]}
    if not answer:
        return fields | {"scorer": "reference", "skip": "the data set has no answer for it"}
    options = split_options(question) if task == "single_choice" else None
    if options and options.stem and not options.after and (right := _right_option(answer, options.choices)) is not None:
        choices = options.choices
        return fields | {"scorer": "choice", "prompt": options.stem, "choices": choices, "answers": [choices[right]]}
    scorer = _scorer(task, answer)
    answers = list_of(answer) if scorer in ("selection", "short") else []
    return fields | {"scorer": scorer, "answers": answers or [answer]}


def _right_option(answer: str, choices: Sequence[str]) -> int | None:
    """A gold answer that reads as a label is one, even where an option has the same text."""
    labels = labels_of([answer]) if len(answer.strip("().번 ")) == 1 else None
    for series in ("123456789", OPTION_LABELS):
        if labels and (position := series.find(min(labels))) in range(len(choices)):
            return position
    return choices.index(answer) if answer in choices else None


def _scorer(task: str, answer: str) -> str:
    """What no rule can mark, such as a formula, goes to the judge."""
    if task in ("single_choice", "multiple_answer"):
        several_digits = re.search(r"\d\d|\d\.\d", answer)
        return "selection" if labels_of(list_of(answer)) and not several_digits else "reference"
    if task == "numeric":
        return "number" if number_of(answer) is not None else "reference"
    return "short" if task == "short_text" else "reference"


def _links(row: Row) -> list[str]:
    cell = row.values["image_link"]
    if isinstance(cell, str) and cell.startswith("[") and not isinstance(parsed_literal(cell), list):
        raise row.error(f"`image_link` is not a list of quoted links: {cell!r:.200}.")
    return list_of(cell)


def _image(link: str, data_set: DataSet) -> Media | Picture:
    """A link into the data set itself is read from the same copy, at the same revision."""
    name = unquote(own[1]) if (own := _OWN_FILE.match(link)) else link
    return Media(data_set, name, name=link) if name in data_set.files else Picture(link, partial(fetch_image, link))
