"""A user's own questions, in a table with whatever column names came naturally."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kspeech.errors import BadInput
from kspeech.files import file_inside, read_text
from kspeech.hub import LocalDataSet, Media
from kspeech.published.catalogue import Subset
from kspeech.published.options import list_of, parsed_literal, split_options, text_of, without_labels, yes_or_no
from kspeech.published.questions import Question, constraints_in
from kspeech.records import Attributes, ScorerName, gender_of
from kspeech.tables import JSON_SUFFIXES, Row, column_name, mistaken_names, read_rows

OWN_LICENCE = "own items"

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
_OTHER_COLUMNS = [
    "family",
    "scorer",
    "language",
    "constraints",
    "instruction_id_list",
    "kwargs",
    "subtask",
    "category",
    "emotion",
]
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


class NoQuestions(BadInput):
    """A table without a column of questions."""


def own_rows(path: Path) -> list[Row]:
    """The rows under their own column names, below the header that names a column of questions."""
    if path.suffix.lower() in JSON_SUFFIXES:
        return list(read_rows(path))
    names = ["question", *_NAMES["question"].split(), "goal", "qtext", "context"]
    if path.suffix.lower() != ".xlsx":
        # Asking for a column that is not there could make the reader take the wrong separator.
        cells = set(map(column_name, re.split(r'[,;|\t\n"]', read_text(path)[:100_000])))
        names = [name for name in names if name in cells]
    for name in names:
        try:
            return list(read_rows(path, [name]))
        except BadInput as error:
            if f"no column `{name}`" not in str(error):
                raise
    raise NoQuestions("found no column of questions. Head it `question`, `prompt` or `질문`.", path)


def own_questions(rows: list[Row], subsets: Mapping[str, Subset], task: str | None) -> list[Question]:
    """`task` is for rows that name none. Without it, they get the name of their family."""
    questions = [_question(row, subsets, text_of(row.values.get("task")) or task) for row in map(_renamed, rows)]
    lines: dict[tuple[str, str], int] = {}
    for place, question in enumerate(questions):
        if question.id and (first := lines.setdefault((question.task, question.id), place)) != place:
            raise question.row.error(f"the id {question.id!r} is already used, on line {questions[first].row.line}.")
    _refuse_unclear_indices(questions)
    return questions


def _refuse_unclear_indices(questions: list[Question]) -> None:
    """People number options from 1, and programs often from 0. A JSON file has to show which it does."""
    indexed = [question for question in questions if question.choices and not _labelled(question.row)]
    indexed = [question for question in indexed if type(question.row.values.get("answer")) is int]
    inner = all(0 < question.row.values["answer"] < len(question.choices) for question in indexed)
    if indexed and inner and not all(question.answers[0] in question.choices for question in indexed):
        problem = f"the answer {indexed[0].answers[0]} could count the options from 0 or from 1."
        raise indexed[0].row.error(f"{problem} Give each answer as a letter or as the option's text.")


def unused_columns(rows: list[Row]) -> list[str]:
    """A note on the columns that hold something, are not read, and look as if they were meant to be."""
    used = {*_NAMES, *_OTHER_COLUMNS}
    unread: dict[str, None] = {}
    for row in rows:
        read = {*used, *_read_as(row), *(() if text_of(_renamed(row).values.get("choices")) else _labelled(row))}
        unread |= dict.fromkeys(name for name, cell in row.values.items() if name not in read and text_of(cell))
    meant = mistaken_names(unread, used) | {name: "choices" for name in unread if _option_label(name)}
    meant |= {name: proper for name in unread if (proper := _proper_name(name))}
    return mistaken_note(meant, rows[0].path)


def mistaken_note(meant: Mapping[str, str], path: Path) -> list[str]:
    named = ", ".join(f"`{name}` (meant as `{right}`?)" for name, right in meant.items())
    return [f"{path.name}: not used: {named}."] if meant else []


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
    return type(row)(row.path, row.line, values)


def _question(row: Row, subsets: Mapping[str, Subset], task: str | None) -> Question:
    values = row.values
    if isinstance(values.get("question"), dict | list):
        raise row.error("the question must be text.")
    if text_of(values.get("language")).lower() in ("ko", "korean", "한국어"):
        raise row.error("this item is Korean, and source items are English.")
    text, choices, constraints = text_of(values.get("question")), _choices(row), constraints_in(row)
    subset = next((known for name, known in subsets.items() if column_name(name) == column_name(task or "")), None)
    answer = values.get("answer")
    if isinstance(answer, dict):
        # As in TriviaQA and SQuAD.
        parts = {column_name(key): value for key, value in answer.items()}
        answer = [alias for key in ("value", "text", "aliases") for alias in list_of(parts.get(key))]
        if not answer:
            raise row.error("the answer must be text, a number or a list.")
    answers = list_of(answer, None if choices else "|") + ([] if choices else _aliases(row))
    if choices and len(answers) == 1 and answers[0] not in choices:
        # Where the headings number the options, they say whether that is from 0 or from 1.
        headed = [_option_label(column) for column in _labelled(row)]
        if answers[0].zfill(2) in headed:
            answers = [f"({headed.index(answers[0].zfill(2)) + 1})"]
    family = text_of(values.get("family")).lower().replace("_", "-").replace(" ", "-")
    scorer = _scorer(row, text, choices, answers, bool(constraints), family or (subset.family if subset else ""))
    family = family or (subset.family if subset else _FAMILIES[scorer])
    passage = text_of(values.get("passage"))
    text = f"{passage}\n{text}" if passage and text else text
    question = Question(row, subset.task if subset else task or family, family, scorer, text, answers=answers)
    question.id, question.media = text_of(values.get("id")), _recording(row)
    question.choices = choices if scorer == "choice" else []
    question.fields = {"licence": OWN_LICENCE, "constraints": constraints, **_speaker(row)}
    if groups := {name: text_of(values[name]) for name in ("subtask", "category") if text_of(values.get(name))}:
        question.fields["groups"] = groups
    return question


def _aliases(row: Row) -> list[str]:
    cell = row.values.get("aliases")
    return list_of(cell, next((mark for mark in "|;\n," if mark in text_of(cell)), None))


def _scorer(row: Row, text: str, choices: list[str], answers: list[str], constrained: bool, family: str) -> ScorerName:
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
    if text := text_of(cell):
        cell = parsed_literal(text) or text if isinstance(cell, str) else cell
        if isinstance(cell, dict):
            cell = cell.get("text") or list(cell.values())
        if isinstance(cell, list):
            listed = [text_of(entry.get("text") if isinstance(entry, dict) else entry) for entry in cell]
        elif (options := split_options(text)) and not options.stem:
            listed = options.choices
        else:
            listed = list_of(text, next((mark for mark in "|\n;," if mark in text), None))
    else:
        listed = [text_of(row.values[column]) for column in _labelled(row)]
    while listed and not listed[-1]:
        listed.pop()
    if not all(listed):
        raise row.error(f"option {listed.index('') + 1} is empty, but a later one is not.")
    return without_labels(listed)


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


def _recording(row: Row) -> Media | None:
    cell = row.values.get("audio")
    if not (name := text_of(cell.get("path") if isinstance(cell, dict) else cell)):
        return None
    try:
        path = file_inside(row.path.parent.resolve(), name)
    except BadInput as error:
        raise row.error(f"{error} Keep the recordings in the table's folder or below it.") from error
    if not path.is_file():
        raise row.error(f"the recording {name!r} is not there.")
    return Media(LocalDataSet(path), path.name)


def _speaker(row: Row) -> dict[str, Any]:
    given = {name: text_of(row.values.get(name)) for name in ("gender", "age", "accent", "emotion")}
    if gender := given["gender"].lower().rstrip("."):
        given["gender"] = gender_of(gender) or ""
        if not given["gender"] and gender not in ("unknown", "other", "n/a", "-"):
            raise row.error(f"the gender {gender!r} is not female or male. Leave it empty when it is unknown.")
    attributes = Attributes.model_validate({name: value for name, value in given.items() if value})
    speakers = list_of(row.values.get("speaker"))
    return {"speakers": speakers, "attributes": attributes if any(given.values()) else None}
