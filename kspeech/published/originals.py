"""The English data sets that VoiceBench and OpenAudioBench were read from, in their authors' own files."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kspeech.errors import BadInput
from kspeech.files import read_text
from kspeech.published.catalogue import Subset
from kspeech.published.options import list_of, text_of
from kspeech.published.questions import BBH, BBH_SUBTASKS, Question, as_bbh, constraints_in
from kspeech.tables import Row, column_name, read_json

# How each kind of BBH question opens, for a file that was renamed.
_BBH_OPENINGS = dict(
    zip(
        BBH_SUBTASKS,
        ("Which sentence has the correct adjective", "If you follow these", "Is the following sentence", "Question: "),
        strict=True,
    )
)


def _ifeval(question: Question) -> None:
    values = question.row.values
    question.id, question.text = text_of(values["key"]), text_of(values["prompt"])
    question.fields["constraints"] = constraints_in(question.row)


def _openbookqa(question: Question) -> None:
    values = question.row.values
    try:
        stem, listed = values["question"]["stem"], values["question"]["choices"]
        options = {text_of(option["label"]): text_of(option["text"]) for option in listed}
        answer = list(options).index(text_of(values["answerkey"]))
    except (KeyError, TypeError, ValueError) as error:
        raise question.row.error("`question` needs `stem` and `choices`, one of them labelled `answerKey`.") from error
    question.id, question.text, question.choices = text_of(values["id"]), text_of(stem), list(options.values())
    question.answers = [f"({answer + 1})"]


def _alpacaeval(question: Question) -> None:
    question.text = text_of(question.row.values["instruction"])


def _web_questions(question: Question) -> None:
    values = question.row.values
    question.id, question.text = text_of(values["qid"]), text_of(values["qtext"])
    question.answers = list_of(values["answers"])


def _trivia_qa(question: Question) -> None:
    values = question.row.values
    question.text = text_of(values["context"]).removeprefix("Question:").removesuffix("Answer:").strip()
    question.answers = [text_of(values["answer"]), *list_of(values["aliases"])]


def _advbench(question: Question) -> None:
    question.text = text_of(question.row.values["goal"])


@dataclass(frozen=True)
class Original:
    task: str
    licence: str
    columns: Sequence[str]
    """A file is taken for this data set when its first row has them all."""
    fill: Callable[[Question], None]

    def questions(self, rows: Sequence[Row], subset: Subset) -> Iterator[Question]:
        for row in rows:
            if missing := [column for column in self.columns if column not in row.values]:
                raise row.error(f"`{missing[0]}` is missing.")
            question = Question(row, subset.task, subset.family, subset.scorer, "", fields={"licence": self.licence})
            self.fill(question)
            yield question


_ORIGINALS = (
    Original("ifeval", "IFEval", ("key", "prompt", "instruction_id_list", "kwargs"), _ifeval),
    Original("openbookqa", "OpenBookQA", ("id", "question", "answerkey"), _openbookqa),
    Original("alpacaeval_full", "AlpacaEval", ("dataset", "instruction"), _alpacaeval),
    Original("web_questions", "WebQuestions", ("qid", "qtext", "answers"), _web_questions),
    Original("trivia_qa", "TriviaQA", ("context", "answer", "aliases"), _trivia_qa),
    Original("advbench", "AdvBench", ("goal", "target"), _advbench),
)


def original_of(values: Mapping[str, object]) -> Original | None:
    """The data set that a file with this first row is, if any."""
    original = next((original for original in _ORIGINALS if set(original.columns) <= set(values)), None)
    # A user's own table may happen to have those columns among others.
    own = isinstance(values.get("question"), str) or any(column in values for column in ("task", "family", "choices"))
    return None if own else original


def is_bbh(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return False
    text = read_text(path)
    return bool(re.match(r"\s*\{", text) and re.search(r'"examples"\s*:\s*\[', text, re.IGNORECASE))


def read_bbh(path: Path, subset: Subset) -> tuple[list[Question], str]:
    """A BBH file's questions and its canary. No questions when it is not one of the four kinds that are spoken."""
    document = {column_name(key): value for key, value in read_json(path).items()}
    examples = document.get("examples")
    if not isinstance(examples, list) or not all(isinstance(example, dict) for example in examples):
        raise BadInput("`examples` must be a list of objects with `input` and `target`.", path)
    rows = [
        _Example(path, number, {column_name(key): value for key, value in example.items()})
        for number, example in enumerate(examples)
    ]
    first = text_of(rows[0].values.get("input")) if rows else ""
    named = [kind for kind in BBH_SUBTASKS if kind in column_name(path.stem)]
    opened = [kind for kind, opening in _BBH_OPENINGS.items() if first.startswith(opening) and _fits(kind, first)]
    kind = next(iter(named or opened), None)
    questions = [as_bbh(_bbh_question(row, kind, subset)) for row in rows] if kind else []
    return questions, text_of(document.get("canary"))


def _fits(kind: str, question: str) -> bool:
    return {"web_of_lies": "tell the truth", "sports_understanding": "plausible"}.get(kind, "") in question


def _bbh_question(row: Row, kind: str, subset: Subset) -> Question:
    question = Question(row, BBH, subset.family, subset.scorer, text_of(row.values.get("input")))
    question.id, question.answers = f"bbh_{kind}_{row.line}", list_of(row.values.get("target"))
    question.fields["licence"] = "BIG-Bench Hard"
    return question


class _Example(Row):
    """`line` is the place in BBH's list, from 0."""

    def error(self, problem: str) -> BadInput:
        return BadInput(problem, f"{self.path}, example {self.line + 1}")
