"""The English items that a spoken QA benchmark is transferred from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from kspeech.bench import LeftOut, Licence
from kspeech.errors import BadInput, unknown_name
from kspeech.hub import HUB, LocalDataSet, Media, read_media
from kspeech.published.catalogue import SPOKEN_QA, Entry, Shelf, Subset, licences_of, subsets_of
from kspeech.published.english import read_english
from kspeech.published.korean import read_korean
from kspeech.published.originals import is_bbh, original_of, read_bbh
from kspeech.published.own import NoQuestions, has_questions, own_questions, own_rows, unused_columns
from kspeech.published.questions import BBH, Question, entries_of
from kspeech.records import Item, Provenance
from kspeech.settings import CONFIGS
from kspeech.tables import TABLE_SUFFIXES, column_name


@dataclass(frozen=True)
class Sources:
    items: list[Item]
    """Without `audio`. `question_of` gives an item's question without its options."""
    licences: list[Licence]
    revisions: dict[str, str]
    left_out: list[LeftOut]
    notes: list[str]
    """For the user and the manifest: subsets that the source lacks, files passed over, BBH's canary."""
    sample: bool = False
    """The bundled, model-written samples."""
    media: Mapping[str, Media] = field(default_factory=dict)
    """By item id, for the items that have a recording."""

    def recordings(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """The undecoded recording of each of these items that has one, in any order. Ask for many at once."""
        found = read_media((name, self.media[name]) for name in ids if name in self.media)
        return ((name, data) for name, data in found if data)


def read_sources(bench: str, source: str | Path | None, tasks: Sequence[str] = ()) -> Sources:
    """`source` is `hub`, a local copy of the hub's sets, original files, the user's own table, or None for samples.

    The user's own table may name tasks that the benchmark does not have.
    """
    subsets, notes = subsets_of(bench), []
    revisions: dict[str, str] = {}
    if source is None:
        entries = _samples(bench)
        notes.append(
            "The source items are the bundled, model-written samples. They show the workflow and rank nothing."
        )
    else:
        shelf = Shelf(source)
        wanted = [subset for subset in subsets.values() if not tasks or subset.task in tasks]
        entries, revisions = [entry for subset in wanted for entry in read_english(shelf, subset)], shelf.revisions
        if not entries and not shelf.on_hub:
            entries = _file_entries(LocalDataSet(Path(source).expanduser()), bench, tasks, notes)
    found = list(dict.fromkeys(entry.item.task for entry in entries))
    _check_tasks(bench, source, tasks, found)
    entries = [entry for entry in entries if not tasks or entry.item.task in tasks]
    if (lacking := [task for task in subsets if task not in found]) and not tasks and set(found) & set(subsets):
        notes.append(f"The source has no items for: {', '.join(lacking)}.")
    items = [entry.item for entry in entries if not entry.item.skip]
    skipped = (entry.item for entry in entries if entry.item.skip)
    left_out = [LeftOut(id=item.id, stage="source", reason=str(item.skip), language="en") for item in skipped]
    media = {entry.item.id: entry.media for entry in entries if entry.media}
    return Sources(items, licences_of(items), revisions, left_out, notes, source is None, media)


def korean_ifeval(source: str | Path | None = None) -> Sources:
    """The published Korean IFEval items, which have no constraints. None means the hub."""
    shelf = Shelf(source or HUB)
    entries = read_korean(shelf, subsets_of("kvoicebench")["ifeval"])
    if not entries:
        raise BadInput("this is not a copy of KVoiceBench: it has no ifeval-test/test-*.parquet.", source)
    items, media = [entry.item for entry in entries], {entry.item.id: entry.media for entry in entries if entry.media}
    left_out = [LeftOut(id=item.id, stage="source", reason=item.skip, language="ko") for item in items if item.skip]
    items = [item for item in items if not item.skip]
    return Sources(items, licences_of(items), shelf.revisions, left_out, [], media=media)


def _check_tasks(bench: str, source: str | Path | None, tasks: Sequence[str], found: Sequence[str]) -> None:
    known = {*subsets_of(bench), *found}
    for task in tasks:
        if task not in known:
            raise unknown_name(f"{bench} task", task, known)
        if task not in found:
            raise BadInput(f"no items for the task {task!r}. There are: {', '.join(found) or 'none'}.", source)
    if not found:
        raise BadInput(f"found no items for {bench}, whose tasks are {', '.join(subsets_of(bench))}.", source)


def _samples(bench: str) -> list[Entry]:
    rows = own_rows(CONFIGS / "samples" / "questions.jsonl")
    subsets = subsets_of(bench)
    questions = own_questions([row for row in rows if row.values["task"] in subsets], subsets, None)
    labels = {"licence": "kspeech samples", "provenance": Provenance(drafted_by="a language model")}
    return [replace(entry, item=entry.item.model_copy(update=labels)) for entry in entries_of(questions)]


def _file_entries(copy: LocalDataSet, bench: str, tasks: Sequence[str], notes: list[str]) -> list[Entry]:
    """Each file is an original data set, known by its content, or else the user's own table."""
    subsets, alone = subsets_of(bench), copy.only_file is not None
    every = {task: subset for name in SPOKEN_QA for task, subset in subsets_of(name).items()}
    originals: list[Question] = []
    own: dict[str, list[Question]] = defaultdict(list)
    passed = []
    for name in copy.files:
        if not (alone or name.lower().endswith(TABLE_SUFFIXES)):
            continue
        path = copy.path(name)
        if is_bbh(path):
            questions, canary = read_bbh(path, every[BBH])
            if canary and BBH in subsets and (not tasks or BBH in tasks) and canary not in notes:
                notes.append(canary)
            originals += questions
            passed += [] if questions else [name]
            continue
        try:
            rows = own_rows(path)
        except NoQuestions:
            if alone:
                raise
            rows = []
        if rows and (original := original_of(rows[0].values)):
            originals += original.questions(rows, every[original.task])
        elif rows and (alone or (has_questions(rows[0]) and "audio_id" not in rows[0].values)):
            own[name] += own_questions(rows, every, _task_of(path, subsets, tasks))
            notes += unused_columns(rows)
        else:
            passed.append(name)
    if passed:
        notes.append(f"Not read, as they hold no questions for {bench}: {', '.join(passed[:10])}.")
    by_task: dict[str, list[Question]] = defaultdict(list)
    for question in originals:
        by_task[question.task].append(question)
    groups = [by_task[task] for task in subsets if task in by_task]
    entries = [entry for questions in groups for entry in entries_of(questions)]
    return _unique(entries + [entry for questions in own.values() for entry in entries_of(questions, own=True)], copy)


def _task_of(path: Path, subsets: Mapping[str, Subset], tasks: Sequence[str]) -> str | None:
    """The task of rows that name none: the file's name if that is a task, or the only task that was asked for."""
    named = next((task for task in subsets if column_name(task) == column_name(path.stem)), None)
    return named or (tasks[0] if len(tasks) == 1 and tasks[0] in subsets else None)


def _unique(entries: list[Entry], copy: LocalDataSet) -> list[Entry]:
    seen = set()
    for entry in entries:
        if entry.item.id in seen:
            raise BadInput(f"two files have the item {entry.item.id!r}. Name one file as the source.", copy.name)
        seen.add(entry.item.id)
    return entries
