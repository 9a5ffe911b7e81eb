"""KVoiceBench and KOpenAudioBench, as the hub has them."""

from collections.abc import Sequence

from kspeech.hub import DataSet, Media
from kspeech.published.catalogue import Entry, Shelf, Subset
from kspeech.published.options import list_of, text_of
from kspeech.published.questions import BBH, HYPERBATON, Question, as_bbh, entries_of
from kspeech.records import REDESIGNED, Rendering
from kspeech.tables import Row

SHARED_TASK = "alpacaeval_full"
"""Both benchmarks hold these items."""

_COLUMNS = ("id", "audio", "transcription", "answer")
_VOICE = Rendering(engine="Qwen3-TTS", voice="not stated", licence="Apache-2.0")
_SHARE_WITH_COMMAS = 0.25


def read_korean(shelf: Shelf, subset: Subset) -> list[Entry]:
    """No entries when the local copies lack the subset."""
    found = shelf.find(subset.korean_repo, lambda data_set: _files(data_set, subset), subset.korean)
    if not found:
        return []
    data_set, files = found
    rows = [(Media(data_set, name, "audio", row.line), row) for name in files for row in data_set.rows(name, _COLUMNS)]
    separator = _separator([text_of(row.values["answer"]) for _, row in rows]) if subset.scorer == "short" else None
    return entries_of((_question(row, media, subset, separator) for media, row in rows), verbatim=True)


def _files(data_set: DataSet, subset: Subset) -> list[str]:
    return data_set.matching(f"{subset.korean}/test*.parquet")


def _separator(answers: Sequence[str]) -> str | None:
    """What the subset puts between aliases. A few commas are part of their answers; many are separators."""
    for mark in ("|", ";", "\n"):
        if any(mark in answer for answer in answers):
            return mark
    with_commas = sum(len(list_of(answer, ",")) > 1 for answer in answers)
    return "," if with_commas > _SHARE_WITH_COMMAS * len(answers) else None


def _question(row: Row, media: Media, subset: Subset, separator: str | None) -> Question:
    own_id, answer = text_of(row.values["id"]), row.values["answer"]
    question = Question(row, subset.task, subset.family, subset.scorer, text_of(row.values["transcription"]), "ko")
    # Named by their text, the shared items have one id in both benchmarks, whatever each calls them.
    question.id = "" if subset.task == SHARED_TASK else own_id
    question.answers = list_of(answer, separator) if subset.scorer == "short" else list(filter(None, [text_of(answer)]))
    question.option_count, question.media = 4, media
    question.fields = {"licence": subset.korean_repo, "rendering": _VOICE, "sources": [f"{subset.korean}/{own_id}"]}
    if subset.task == BBH and as_bbh(question).fields.get("groups") == {"subtask": HYPERBATON}:
        question.fields["tags"] = [REDESIGNED]
    return question
