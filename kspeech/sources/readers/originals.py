"""The English data sets that VoiceBench and OpenAudioBench were read from, in their authors' own files."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kspeech.errors import BadInput
from kspeech.files import read_text
from kspeech.files.tables import Row, column_name, read_json
from kspeech.sources.data_set import NumberedRow
from kspeech.sources.options import text_of
from kspeech.sources.readers.voicebench import BBH_SUBTASKS, bbh_row, constraints_in
from kspeech.sources.reading import converted

# How each kind of BBH question opens, for a file that was renamed.
_BBH_OPENINGS = (
    "Which sentence has the correct adjective",
    "If you follow these",
    "Is the following sentence.*plausible",
    "Question: .*tell the truth",
)


@dataclass(frozen=True)
class Original:
    task: str
    source: str
    licence: str
    credit: str
    columns: Mapping[str, Any]
    known_by: str = ""
    """A file is taken for this data set when its first row has all of these columns."""


BBH = Original(
    "bbh",
    "BIG-Bench Hard",
    "MIT",
    "Suzgun et al. 2022; the BIG-bench authors",
    {"transcript": "input", "answers": "target", "scorer": "scorer"},
)
ORIGINALS = (
    Original(
        "ifeval",
        "IFEval",
        "Apache-2.0",
        "Zhou et al. 2023, Google",
        {"id": "key", "transcript": "prompt"},
        "key prompt instruction_id_list kwargs",
    ),
    Original(
        "openbookqa",
        "OpenBookQA",
        "Apache-2.0",
        "Mihaylov et al. 2018, AI2",
        {"transcript": "question.stem", "choices": "question.choices.text", "answers": "answerkey"},
        "id question answerkey",
    ),
    Original(
        "alpacaeval_full",
        "AlpacaEval",
        "CC-BY-NC-4.0",
        "Li et al. 2023, Stanford",
        {"id": None, "transcript": "instruction"},
        "dataset instruction",
    ),
    Original(
        "web_questions",
        "WebQuestions",
        "CC-BY-4.0",
        "Berant et al. 2013",
        {"id": "qid", "transcript": "qtext"},
        "qid qtext answers",
    ),
    Original(
        "trivia_qa",
        "TriviaQA",
        "Apache-2.0",
        "Joshi et al. 2017",
        {"id": None, "transcript": "context", "answers": ["answer", "aliases"]},
        "context answer aliases",
    ),
    Original("advbench", "AdvBench", "MIT", "Zou et al. 2023", {"id": None, "transcript": "goal"}, "goal target"),
)


def original_of(values: Mapping[str, object]) -> Original | None:
    """The data set that a file with this first row is, if any."""
    original = next((original for original in ORIGINALS if set(original.known_by.split()) <= set(values)), None)
    # A user's own table may happen to have those columns among others.
    own = isinstance(values.get("question"), str) or any(column in values for column in ("task", "family", "choices"))
    return None if own else original


def prepared(row: Row, original: Original) -> Row:
    if original.task == "trivia_qa":
        return converted(
            row, context=text_of(row.values.get("context")).removeprefix("Question:").removesuffix("Answer:")
        )
    return converted(row, lambda row: {"constraints": constraints_in(row)})


def is_bbh(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return False
    text = read_text(path)
    return bool(re.match(r"\s*\{", text) and re.search(r'"examples"\s*:\s*\[', text, re.IGNORECASE))


def read_bbh(path: Path) -> tuple[list[Row], str]:
    """A BBH file's rows and its canary. No rows when it is not one of the four kinds that are spoken."""
    document = {column_name(key): value for key, value in read_json(path).items()}
    examples = document.get("examples")
    if not isinstance(examples, list) or not all(isinstance(example, dict) for example in examples):
        raise BadInput("`examples` must be a list of objects with `input` and `target`.", path)
    examples = [{column_name(key): value for key, value in example.items()} for example in examples]
    first = text_of(examples[0].get("input")) if examples else ""
    named = [kind for kind in BBH_SUBTASKS if kind in column_name(path.stem)]
    opened = [
        kind for kind, start in zip(BBH_SUBTASKS, _BBH_OPENINGS, strict=True) if re.match(start, first, re.DOTALL)
    ]
    rows = [
        bbh_row(NumberedRow(path, place + 1, example | {"id": f"bbh_{kind}_{place}"}), example.get("target"))
        for kind in (named or opened)[:1]
        for place, example in enumerate(examples)
    ]
    return rows, text_of(document.get("canary"))
