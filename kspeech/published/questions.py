"""From a question as some data set writes it to an Item. Every reader of spoken QA ends here."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from kspeech.cache import content_key
from kspeech.errors import BadInput
from kspeech.hub import Media
from kspeech.published.catalogue import Entry
from kspeech.published.options import (
    MAX_QUESTION_CHARACTERS,
    Gold,
    gold_readings,
    list_of,
    parsed_literal,
    split_options,
    text_of,
    with_options,
    yes_or_no,
)
from kspeech.records import Constraint, Item, Language, ScorerName
from kspeech.scorers import item_problem
from kspeech.tables import Row, column_name, explain

BBH = "bbh"
HYPERBATON = "hyperbaton"
BBH_SUBTASKS = (HYPERBATON, "navigate", "sports_understanding", "web_of_lies")
SAME_OPTIONS = "the right option's text is also that of another option"
UNUSABLE = "its row cannot be used: "

_NEEDS_ANSWER = ("choice", "yes_no", "short", "reference", "number")
_YES_NO_OPTIONS = re.compile(r"\nOptions:\n- Yes\n- No\Z")


@dataclass
class Question:
    row: Row
    task: str
    family: str
    scorer: ScorerName
    text: str
    language: Language = "en"
    id: str = ""
    """As the data set gives it. Without one, the id is a hash of the question."""
    choices: list[str] = field(default_factory=list)
    """Empty when the options are inside `text`."""
    option_count: int | None = None
    answers: list[str] = field(default_factory=list)
    written: bool = False
    """The question is sent as text beside the clip, rather than being what the clip says."""
    media: Media | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    """The item's further fields."""
    problem: BadInput | None = None
    """Why no item that can be scored comes of the row."""

    @contextmanager
    def noting_problem(self) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self.problem = self.problem or error


class UniqueIds:
    """Gives an id back, with `~2`, `~3` after it when it has been seen before."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def __call__(self, name: str) -> str:
        self._seen[name] += 1
        return name if self._seen[name] == 1 else f"{name}~{self._seen[name]}"


def entries_of(questions: Iterable[Question], *, verbatim: bool = False, own: bool = False) -> list[Entry]:
    """Items with stable ids. A transcript is the question with its options as A, B, C, unless `verbatim`.

    A published row that cannot be used gives a skipped item. One of the user's `own` is for them to correct.
    """
    listed = list(questions)
    stems = [question.text for question in listed]
    for place, question in enumerate(listed):
        with question.noting_problem():
            stems[place] = _take_apart(question)
    _resolve_options(listed)
    unique = UniqueIds()
    entries = []
    for question, stem in zip(listed, stems, strict=True):
        tidy = with_options(stem, question.choices)
        text = stem if question.written else question.text if verbatim else tidy
        name = unique(_name(question, tidy))
        if not question.problem:
            with question.noting_problem():
                entries.append(Entry(_item(question, name, text), question.media))
        if question.problem and own:
            raise question.problem
        if question.problem:
            entries.append(Entry(_skipped(question, name)))
    return entries


def _skipped(question: Question, name: str) -> Item:
    problem = str(question.problem).removeprefix(str(question.row.error("")))
    known = {key: getattr(question, key) for key in ("language", "task", "family", "scorer")} | question.fields
    return Item.model_validate({"id": name, "sources": [name], **known, "skip": UNUSABLE + problem})


def _name(question: Question, text: str) -> str:
    own = question.id or content_key(" ".join(text.split()))[:12]
    return own if column_name(own).startswith(f"{column_name(question.task)}_") else f"{question.task}-{own}"


def _take_apart(question: Question) -> str:
    """Fill in the options, and return the question without them."""
    row, text = question.row, question.text
    if not text:
        raise row.error("the question is empty.")
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise row.error(f"the question is over the limit of {MAX_QUESTION_CHARACTERS:,} characters.")
    if question.scorer in _NEEDS_ANSWER and not question.answers:
        raise row.error(f"the answer is empty, and a '{question.scorer}' item needs one.")
    if question.scorer == "yes_no":
        if not (word := yes_or_no(question.answers[0])):
            raise row.error(f"the answer {question.answers[0]!r:.100} is neither yes nor no.")
        question.answers = [word]
        return _YES_NO_OPTIONS.sub("", text).removeprefix("Question: ")
    if question.scorer != "choice" or question.choices:
        return text
    options = split_options(text, question.option_count) or split_options(text)
    if not options or (question.written and not options.stem):
        raise row.error(f"found no question followed by labelled options in {text!r:.400}.")
    question.choices = options.choices
    return options.stem


def _resolve_options(questions: Sequence[Question]) -> None:
    chosen = [question for question in questions if question.scorer == "choice" and not question.problem]
    golds = [Gold(question.row, question.answers[0], question.choices) for question in chosen]
    for question, position in zip(chosen, gold_readings(golds), strict=True):
        if len(question.answers) > 1:
            question.problem = question.row.error("a multiple-choice item has one right answer, and this has several.")
        elif isinstance(position, BadInput):
            question.problem = position
        else:
            question.answers = [question.choices[position]]


def _item(question: Question, name: str, text: str) -> Item:
    # A written option that is repeated can be shown once; a clip cannot be changed.
    choices = list(dict.fromkeys(question.choices)) if question.written else question.choices
    repeated = question.scorer == "choice" and choices.count(question.answers[0]) > 1
    values = {
        "id": name,
        "language": question.language,
        "task": question.task,
        "family": question.family,
        "scorer": question.scorer,
        "prompt" if question.written else "transcript": text,
        "choices": choices,
        "answers": list(dict.fromkeys(question.answers)) if question.scorer in _NEEDS_ANSWER else [],
        "reasoning": question.task == BBH,
        "sources": [name],
        "skip": SAME_OPTIONS if repeated else None,
    }
    try:
        item = Item.model_validate(values | question.fields)
    except ValidationError as error:
        raise question.row.error(explain(error)) from error
    if problem := item_problem(item):
        raise question.row.error(problem)
    return item


def as_bbh(question: Question) -> Question:
    """BBH's four kinds share a task. The id tells the kind, and the answer whether it has options."""
    subtask = next((kind for kind in BBH_SUBTASKS if kind in question.id.replace("-", "_")), None)
    if subtask is None:
        question.problem = question.row.error(f"the id {question.id!r} names none of BBH's {', '.join(BBH_SUBTASKS)}.")
        return question
    question.fields["groups"] = {"subtask": subtask}
    if subtask == HYPERBATON and not (question.answers and yes_or_no(question.answers[0])):
        question.scorer, question.option_count = "choice", 2
    return question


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
