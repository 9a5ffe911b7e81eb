"""What a map cannot express of VoiceBench, OpenAudioBench and their Korean counterparts."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from kspeech.files.tables import Row
from kspeech.records import REDESIGNED, Constraint
from kspeech.sources.data import Data, converted
from kspeech.sources.mapper import PROBLEM
from kspeech.sources.options import list_of, parsed_literal, text_of, yes_or_no

HYPERBATON = "hyperbaton"
BBH_SUBTASKS = (HYPERBATON, "navigate", "sports_understanding", "web_of_lies")

_SHARE_WITH_COMMAS = 0.25


def bbh(data: Data) -> Iterator[Row]:
    korean = data.task.language == "ko"
    for row in data.rows(["id"]):
        row = bbh_row(row, row.values.get(str(data.task.columns["answers"])))
        redesigned = korean and row.values.get("groups") == {"subtask": HYPERBATON}
        yield converted(row, tags=[REDESIGNED] if redesigned else [])


def bbh_row(row: Row, answer: object) -> Row:
    """BBH's four kinds share a task. The id tells the kind, and the answer whether it has options."""
    name = text_of(row.values["id"])
    if not (subtask := next((kind for kind in BBH_SUBTASKS if kind in name.replace("-", "_")), None)):
        problem = row.error(f"the id {name!r} names none of BBH's {', '.join(BBH_SUBTASKS)}.")
        return converted(row, scorer="yes_no", **{PROBLEM: problem})
    has_options = subtask == HYPERBATON and not yes_or_no(text_of(answer))
    return converted(row, groups={"subtask": subtask}, scorer="choice" if has_options else "yes_no")


def korean_aliases(data: Data) -> Iterator[Row]:
    """The releases do not say what stands between aliases. A few commas are part of answers; many are separators."""
    rows = data.rows(["answer"])
    answers = [text_of(row.values["answer"]) for row in rows]
    commas = sum(len(list_of(answer, ",")) > 1 for answer in answers) > _SHARE_WITH_COMMAS * len(answers)
    separator = next((mark for mark in "|;\n" if any(mark in answer for answer in answers)), "," if commas else None)
    return (converted(row, answer=list_of(row.values["answer"], separator)) for row in rows)


def open_audio_bench(data: Data) -> Iterator[Row]:
    """A copy may hold the tables without the recordings."""
    column = str(data.task.columns["answers"])
    for row in data.rows(["audio_filename"]):
        name = text_of(row.values["audio_filename"])
        aliases = list_of(row.values.get(column), data.task.separator)
        answers = {column: list_of(row.values.get("answer_normalized_value")) + aliases} if column in row.values else {}
        clip = data.data_set.find(f"audios/{name}", row.path)
        yield converted(row, id=PurePosixPath(name).stem, audio=clip, **answers)


def ifeval(data: Data) -> Iterator[Row]:
    rows = data.rows(["instruction_id_list", "kwargs"])
    return (converted(row, lambda row: {"constraints": constraints_in(row)}) for row in rows)


def constraints_in(row: Row) -> list[Constraint]:
    """IFEval's two parallel lists, or a `constraints` list as a bench has it."""
    values = row.values
    if text_of(values.get("constraints")):
        listed = _objects(row, "constraints")
        names, arguments = [entry.get("id") for entry in listed], [entry.get("kwargs") for entry in listed]
    else:
        names = list(list_of(values.get("instruction_id_list"), ","))
        arguments = list(_objects(row, "kwargs")) if text_of(values.get("kwargs")) else [None] * len(names)
    if len(names) != len(arguments):
        raise row.error(f"there are {len(names)} instructions but {len(arguments)} `kwargs`.")
    if not all(names) or not all(isinstance(kwargs or {}, dict) for kwargs in arguments):
        raise row.error('each constraint looks like {"id": "keywords:existence", "kwargs": {"keywords": ["tree"]}}.')
    return [
        Constraint(id=str(name), kwargs=_given(kwargs or {})) for name, kwargs in zip(names, arguments, strict=True)
    ]


def _objects(row: Row, column: str) -> list[dict[str, Any]]:
    cell = row.values[column]
    listed = parsed_literal(cell.strip()) if isinstance(cell, str) else cell
    if isinstance(listed, list):
        listed = [parsed_literal(entry) if isinstance(entry, str) else entry or {} for entry in listed]
    if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
        raise row.error(f"`{column}` is not a list of JSON objects.")
    return listed


def _given(kwargs: dict[str, Any]) -> dict[str, Any]:
    """Parquet fills unused keys with nulls, and may turn whole numbers into floats. A zero is a real value."""
    return {
        key: int(value) if isinstance(value, float) and value.is_integer() else value
        for key, value in kwargs.items()
        if value is not None
    }
