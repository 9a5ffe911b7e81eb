"""KoNET: four levels of Korean national exams, from the user's own copy of its key and of the exam papers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from pydantic import RootModel

from kspeech.errors import BadInput
from kspeech.files.tables import read_json
from kspeech.settings import validated
from kspeech.sources.data import Data
from kspeech.sources.images import Picture
from kspeech.sources.local import LocalDataSet
from kspeech.sources.readers.papers import Box, Papers, read_boxes

LEVELS = {"koeged": 4, "komged": 4, "kohged": 4, "kocsat": 5}
"""Each exam's number of options."""
IN_THE_IMAGE = "주어진 문제를 푸세요."

_OPTIONS = "①②③④⑤"
# An elective continues the numbering of its common paper.
_FIRST_NUMBER = {
    **{f"kocsat_1st_Korean{elective}": 35 for elective in ("LanguageMedia", "SpeechWriting")},
    **{f"kocsat_1st_Mathematics{elective}": 23 for elective in ("Calculus", "Geometry", "Statistics")},
}
# Nothing in the key marks the items that take a number, and one of their answers looks like an option.
_NUMERIC = {
    "kocsat_1st_Mathematics": range(16, 23),
    **{paper: range(29, 31) for paper in _FIRST_NUMBER if "Mathematics" in paper},
}
_LISTENING = {"kocsat_1st_English": range(1, 18)}


def read(data: Data) -> Iterator[dict[str, Any]]:
    copy, options = LocalDataSet(data.data_set.place()), data.request.options
    rows = [row for row in _rows(copy) if data.request.wants(row["task"])]
    data.source.revisions["naver-ai/KoNET"] = copy.revision
    data.source.versions |= dict.fromkeys(LEVELS, data.task.version)
    papers = Papers([copy, LocalDataSet(options["papers"])] if options.get("papers") else [copy])
    boxes = read_boxes(copy.path(found[0])) if (found := copy.matching("bboxes.json")) else {}
    if papers.has_pages and not boxes:
        raise BadInput("there are exam papers but no bboxes.json, which says where each question is.", copy.name)
    lacking = dict.fromkeys(row["id"] for row in rows if not papers.has(row["id"], boxes.get(row["id"], [])))
    if lacking:
        data.source.notes.append(_missing_papers(list(lacking), len(rows), boxes))
    if lacking and len(lacking) == len(rows) and (options.get("ocr") or options.get("spoken")):
        raise BadInput(data.source.notes[-1], copy.name)
    for row in rows:
        if row["id"] not in lacking and "skip" not in row:
            picture = Picture(row["id"], partial(papers.question, row["id"], boxes.get(row["id"], [])))
            yield row | {"images": [picture], "prompt": IN_THE_IMAGE}
        elif row["id"] not in lacking or len(lacking) == len(rows) or not data.request.limit:
            yield row


def _key_file[T](copy: LocalDataSet, name: str, shape: type[RootModel[dict[str, T]]]) -> dict[str, T]:
    paths = [copy.path(file) for file in copy.matching(name)]
    return validated(shape, read_json(paths[0]), paths[0]).root if paths else {}


def _rows(copy: LocalDataSet) -> Iterator[dict[str, Any]]:
    lists = RootModel[dict[str, list[int]]]
    answers, types, points = (_key_file(copy, f"{name}.json", lists) for name in ("answers", "types", "points"))
    errors = _key_file(copy, "errors.json", RootModel[dict[str, float]])
    if wrong := [name for name, percent in errors.items() if not 0 <= percent <= 100]:
        raise BadInput(f"the error rate of {wrong[0]} is not a percentage.", copy.folder / "errors.json")
    for paper, key in sorted(answers.items()):
        for name, values in (("types", types), ("points", points)):
            if len(values.get(paper, key)) != len(key):
                raise BadInput(f"{paper} has {len(key)} answers but {len(values[paper])} {name}.", copy.name)
        for place, answer in enumerate(key):
            fields = _fields(paper, place + _FIRST_NUMBER.get(paper, 1), answer, copy.name)
            if paper in types:
                fields["groups"]["type"] = str(types[paper][place])
            if fields["id"] in errors:
                fields["human_error_rate"] = round(errors[fields["id"]] / 100, 6)
            yield fields | {"points": points[paper][place] if paper in points else None}


def _fields(paper: str, number: int, answer: int, origin: str) -> dict[str, Any]:
    level, _, subject = [*paper.split("_", 2), "", ""][:3]
    if level not in LEVELS or not subject:
        raise BadInput(f"the paper {paper!r} is not named like kocsat_1st_Biology1.", origin)
    item_id, choices = f"{paper}_{number:02d}", list(_OPTIONS[: LEVELS[level]])
    fields: dict[str, Any] = {"id": item_id, "task": level, "groups": {"subject": subject}}
    if number in _LISTENING.get(paper, ()):
        fields["skip"] = "it is a listening item, and KoNET has no recording"
    if number in _NUMERIC.get(paper, ()):
        return fields | {"scorer": "number", "answers": [str(answer)]}
    if not 1 <= answer <= len(choices):
        raise BadInput(f"the answer {answer} of {item_id} is not an option from 1 to {len(choices)}.", origin)
    return fields | {"scorer": "choice", "choices": choices, "answers": [choices[answer - 1]]}


def _missing_papers(lacking: Sequence[str], total: int, boxes: Mapping[str, list[Box]]) -> str:
    paper = boxes[lacking[0]][0].paper if lacking[0] in boxes else lacking[0].rpartition("_")[0]
    return (
        f"{len(lacking)} of {total} items have an answer but no question: `score` grades replies to them, and "
        f"`eval` skips them. To ask them, give --papers the exam PDFs, named like {paper}.pdf."
    )
