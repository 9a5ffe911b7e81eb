"""The one way from rows to items: filters, the column map, options and answers, ids, and rows that cannot be used."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from kspeech.errors import BadInput
from kspeech.files.tables import Row, column_name, explain
from kspeech.progress import say
from kspeech.records import Item
from kspeech.runtime.cache import content_key
from kspeech.scorers import SCORERS, item_problem, scorer_named
from kspeech.sources.benchmark import Task
from kspeech.sources.columns import MEDIA_FIELDS, ColumnMap, cell_of, checked_map
from kspeech.sources.data_set import ClassName, DataSet, Media
from kspeech.sources.images import Picture
from kspeech.sources.options import (
    MAX_QUESTION_CHARACTERS,
    Gold,
    gold_readings,
    split_options,
    text_of,
    with_options,
    yes_or_no,
)
from kspeech.sources.source import Source, UniqueIds

PROBLEM = "_problem"
"""The column in which a reader gives the BadInput that makes a row unusable."""
LEFT_OUT = "_left_out"
"""The column in which a reader gives its reason for leaving a row out."""
UNUSABLE = "its row cannot be used"
SAME_OPTIONS = "the right option's text is also that of another option"

_IDENTIFYING = ("id", "language", "task", "family", "scorer", "pair", "sources", "licence", "groups", "rendering")
_YES_NO_OPTIONS = re.compile(r"\AQuestion: |\nOptions:\n- Yes\n- No\Z")


@dataclass(slots=True)
class _Question:
    row: Row
    fields: dict[str, Any] = field(default_factory=dict)
    media: dict[str, list[Media | Picture]] = field(default_factory=dict)
    wording: str = ""
    """With its options as A, B, C, however the data labels them."""
    problem: BadInput | None = None
    left_out: str | None = None


def map_rows(task: Task, rows: Sequence[Row], data_set: DataSet) -> Source:
    """The task's items, from all of its rows: only together do they show how answers are written."""
    columns = checked_map(task, [row for row in rows if PROBLEM not in row.values])
    questions = [_question(row, n, task, columns, data_set) for n, row in enumerate(rows, 1) if _passes(row, task)]
    if rows and not questions:
        raise task.error(f"no row of {rows[0].path} passes the filter.", "filter")
    if rows and task.filter:
        say(f"{rows[0].path}: {len(questions)} of {len(rows)} rows pass the filter.")
    _resolve_answers([each for each in questions if each.fields.get("choices") and not each.problem], task)
    _name(questions, task)
    source = Source(terms={task.source: task.terms})
    expects_audio = bool(task.columns.get("audio") or task.fields.get("audio") or "audio" in columns.by_name)
    for question in questions:
        if item := _item(question, task, source):
            source.items.append(item)
            source.versions[item.task] = task.version
            if clips := question.media.get("audio"):
                source.media[item.id] = clips[0]  # type: ignore[assignment]
            elif expects_audio:
                source.unrecorded.add(item.id)
            if images := question.media.get("images"):
                source.images[item.id] = images
    problems = [each.problem for each in questions if each.problem and not each.left_out]
    # Many such rows show a form that was not understood, in which the other rows may be misread.
    is_many = len(problems) == len(questions) or len(problems) > max(1, len(questions) / 10)
    if problems and is_many and task.bad_rows == "leave_out":
        raise problems[0]
    if problems:
        source.notes.append(f"{len(problems)} of {len(questions)} rows cannot be used. The first: {problems[0]}")
    return source


def _passes(row: Row, task: Task) -> bool:
    found = ((_spellings(cell_of(row.values, column)), wanted) for column, wanted in task.filter.items())
    return all(spellings.intersection(map(_plain, wanted)) for spellings, wanted in found)


def _plain(value: object) -> str:
    return unicodedata.normalize("NFKC", text_of(value)).casefold().rstrip(".")


def _spellings(cell: object) -> set[str]:
    return {_plain(cell), str(cell.names.index(cell))} if isinstance(cell, ClassName) else {_plain(cell)}


