"""What each exam's reader gives, and what the readers have in common."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from kspeech.bench import LeftOut
from kspeech.builder.recipes.request import BuildRequest
from kspeech.errors import BadInput, unknown_name
from kspeech.hub import HUB, DataSet, open_data_set
from kspeech.progress import say
from kspeech.published.options import MAX_QUESTION_CHARACTERS
from kspeech.published.own import mistaken_note
from kspeech.records import OPTION_LABELS, Item
from kspeech.scorers import item_problem
from kspeech.tables import TABLE_SUFFIXES, Row, column_name, mistaken_names

TABLES = (".parquet", *TABLE_SUFFIXES)


@dataclass
class Exam:
    """An item's `prompt` is the bare question here. The recipe adds worked examples and requests."""

    items: list[Item] = field(default_factory=list)
    revisions: dict[str, str] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    may_improve: bool = False
    """Another build could give more: an image was lost, or files that no option names were read."""
    unspeakable: dict[str, str] = field(default_factory=dict)
    """By id, the reasons that only the exam's own reader knows."""
    examples: dict[str, list[Item]] = field(default_factory=dict)
    """By task, the worked examples that the exam provides."""
    add_images: Callable[[Sequence[Item], Path], list[Item]] | None = None
    """Puts these items' images in a bench folder, and gives the items with them."""

    def leave_out(self, item_id: str, stage: str, reason: str, detail: str | None = None) -> None:
        entry = LeftOut(id=item_id, stage=stage, reason=reason, language="ko")
        self.left_out.append(entry.model_copy(update={"detail": detail}) if detail else entry)

    def usable(self, rows: Iterable[tuple[str, Callable[[], Item | None]]]) -> list[Item]:
        """The item of each id's row. One that cannot be used is left out; many show a form that is not known."""
        items, problems = [], {}
        for item_id, make in rows:
            try:
                items.append(make())
            except BadInput as error:
                problems[item_id] = error
        if problems and (not items or len(problems) > max(1, len(items) / 10)):
            raise next(iter(problems.values()))
        for item_id, problem in problems.items():
            self.leave_out(item_id, "source", "its row cannot be used", str(problem))
        return list(filter(None, items))


def open_exam(request: BuildRequest, repo: str) -> tuple[DataSet, Exam]:
    if request.source is None:
        say(f"No --source was given and exams have no bundled samples, so {repo} is read from the hub.")
    data_set = open_data_set(repo, request.source or HUB)
    return data_set, Exam(revisions={repo: data_set.revision})


def tables_in(data_set: DataSet, *patterns: str) -> list[str]:
    """The tables that fit the first pattern that any fits, or the one file that the user named."""
    for pattern in patterns:
        if found := [name for name in data_set.matching(pattern) if name.lower().endswith(TABLES)]:
            return found
    return list(data_set.files) if data_set.only_file else []


def rows_of(
    data_set: DataSet, names: Sequence[str], exam: Exam, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[Row]:
    """Of the files that together hold one table. Neither an empty one nor a second copy passes unnoticed."""
    if len({Path(name).suffix.lower() for name in names}) > 1:
        raise BadInput(f"one table is there in two formats: {', '.join(names[:4])}. Keep one.", data_set.name)
    for name in names:
        rows = data_set.rows(name, required)
        if (first := next(rows, None)) is None:
            raise BadInput(f"{name} has no rows.", data_set.name)
        exam.notes += mistaken_note(mistaken_names(first.values, [*required, *optional]), first.path)
        yield first
        yield from rows


def chosen_tasks(request: BuildRequest, found: Iterable[str], expected: str) -> list[str]:
    """The tasks that were asked for, spelled in any way, among those that the source has."""
    known = list(dict.fromkeys(found))
    if not known:
        raise BadInput(f"found no {request.bench} items. Expected {expected}.", request.source or HUB)
    if unknown := [task for task in request.tasks if column_name(task) not in known]:
        raise unknown_name(f"{request.bench} task in this source", unknown[0], known)
    return replace(request, tasks=[column_name(task) for task in request.tasks]).chosen_tasks(known)


def exam_item(row: Row, question: str, **fields: Any) -> Item:
    if not question:
        raise row.error("the question is empty.")
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise row.error(f"the question is over the limit of {MAX_QUESTION_CHARACTERS:,} characters.")
    values = {"language": "ko", "prompt": question, "sources": [fields["id"]], **fields}
    item = replace(row, values=values).parsed(Item)
    if problem := item_problem(item):
        raise row.error(problem)
    return item


def choice_item(row: Row, question: str, choices: Sequence[str], right: int, **fields: Any) -> Item:
    """An option that is repeated is shown once, or a right reply could be marked wrong."""
    if not all(choices):
        raise row.error(f"option {OPTION_LABELS[min(choices.index(''), 25)]} is empty.")
    distinct = list(dict.fromkeys(choices))
    return exam_item(row, question, scorer="choice", choices=distinct, answers=[choices[right]], **fields)
