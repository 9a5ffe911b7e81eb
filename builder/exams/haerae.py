"""HAE-RAE Bench 1.1: Korean vocabulary, history, general knowledge and reading."""

import re
from functools import partial

from kspeech.builder.exams.exam import Exam, choice_item, chosen_tasks, exam_item, open_exam, rows_of, tables_in
from kspeech.builder.recipes.request import BuildRequest
from kspeech.hub import DataSet
from kspeech.published.options import list_of, split_options, text_of, without_labels
from kspeech.records import OPTION_LABELS, Item
from kspeech.tables import Row, column_name

REPO = "HAERAE-HUB/HAE_RAE_BENCH_1.1"
MULTIPLE_CHOICE = (
    "standard_nomenclature",
    "loan_words",
    "rare_words",
    "general_knowledge",
    "history",
    "correct_definition_matching",
    "date_understanding",
    "reading_comprehension",
    "csat_geo",
    "csat_law",
    "csat_socio",
)
DENOISING = ("lyrics_denoising", "proverbs_denoising")

_ANSWER_CUE = re.compile(r"###\s?정답\s?[:：]?\Z")
_OPTIONS_HEADING = re.compile(r"###[^\n#:：]{0,20}[:：]?\Z|###\s?선택지\s?[:：][^#]*\Z")
_HEADING_MARK = re.compile(r"###\s?(?:(?:질문|문제)\s?[:：]\s?)?")


def read(request: BuildRequest) -> Exam:
    data_set, exam = open_exam(request, REPO)
    files = _files(data_set)
    for task in chosen_tasks(request, files, "a Parquet file for each task, such as history/test-*.parquet"):
        if task in DENOISING and not request.tasks:
            exam.notes.append(
                f"{task} has no published scoring and is not built. Name it in --tasks to have it judged."
            )
            continue
        rows = rows_of(data_set, files[task], exam, ("query", "answer"), ["options"])
        items = exam.usable((f"{task}-{n:04d}", partial(_item, row, task, n)) for n, row in enumerate(rows, 1))
        exam.items += items
        exam.unspeakable |= {item.id: "it asks to restore misspelled text" for item in items if task in DENOISING}
    return exam


def _files(data_set: DataSet) -> dict[str, list[str]]:
    known = (*MULTIPLE_CHOICE, *DENOISING)
    if path := data_set.only_file:
        named = (task for task in known if column_name(path.stem).startswith(task) or path.parent.name == task)
        return {next(named, column_name(path.stem)): list(data_set.files)}
    found = {task: tables_in(data_set, f"{task}/test*", f"{task}[-_.]*") for task in known}
    return {task: names for task, names in found.items() if names}


def _item(row: Row, task: str, number: int) -> Item:
    fields = {"id": f"{task}-{number:04d}", "task": task, "family": "haerae", "licence": "HAE-RAE Bench"}
    query, answer = _ANSWER_CUE.sub("", text_of(row.values["query"])).strip(), text_of(row.values["answer"])
    if task in DENOISING:
        return exam_item(row, _without_marks(query), scorer="reference", answers=[answer], **fields)
    question, choices = _taken_apart(row, query)
    labels = list(OPTION_LABELS[: len(choices)])
    if (label := answer.strip("() ").upper()) not in labels:
        raise row.error(f"the answer {answer!r:.60} is not one of (A) to ({labels[-1]}).")
    return choice_item(row, question, choices, labels.index(label), **fields)


def _taken_apart(row: Row, query: str) -> tuple[str, list[str]]:
    """The query is a finished prompt. Its own (A) to (E) are what the answer refers to."""
    listed = without_labels(list_of(row.values.get("options"), "|"))
    options = split_options(query, len(listed) or None) or split_options(query)
    if options is None or "(A)" not in query[len(options.stem) :]:
        if len(listed) < 2:
            raise row.error(f"found the options neither in `options` nor in the query {query!r:.300}.")
        return _without_marks(_OPTIONS_HEADING.sub("", query)), listed
    whole_last = len(listed) == len(options.choices) and options.after and listed[-1].endswith(options.after)
    stem = _OPTIONS_HEADING.sub("", options.stem).strip()
    return (
        (_without_marks(stem), listed) if whole_last else (_without_marks(f"{stem}\n{options.after}"), options.choices)
    )


def _without_marks(text: str) -> str:
    return "\n".join(line.strip() for line in _HEADING_MARK.sub("\n", text).split("\n") if line.strip())