def _question(row: Row, number: int, task: Task, columns: ColumnMap, data_set: DataSet) -> _Question:
    question = _Question(row, problem=row.values.get(PROBLEM))
    rules = (rule for rule in task.leave_out if rule.matches.search(text_of(cell_of(row.values, rule.column))))
    question.left_out = next((rule.reason for rule in rules), row.values.get(LEFT_OUT))
    try:
        fields = question.fields = columns.fields(row, number)
        if ":" in str(fields.get("scorer")) and fields["scorer"] != task.fields.get("scorer"):
            raise row.error("only the benchmark file may name code as a `scorer`.")
        for name in (name for name in MEDIA_FIELDS if name in fields):
            cells = fields.pop(name)
            found = (_located(cell, row, data_set) for cell in ([cells] if isinstance(cells, str) else cells))
            question.media[name] = list(filter(None, found))
        if len(question.media.get("audio", ())) > 1:
            raise row.error("an item has one recording, and this row has several.")
        _name_answers(question, task)
        _take_apart(question, task)
    except BadInput as error:
        question.problem = question.problem or error
    return question


def _located(cell: Any, row: Row, data_set: DataSet) -> Media | Picture | None:
    if isinstance(cell, Media | Picture):
        return cell
    if not (name := text_of(cell.get("path") if isinstance(cell, dict) else cell)):
        return None
    try:
        found = data_set.find(name, row.path)
    except BadInput as error:
        raise row.error(f"{error} Keep recordings and images in that folder or below it.") from error
    if not found:
        raise row.error(f"the file {name!r:.200} is not there.")
    return found


def _answer_kind(fields: dict[str, Any]) -> str | None:
    name = _plain(fields.get("scorer"))
    return scorer_named(name).answers if name in SCORERS else None


def _name_answers(question: _Question, task: Task) -> None:
    """Label names stand for the values that the data stores, and are the options where there are no others."""
    fields, column = question.fields, task.columns.get("answers", "answers")
    cell = cell_of(question.row.values, column) if isinstance(column, str) else None
    if not isinstance(answers := fields.get("answers", []), list):
        answers = [answers]
    # An option may itself look like a list.
    fields["answers"] = (
        [text_of(cell)] if text_of(cell) in fields.get("choices", ()) else list(filter(None, map(text_of, answers)))
    )
    names = cell.names if isinstance(cell, ClassName) else []
    if task.labels:
        names, labels = list(task.labels.values()), {_plain(value): name for value, name in task.labels.items()}
        for place, answer in enumerate(fields["answers"]):
            stored = _spellings(cell if isinstance(cell, ClassName) else answer) & labels.keys()
            if not stored:
                raise question.row.error(f"the answer {answer!r:.60} is none of the `labels`: {', '.join(labels)}.")
            fields["answers"][place] = labels[min(stored)]
    if names and _answer_kind(fields) == "option":
        fields.setdefault("choices", list(dict.fromkeys(names)))


def _take_apart(question: _Question, task: Task) -> None:
    """Find options that are inside the question, and settle its wording."""
    row, fields, kind = question.row, question.fields, _answer_kind(question.fields)
    asked_in = "prompt" if fields.get("prompt") else "transcript"
    stem = question.wording = text = str(fields.get(asked_in) or "")
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise row.error(f"the question is over the limit of {MAX_QUESTION_CHARACTERS:,} characters.")
    # A reader may know of an answer without its question.
    unasked = task.reader and {"prompt", "transcript"}.isdisjoint([*row.values, *task.columns])
    if not (text or unasked or any(question.media.values())):
        raise row.error("the question is empty: there is no prompt, transcript, audio or image.")
    if not text and fields.get("choices") and task.columns.get("prompt"):
        raise row.error("the prompt is empty, so the options would not be sent.")
    apart = bool(fields.get("choices"))
    if apart and "" in fields["choices"]:
        raise row.error(f"option {fields['choices'].index('') + 1} is empty, but a later one is not.")
    if kind == "yes-no" and fields["answers"]:
        if not (word := yes_or_no(fields["answers"][0])):
            raise row.error(f"the answer {fields['answers'][0]!r:.100} is neither yes nor no.")
        fields["answers"], stem = [word], _YES_NO_OPTIONS.sub("", text)
    elif kind == "option" and not apart:
        options = split_options(text, task.option_count) or split_options(text)
        if not options or (asked_in == "prompt" and not options.stem):
            raise row.error(f"found no `choices`, and no question followed by labelled options in {text!r:.400}.")
        fields["choices"], stem = options.choices, options.stem
        if asked_in == "prompt":
            fields["prompt"] = stem if task.option_count else f"{stem}\n{options.after}".strip()
    question.wording = with_options(stem, fields.get("choices", ()))
    if text and asked_in == "transcript" and (task.rewrite_options or (apart and not question.media.get("audio"))):
        fields["transcript"] = question.wording


