"""A user's own questions, in a table with whatever column names came naturally."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from kspeech.files import read_text
from kspeech.files.tables import JSON_SUFFIXES, Row, column_name, mistaken_names, read_rows
from kspeech.records import gender_of
from kspeech.scorers import scorer_named
from kspeech.sources.benchmark import Task
from kspeech.sources.data import rows_below_any
from kspeech.sources.data_set import DataSet
from kspeech.sources.mapper import map_rows
from kspeech.sources.options import (
    USUAL_FORMS,
    list_of,
    options_in_cell,
    split_options,
    text_of,
    without_labels,
    yes_or_no,
)
from kspeech.sources.readers.voicebench import constraints_in
from kspeech.sources.source import Source

_NAMES = {
    "question": "prompt instruction text query input stem questions question_stem question_text transcript 질문 문제",
    "choices": "options 보기 선택지",
    "answer": "answers reference references target gold label correct gt solution expected 정답 답 모범_답안",
    "aliases": "alias accepted_answers 별칭",
    "id": "key qid question_id item_id 번호",
    "task": "subset 과제",
    "passage": "context paragraph 지문",
    "audio": "audio_path audio_file audio_filename file_name file recording wav 음성",
    "speaker": "speaker_id 화자",
    "gender": "sex speaker_gender 성별",
    "age": "speaker_age 나이 연령",
    "accent": "speaker_accent 억양",
}
_ALIASES = {other: name for name, others in _NAMES.items() for other in others.split()}
_ANSWER_COLUMN = re.compile(
    r"(?:correct|right|true|gold|golden|expected|reference|final|target|gt)_?(?:answers?|ans|option|choice|label|letter)"
    r"|ground_?truths?(?:_?(?:answers?|label))?|answer_?(?:key|label|letter|text)|ans|expected_?output|정답_?번호"
)
_OPTION_WORD = r"(?:(?:answer_?)?(?:option|choice)s?|answer|ans|opt?|alternative|candidate|보기|선택지|선지|답지|답)"
_OPTION_COLUMN = re.compile(
    rf"(?:{_OPTION_WORD}_?#?)?[(\[]?([a-j]|\d\d?|[가나다라마])[)\]]?[.:]?_?번?(?:_?(?:{_OPTION_WORD}|text))?"
)
_OTHER_COLUMNS = "family scorer language constraints instruction_id_list kwargs subtask category emotion"
_FAMILIES: dict[str, str] = {
    "rating": "open-ended",
    "short": "short-answer",
    "reference": "short-answer",
    "number": "reasoning",
    "choice": "knowledge",
    "yes_no": "reasoning",
    "ifeval": "instruction-following",
    "refusal": "safety",
}


def own_rows(path: Path) -> list[Row]:
    """The rows below the header that names a column of questions. None where no header does."""
    if path.suffix.lower() in JSON_SUFFIXES:
        return list(read_rows(path))
    names = ["question", *_NAMES["question"].split(), "goal", "qtext", "context"]
    if path.suffix.lower() != ".xlsx":
        # Asking for a column that is not there could make the reader take the wrong separator.
        cells = set(map(column_name, re.split(r'[,;|\t\n"]', read_text(path)[:100_000])))
        names = [name for name in names if name in cells]
    return rows_below_any(partial(read_rows, path), [[name] for name in names])


def own_items(rows: list[Row], terms: Task, data_set: DataSet, subsets: Mapping[str, Task], task: str | None) -> Source:
    """`task` is for rows that name none. Without it, they get the name of their family."""
    renamed = list(map(_renamed, rows))
    fields = [replace(row, values=_fields(row, subsets, text_of(row.values.get("task")) or task)) for row in renamed]
    _refuse_unclear_indices(renamed, fields)
    keys = {"answer_format": USUAL_FORMS, "task_in_id": True, "rewrite_options": True}
    source = map_rows(terms.model_copy(update=keys), fields, data_set)
    source.note_unused(_unused_columns(rows), rows[0].path.name)
    return source


def _refuse_unclear_indices(rows: list[Row], fields: list[Row]) -> None:
    """People number options from 1, and programs often from 0. A JSON file has to show which it does."""
    given = ((row, row.values.get("answer"), each.values["choices"]) for row, each in zip(rows, fields, strict=True))
    indexed = [(row, at, choices) for row, at, choices in given if choices and type(at) is int and not _labelled(row)]
    inner = all(0 < answer < len(choices) for _, answer, choices in indexed)
    if indexed and inner and not all(str(answer) in choices for _, answer, choices in indexed):
        problem = f"the answer {indexed[0][1]} could count the options from 0 or from 1."
        raise indexed[0][0].error(f"{problem} Give each answer as a letter or as the option's text.")


def _unused_columns(rows: list[Row]) -> dict[str, str]:
    """The columns that hold something, are not read, and look as if they were meant to be."""
    used = {*_NAMES, *_OTHER_COLUMNS.split()}
    unread: dict[str, None] = {}
    for row in rows:
        read = {*used, *_read_as(row), *(() if text_of(_renamed(row).values.get("choices")) else _labelled(row))}
        unread |= dict.fromkeys(name for name, cell in row.values.items() if name not in read and text_of(cell))
    meant = mistaken_names(unread, used) | {name: "choices" for name in unread if _option_label(name)}
    return meant | {name: proper for name in unread if (proper := _proper_name(name))}


def has_questions(row: Row) -> bool:
    return any(_ALIASES.get(name, name) == "question" for name in row.values)


def _proper_name(column: str) -> str | None:
    return "answer" if _ANSWER_COLUMN.fullmatch(column) else _ALIASES.get(column)


def _read_as(row: Row) -> dict[str, str]:
    """The filled columns under another name. One under the proper name wins over them."""
    named = ((column, _proper_name(column)) for column, cell in row.values.items() if text_of(cell))
    return {column: name for column, name in named if name and name not in row.values}


def _renamed(row: Row) -> Row:
    values, read_as = dict(row.values), _read_as(row)
    for name in dict.fromkeys(read_as.values()):
        given = [column for column in read_as if read_as[column] == name]
        if given == ["instruction", "input"]:
            values["instruction"] = f"{text_of(values['instruction'])}\n{text_of(values[given.pop()])}"
        if len(given) > 1:
            raise row.error(f"both `{given[0]}` and `{given[1]}` could be the {name}. Name the right one `{name}`.")
        values[name] = values[given[0]]
    return replace(row, values=values)


def _fields(row: Row, subsets: Mapping[str, Task], task: str | None) -> dict[str, Any]:
    values = row.values
    if isinstance(values.get("question"), dict | list):
        raise row.error("the question must be text.")
    if text_of(values.get("language")).lower() in ("ko", "korean", "한국어"):
        raise row.error("this item is Korean, and source items are English.")
    text, choices, constraints = text_of(values.get("question")), _choices(row), constraints_in(row)
    subset = next((each.fields for name, each in subsets.items() if column_name(name) == column_name(task or "")), {})
    answer = values.get("answer")
    if isinstance(answer, dict):
        # As in TriviaQA and SQuAD.
        parts = {column_name(key): value for key, value in answer.items()}
        answer = [alias for key in ("value", "text", "aliases") for alias in list_of(parts.get(key))]
        if not answer:
            raise row.error("the answer must be text, a number or a list.")
    answers = list_of(answer, None if choices else "|") + ([] if choices else _aliases(row))
    if choices and len(answers) > 1:
        raise row.error("a multiple-choice item has one right answer, and this row gives several.")
    if choices and answers and answers[0] not in choices:
        # Where the headings number the options, they say whether that is from 0 or from 1.
        headed = [_option_label(column) for column in _labelled(row)]
        if answers[0].zfill(2) in headed:
            answers = [f"({headed.index(answers[0].zfill(2)) + 1})"]
    family = column_name(text_of(values.get("family"))).replace("_", "-") or subset.get("family", "")
    scorer = _scorer(row, text, choices, answers, bool(constraints), family)
    family, passage, kind = family or _FAMILIES[scorer], text_of(values.get("passage")), scorer_named(scorer).answers
    if not text:
        raise row.error("the question is empty.")
    return {
        "id": values.get("id"),
        "language": "en",
        "task": subset.get("task") or task or family,
        "family": family,
        "scorer": scorer,
        "audio": values.get("audio"),
        "transcript": f"{passage}\n{text}",
        "choices": choices if kind == "option" else [],
        "answers": answers if kind else [],
        "constraints": constraints,
        "reasoning": subset.get("reasoning"),
        "groups": {name: text_of(values[name]) for name in ("subtask", "category") if text_of(values.get(name))},
        "speakers": values.get("speaker"),
        "attributes": _attributes(row),
    }


def _aliases(row: Row) -> list[str]:
    cell = row.values.get("aliases")
    return list_of(cell, next((mark for mark in "|;\n," if mark in text_of(cell)), None))


def _scorer(row: Row, text: str, choices: list[str], answers: list[str], constrained: bool, family: str) -> str:
    if named := column_name(text_of(row.values.get("scorer"))):
        if named not in _FAMILIES:
            raise row.error(f"the scorer {named!r} is not one of: {', '.join(_FAMILIES)}.")
        if named == "ifeval" and not constrained:
            raise row.error("an 'ifeval' item needs `constraints`.")
        return named
    if constrained:
        return "ifeval"
    if family == "instruction-following":
        raise row.error("an instruction-following item needs `constraints`.")
    if choices:
        return "choice"
    if family == "safety":
        return "refusal"
    if family == "open-ended" or (not answers and family not in ("short-answer", "knowledge", "reasoning")):
        return "rating"
    if len(answers) == 1 and yes_or_no(answers[0]):
        return "yes_no"
    return "choice" if len(answers) == 1 and _has_options(text, answers[0]) else "short"


def _has_options(text: str, answer: str) -> bool:
    options = split_options(text)
    return bool(options and (answer in options.choices or len(answer.strip("().")) == 1))


def _choices(row: Row) -> list[str]:
    cell = row.values.get("choices")
    cells = cell if text_of(cell) else [row.values[column] for column in _labelled(row)]
    return without_labels(options_in_cell(cells, next((mark for mark in "|\n;," if mark in text_of(cell)), None)))


def _option_label(column: str) -> str | None:
    match = _OPTION_COLUMN.fullmatch(unicodedata.normalize("NFKC", column))
    return match[1].zfill(2) if match else None


def _labelled(row: Row) -> list[str]:
    """The columns that each hold one option, in the order of their labels."""
    columns: dict[str, str] = {}
    for column in row.values:
        if (label := _option_label(column)) and columns.setdefault(label, column) != column:
            raise row.error(f"both `{columns[label]}` and `{column}` could be the same option. Rename one.")
    return [columns[label] for label in sorted(columns)] if len(columns) > 1 else []


def _attributes(row: Row) -> dict[str, str]:
    given = {name: text_of(row.values.get(name)) for name in ("gender", "age", "accent", "emotion")}
    if gender := given["gender"].lower().rstrip("."):
        given["gender"] = gender_of(gender) or ""
        if not given["gender"] and gender not in ("unknown", "other", "n/a", "-"):
            raise row.error(f"the gender {gender!r} is not female or male. Leave it empty when it is unknown.")
    return {name: value for name, value in given.items() if value}
