"""KMMMU: questions from Korean exams, each built around images."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from kspeech.answers.number import number_of
from kspeech.answers.selection import labels_of
from kspeech.builder.exams.exam import Exam, choice_item, chosen_tasks, exam_item, open_exam, rows_of, tables_in
from kspeech.builder.exams.images import ImageLost, Loss, fetch_image, store_image
from kspeech.builder.exams.labels import is_tag, labels_in
from kspeech.builder.recipes.request import BuildRequest
from kspeech.calls import in_parallel
from kspeech.hub import DataSet
from kspeech.progress import tracked
from kspeech.published.options import list_of, parsed_literal, split_options, text_of
from kspeech.published.questions import UniqueIds
from kspeech.records import OPTION_LABELS, Item
from kspeech.tables import Row

REPO = "HAERAE-HUB/KMMMU"

# The card does not list the labels. The first pattern that fits decides.
_TYPES = {
    "multiple_answer": r"복수|다중|multi(?:ple)?[ _-]?(?:answer|select|response)|multiple[ _-]choice.{0,3}multi",
    "single_choice": r"객관식|단일|선다|single|choice",
    "numeric": r"숫자|수치|수식|계산|numer|number",
    "essay": r"서술|논술|essay|descript",
    "short_text": r"단답|주관식|short|text",
}
_GROUP_COLUMNS = ("discipline", "subject", "category", "visual_type", "image_type", "difficulty", "subset")
_OWN_FILE = re.compile(rf"https://huggingface\.co/datasets/{REPO}/resolve/[^/]+/([^?#]+)", re.IGNORECASE)
_FETCHED_AT_ONCE = 8


def read(request: BuildRequest) -> Exam:
    data_set, exam = open_exam(request, REPO)
    files = tables_in(data_set, "kmmmu.csv", "kmmmu*", "train*.parquet")
    rows = rows_of(
        data_set, files, exam, ("question", "answer", "question_type", "image_link"), ("id", *_GROUP_COLUMNS)
    )
    unique, links = UniqueIds(), {}

    def item_of(row: Row, item_id: str) -> Item:
        links[item_id] = _links(row)
        return _item(row, item_id)

    named = ((unique(text_of(row.values.get("id")) or f"kmmmu-{n:04d}"), row) for n, row in enumerate(rows, 1))
    exam.items = exam.usable((item_id, partial(item_of, row, item_id)) for item_id, row in named)
    tasks = chosen_tasks(request, (item.task for item in exam.items), "kmmmu.csv")
    exam.items = [item for item in exam.items if item.task in tasks]
    exam.add_images = partial(_with_images, links=links, data_set=data_set, exam=exam)
    return exam


def _item(row: Row, item_id: str) -> Item:
    label, question, answer = (text_of(row.values[column]) for column in ("question_type", "question", "answer"))
    task = next((task for task, pattern in _TYPES.items() if re.search(pattern, label, re.IGNORECASE)), None)
    if task is None:
        raise row.error(f"the question type {label!r:.60} is none of: {', '.join(_TYPES)}.")
    columns = [column for column in row.values if column in _GROUP_COLUMNS or is_tag(column)]
    fields: dict[str, Any] = {"id": item_id, "task": task, "family": "kmmmu", "licence": "KMMMU"}
    fields |= labels_in(row, columns)
    if not answer:
        return exam_item(row, question, scorer="reference", skip="the data set has no answer for it", **fields)
    options = split_options(question) if task == "single_choice" else None
    if options and options.stem and not options.after and (right := _right_option(answer, options.choices)) is not None:
        return choice_item(row, options.stem, options.choices, right, **fields)
    scorer = _scorer(task, answer)
    answers = list_of(answer) if scorer in ("selection", "short") else [answer]
    return exam_item(row, question, scorer=scorer, answers=answers or [answer], **fields)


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


def _with_images(
    items: Sequence[Item], folder: Path, links: Mapping[str, list[str]], data_set: DataSet, exam: Exam
) -> list[Item]:
    """An item that has lost an image stays in the bench as skipped, so that coverage shows the loss."""
    wanted = list(dict.fromkeys(link for item in items for link in links[item.id]))
    fetched = in_parallel(partial(_stored, data_set=data_set, folder=folder), wanted, _FETCHED_AT_ONCE)
    outcomes = dict(tracked(fetched, "Fetching images", len(wanted)))
    lost = {link: outcome for link in wanted if isinstance(outcome := outcomes[link], Loss)}
    exam.failed += [f"{link}: {loss.reason}" for link, loss in lost.items() if loss.may_return]
    pictured = []
    for item in items:
        gone = [link for link in links[item.id] if link in lost]
        fields: dict[str, Any] = {"images": [outcomes[link] for link in links[item.id] if link not in lost]}
        if gone:
            fields |= {"skip": f"an image is lost: {lost[gone[0]].reason}", "lost_images": gone}
        pictured.append(item.model_copy(update=fields))
    if lost:
        exam.may_improve = True
        reasons = Counter(loss.reason for loss in lost.values()).most_common(3)
        skipped = sum(any(link in lost for link in links[item.id]) for item in items)
        exam.notes.append(
            f"{len(lost)} of {len(wanted)} images are lost, so {skipped} items are skipped: "
            + "; ".join(f"{count} × {reason}" for reason, count in reasons)
        )
    return pictured


def _stored(link: str, data_set: DataSet, folder: Path) -> str | Loss:
    """A link into the data set itself is read from the same copy, at the same revision."""
    name = unquote(own[1]) if (own := _OWN_FILE.match(link)) else link
    try:
        return store_image(data_set.path(name).read_bytes() if name in data_set.files else fetch_image(link), folder)
    except ImageLost as error:
        return error.loss