def _resolve_answers(questions: Sequence[_Question], task: Task) -> None:
    """Each answer becomes the text of the option that it means."""
    golds = [Gold(each.row, answer, each.fields["choices"]) for each in questions for answer in each.fields["answers"]]
    readings = iter(gold_readings(golds, ["text"] if task.labels else task.answer_format))
    for question in questions:
        fields = question.fields
        positions = [next(readings) for _ in fields["answers"]]
        question.problem = next((each for each in positions if isinstance(each, BadInput)), None)
        fields["answers"] = [fields["choices"][each] for each in positions if isinstance(each, int)]
        # A written option that is repeated can be shown once; a clip cannot be changed.
        if fields.get("prompt"):
            fields["choices"] = list(dict.fromkeys(fields["choices"]))
        elif any(fields["choices"].count(answer) > 1 for answer in fields["answers"]):
            fields["skip"] = SAME_OPTIONS


def _name(questions: Sequence[_Question], task: Task) -> None:
    """Without an id, an item is named by a hash of its question, so that rows can be added or reordered."""
    unique, lines = UniqueIds(), dict[object, int]()
    for question in questions:
        fields = question.fields
        given, task_name = text_of(fields.get("id")), text_of(fields.get("task"))
        name = given or content_key(" ".join(question.wording.split()), *_beyond_wording(question))[:12]
        if (task.task_in_id or not given) and not column_name(name).startswith(f"{column_name(task_name)}_"):
            name = f"{task_name}-{name}"
        if given and name in lines and task.bad_rows == "stop":
            raise question.row.error(f"the id {fields['id']!r} is already used, on line {lines[name]}.")
        twin = (task_name, _plain(fields.get("language")), fields.get("pair"))
        if twin[2] and twin in lines:
            problem = f"the pair {twin[2]!r} already has its '{twin[1]}' item, on line {lines[twin]}."
            question.problem = question.problem or question.row.error(problem)
        lines[name] = lines[twin] = question.row.line
        fields["id"] = unique(name)
        fields.setdefault("sources", [fields["id"]])


def _beyond_wording(question: _Question) -> list[object]:
    """One prompt may go with many clips."""
    if question.fields.get("transcript") and not question.fields.get("prompt"):
        return []
    media = [each for listed in question.media.values() for each in listed]
    places = [each.name or (each.file, each.line) if isinstance(each, Media) else each.name for each in media]
    return list(filter(None, [question.fields.get("transcript"), *places]))


def _item(question: _Question, task: Task, source: Source) -> Item | None:
    fields = {"licence": task.source} | question.fields
    fields["answers"] = list(dict.fromkeys(fields.get("answers", ())))
    if question.left_out:
        source.leave_out(fields["id"], "source", question.left_out, language=fields.get("language"))
        return None
    if not question.problem:
        try:
            if not (problem := item_problem(item := Item.model_validate(fields))):
                return item
            empty = "the answer is empty: " if "`answers`" in problem and not item.answers else ""
            question.problem = question.row.error(empty + problem)
        except ValidationError as error:
            wrong = str(next(iter(error.errors()[0]["loc"]), ""))
            if wrong in task.fields and fields[wrong] == task.fields[wrong]:
                raise task.error(explain(error), wrong) from error
            question.problem = question.row.error(explain(error))
    if task.bad_rows == "stop":
        raise question.problem
    problem = str(question.problem).removeprefix(str(question.row.error("")))
    if task.bad_rows == "skip" and task.name:
        known = {name: value for name, value in (task.fields | fields).items() if name in _IDENTIFYING}
        try:
            return Item.model_validate(known | {"skip": f"{UNUSABLE}: {problem}"})
        except ValidationError:
            raise question.problem from None
    source.leave_out(fields["id"], "source", UNUSABLE, str(question.problem), task.language)
    return None
