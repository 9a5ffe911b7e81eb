"""The model-written twins of tests/faults/translations.jsonl, as drafts."""

import json
from itertools import permutations
from pathlib import Path

from kspeech.agents.drafts import as_lines
from kspeech.agents.nodes.adapt import blank_draft
from kspeech.agents.transfer.rulebook import open_rulebook
from kspeech.records import Item
from kspeech.sources.options import with_options

_FILE = Path(__file__).parents[1] / "faults" / "translations.jsonl"
ROWS = [json.loads(line) for line in _FILE.read_text(encoding="utf-8").splitlines()]


def source_of(row):
    english = row["english"]
    choices, answer = english.get("choices", []), english.get("answer", "")
    if choices:
        scorer, answers = "choice", [choices["ABCD".index(answer.strip("()"))]]
    else:
        scorer, answers = {"": "rating", "yes": "yes_no"}.get(answer, "short"), answer.split("|") if answer else []
    said = with_options(english["question"], choices)
    return Item(
        id=row["id"],
        task="t",
        family="f",
        language="en",
        scorer=scorer,
        transcript=said,
        choices=choices,
        answers=answers,
    )


def draft_of(row, korean):
    source = source_of(row)
    draft, fields = blank_draft(source, open_rulebook()), {"question": korean["question"]}
    if source.choices:
        right = korean["choices"][source.choices.index(source.answers[0])]
        fields |= {"choices": as_lines(korean["choices"]), "answers": right}
    elif source.scorer == "short":
        fields["answers"] = as_lines(korean["answers"])
    return draft.having(fields=fields | draft.fields)


def good(rows=ROWS):
    return [draft_of(row, row["good"]) for row in rows]


def wrong():
    return [draft_of(row, row["wrong"]) for row in ROWS if "wrong" in row]


def unrelated(rows=ROWS):
    """Each item with the Korean text of every other that has the same scorer."""
    return [draft_of(a, b["good"]) for a, b in permutations(rows, 2) if source_of(a).scorer == source_of(b).scorer]
