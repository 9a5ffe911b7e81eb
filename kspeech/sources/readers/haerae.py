"""HAE-RAE Bench 1.1: each query is a finished prompt, which is taken apart into question and options."""

import re
from collections.abc import Iterator
from typing import Any

from kspeech.files.tables import Row, column_name
from kspeech.sources.data import Data, converted
from kspeech.sources.options import list_of, split_options, text_of, without_labels

_MULTIPLE_CHOICE = (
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
_DENOISING = ("lyrics_denoising", "proverbs_denoising")

_ANSWER_CUE = re.compile(r"###\s?정답\s?[:：]?\Z")
_OPTIONS_HEADING = re.compile(r"###[^\n#:：]{0,20}[:：]?\Z|###\s?선택지\s?[:：][^#]*\Z")
_HEADING_MARK = re.compile(r"###\s?(?:(?:질문|문제)\s?[:：]\s?)?")


def read(data: Data) -> Iterator[Row]:
    files = _files(data)
    data.source.versions |= dict.fromkeys(files, data.task.version)
    for task in filter(data.request.wants, files):
        if task in _DENOISING and not data.request.tasks:
            data.source.notes.append(
                f"{task} has no published scoring and is not built. Name it in --tasks to have it judged."
            )
            continue
        for number, row in enumerate(data.rows(("query", "answer"), ["options"], files[task]), 1):
            item_id, query = f"{task}-{number:04d}", _ANSWER_CUE.sub("", text_of(row.values["query"])).strip()
            row = converted(row, id=item_id, task=task, query=query)
            if task in _DENOISING:
                data.source.unspeakable[item_id] = "it asks to restore misspelled text"
                yield converted(row, scorer="reference", prompt=_without_marks(query), answer=[row.values["answer"]])
            else:
                yield converted(row, _as_choice, scorer="choice")


def _files(data: Data) -> dict[str, list[str]]:
    known = (*_MULTIPLE_CHOICE, *_DENOISING)
    if path := data.data_set.only_file:
        named = (task for task in known if column_name(path.stem).startswith(task) or path.parent.name == task)
        return {next(named, column_name(path.stem)): data.files}
    return {task: names for task in known if (names := data.data_set.tables(f"{task}/test*", f"{task}[-_.]*"))}


def _as_choice(row: Row) -> dict[str, Any]:
    """The query is a finished prompt. Its own (A) to (E) are what the answer refers to."""
    query, listed = row.values["query"], without_labels(list_of(row.values.get("options"), "|"))
    options = split_options(query, len(listed) or None) or split_options(query)
    if options is None or "(A)" not in query[len(options.stem) :]:
        if len(listed) < 2:
            raise row.error(f"found the options neither in `options` nor in the query {query!r:.300}.")
        return {"prompt": _without_marks(_OPTIONS_HEADING.sub("", query)), "choices": listed}
    whole_last = len(listed) == len(options.choices) and options.after and listed[-1].endswith(options.after)
    stem = _OPTIONS_HEADING.sub("", options.stem).strip()
    prompt, choices = (stem, listed) if whole_last else (f"{stem}\n{options.after}", options.choices)
    return {"prompt": _without_marks(prompt), "choices": choices}


def _without_marks(text: str) -> str:
    return "\n".join(line.strip() for line in _HEADING_MARK.sub("\n", text).split("\n") if line.strip())
