"""The English data sets that VoiceBench and OpenAudioBench were read from, in their authors' own files."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from kspeech.errors import BadInput
from kspeech.files import read_text
from kspeech.files.tables import Row, column_name, read_json
from kspeech.settings import CONFIGS
from kspeech.sources.benchmark import Benchmark, find_benchmark
from kspeech.sources.data import converted
from kspeech.sources.data_set import NumberedRow
from kspeech.sources.options import text_of
from kspeech.sources.readers.voicebench import BBH_SUBTASKS, bbh_row, constraints_in

# How each kind of BBH question opens, for a file that was renamed.
_BBH_OPENINGS = {
    "hyperbaton": "Which sentence has the correct adjective",
    "navigate": "If you follow these",
    "sports_understanding": "Is the following sentence.*plausible",
    "web_of_lies": "Question: .*tell the truth",
}


@cache
def originals() -> Benchmark:
    return find_benchmark(CONFIGS / "originals.yaml")


def original_task(values: Mapping[str, object]) -> str | None:
    """The task of the data set that a file with this first row is, if any."""
    task = next((task for task, columns in originals().settings.items() if set(columns) <= set(values)), None)
    # A user's own table may happen to have those columns among others.
    own = isinstance(values.get("question"), str) or any(column in values for column in ("task", "family", "choices"))
    return None if own else task


def prepared(row: Row) -> Row:
    """With IFEval's constraints, and TriviaQA's question out of its frame."""
    question = text_of(row.values.get("context")).removeprefix("Question:").removesuffix("Answer:")
    return converted(row, lambda row: {"constraints": constraints_in(row)}, context=question)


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
    opened = [kind for kind, start in _BBH_OPENINGS.items() if re.match(start, first, re.DOTALL)]
    rows = [
        bbh_row(NumberedRow(path, place + 1, example | {"id": f"bbh_{kind}_{place}"}), example.get("target"))
        for kind in (named or opened)[:1]
        for place, example in enumerate(examples)
    ]
    return rows, text_of(document.get("canary"))
