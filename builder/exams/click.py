"""CLIcK: questions on Korean culture and language, in 11 categories."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from kspeech.builder.exams.exam import Exam, choice_item, chosen_tasks, open_exam, rows_of, tables_in
from kspeech.builder.recipes.request import BuildRequest
from kspeech.errors import BadInput
from kspeech.hub import DataSet
from kspeech.published.options import Gold, gold_readings, list_of, text_of
from kspeech.published.questions import UniqueIds
from kspeech.records import Item
from kspeech.tables import column_name

REPO = "EunsuKim/CLIcK"
UNCATEGORIZED = "uncategorized"
AREAS = {
    **dict.fromkeys(
        ("society", "history", "tradition", "law", "geography", "politics", "economy", "popular"), "culture"
    ),
    **dict.fromkeys(("textual", "grammar", "functional"), "language"),
}


def read(request: BuildRequest) -> Exam:
    data_set, exam = open_exam(request, REPO)
    # The authors' repository has a file per category and exam. The hub's single table has no categories.
    by_category = [name for name in data_set.matching("*.json") if _category_of(data_set, name)]
    unique = UniqueIds()
    names = by_category or tables_in(data_set, "train*")
    items = [item for name in names for item in exam.usable(_items(data_set, name, unique, exam))]
    tasks = chosen_tasks(request, (item.task for item in items), "Dataset/<area>/<category>/*.json or train*.parquet")
    exam.items = _with_repeats_linked([item for item in items if item.task in tasks])
    if UNCATEGORIZED in tasks:
        exam.notes.append(
            "This copy of CLIcK has no categories. For them, give --source a clone of its GitHub repository."
        )
    return exam


def _category_of(data_set: DataSet, name: str) -> str | None:
    path = data_set.only_file or Path(data_set.name, name)
    return _category_in(path.stem) or _category_in(path.absolute().parent.name)


def _category_in(label: str) -> str | None:
    first = column_name(label).removeprefix("korean_").partition("_")[0]
    return first if first in AREAS else None


def _items(data_set: DataSet, name: str, unique: UniqueIds, exam: Exam) -> Iterator[tuple[str, Callable[[], Item]]]:
    rows = list(rows_of(data_set, [name], exam, ("id", "question", "choices", "answer"), ("paragraph", "category")))
    golds = [Gold(row, text_of(row.values["answer"]), list_of(row.values["choices"], "|")) for row in rows]
    category = _category_of(data_set, name)
    for gold, right in zip(golds, gold_readings(golds), strict=True):
        values = gold.row.values
        task = category or _category_in(text_of(values.get("category"))) or UNCATEGORIZED
        # The same id means different questions in different categories.
        item_id = unique(f"{task}-{text_of(values['id'])}")
        yield item_id, partial(_item, gold, right, item_id, task)


def _item(gold: Gold, right: int | BadInput, item_id: str, task: str) -> Item:
    if isinstance(right, BadInput):
        raise right
    question, passage = (text_of(gold.row.values.get(column)) for column in ("question", "paragraph"))
    fields = {"id": item_id, "task": task, "family": "click", "licence": "CLIcK"}
    groups = {"area": AREAS[task]} if task in AREAS else {}
    prompt = f"{passage}\n\n{question}".strip() if question else ""
    return choice_item(gold.row, prompt, gold.choices, right, groups=groups, **fields)


def _with_repeats_linked(items: list[Item]) -> list[Item]:
    """A question that is there twice stays twice, with one source, so that intervals count it once."""
    first: dict[str, str] = {}
    letters = ("".join("".join([item.prompt or "", *item.choices]).split()) for item in items)
    sources = (first.setdefault(text, item.id) for text, item in zip(letters, items, strict=True))
    return [item.model_copy(update={"sources": [source]}) for item, source in zip(items, sources, strict=True)]
