"""VoiceBench and OpenAudioBench, as the hub has them."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from kspeech.hub import DataSet, Media
from kspeech.published.catalogue import VOICEBENCH, Entry, Shelf, Subset
from kspeech.published.options import list_of, text_of
from kspeech.published.questions import BBH, Question, as_bbh, constraints_in, entries_of
from kspeech.records import Attributes
from kspeech.tables import Row

_OPTIONS = 4
_ANSWERED = ("short", "choice", "yes_no")


def read_english(shelf: Shelf, subset: Subset, *, verbatim: bool = False) -> list[Entry]:
    """No entries when the local copies lack the subset."""
    layout = f"{subset.split}*.parquet" if subset.repo == VOICEBENCH else f"{subset.english}.csv"
    found = shelf.find(subset.repo, lambda data_set: data_set.matching(f"{subset.english}/{layout}"), subset.english)
    if not found:
        return []
    data_set, files = found
    return entries_of(
        (question for name in files for question in _questions(data_set, name, subset)), verbatim=verbatim
    )


def _questions(data_set: DataSet, name: str, subset: Subset) -> Iterator[Question]:
    required = [subset.question, "audio" if subset.repo == VOICEBENCH else "audio_filename"]
    required += [subset.answer] if subset.scorer in _ANSWERED else []
    required += {BBH: ["id"], "ifeval": ["instruction_id_list", "kwargs"]}.get(subset.task, [])
    for row in data_set.rows(name, required):
        values = row.values
        question = Question(row, subset.task, subset.family, subset.scorer, text_of(values[subset.question]))
        question.id = text_of(values.get("key" if subset.scorer == "ifeval" else "id"))
        question.option_count = _OPTIONS
        question.answers = _answers(row, subset)
        question.fields = {"licence": "AlpacaEval" if subset.task == "alpacaeval_full" else subset.repo}
        if subset.accent:
            question.fields["attributes"] = Attributes(accent=subset.accent)
        if subset.scorer == "ifeval":
            with question.noting_problem():
                question.fields["constraints"] = constraints_in(row)
        if subset.task == "mmsu":
            question.fields["groups"] = {"subject": PurePosixPath(name).stem.partition("-")[0]}
        if subset.repo == VOICEBENCH:
            question.media = Media(data_set, name, "audio", row.line)
        else:
            clip = PurePosixPath(name).parent / "audios" / text_of(values["audio_filename"])
            question.id = clip.stem
            question.media = Media(data_set, str(clip)) if str(clip) in data_set.files else None
        yield as_bbh(question) if subset.task == BBH else question


def _answers(row: Row, subset: Subset) -> list[str]:
    if subset.scorer not in _ANSWERED:
        return []
    if subset.scorer != "short":
        return list(filter(None, [text_of(row.values[subset.answer])]))
    return list_of(row.values.get("answer_normalized_value")) + list_of(row.values[subset.answer], subset.separator)
