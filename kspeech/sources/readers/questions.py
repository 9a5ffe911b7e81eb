"""The English items that a spoken QA benchmark is drafted from: the published sets, their originals, or a table."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from kspeech.bench import Licence
from kspeech.errors import BadInput, unknown_name
from kspeech.files.tables import TABLE_SUFFIXES, Row, column_name
from kspeech.settings import CONFIGS
from kspeech.sources.benchmark import Benchmark, Task, bundled_benchmarks
from kspeech.sources.local import LocalDataSet
from kspeech.sources.mapper import map_rows
from kspeech.sources.readers.originals import is_bbh, original_task, originals, prepared, read_bbh
from kspeech.sources.readers.own import has_questions, own_items, own_rows
from kspeech.sources.reading import read_tasks
from kspeech.sources.source import ReadOptions, Source

_SAMPLES = Task(
    source="kspeech samples",
    licence="Apache-2.0",
    credit="model-written samples bundled with kspeech",
    fields={"provenance": {"drafted_by": "a language model"}},
)
_OWN_TERMS = Licence(source="own items", name="the user's own terms")


def english_sources(benchmark: Benchmark, request: ReadOptions) -> Source:
    """The user's own table may name tasks that the benchmark does not have."""
    subsets = _english_tasks(benchmark)
    if request.source is None:
        path = CONFIGS / "samples" / "questions.jsonl"
        rows = [row for row in own_rows(path) if row.values["task"] in subsets]
        source = own_items(rows, _SAMPLES, LocalDataSet(path), subsets, None)
        source.stated["sample"] = True
        source.notes.append(
            "The source items are the bundled, model-written samples. They show the workflow and rank nothing."
        )
    else:
        source = read_tasks(benchmark, request, subsets.values())
        if not source.items and request.copy:
            source = _from_files(LocalDataSet(request.copy), benchmark, request.tasks)
    found = list(dict.fromkeys(item.task for item in source.items))
    _check_tasks(benchmark.name, request, list(subsets), found)
    if (lacking := [task for task in subsets if task not in found]) and not request.tasks and set(found) & set(subsets):
        source.notes.append(f"The source has no items for: {', '.join(lacking)}.")
    source.items = [item for item in source.items if not request.tasks or item.task in request.tasks]
    source.leave_out_skipped()
    return source


def known_licences() -> dict[str, Licence]:
    """By `Licence.source`, the terms of every source that a bundled benchmark reads."""
    tasks = [task for benchmark in bundled_benchmarks().values() for task in benchmark.tasks]
    tasks += [_SAMPLES, *originals().tasks]
    return {terms.source: terms for terms in (*(task.terms for task in tasks), _OWN_TERMS)}


def _english_tasks(*benchmarks: Benchmark) -> dict[str, Task]:
    """As text to be drafted from and spoken anew, so with no word of the published clips' voice."""
    tasks = (task for benchmark in benchmarks for task in benchmark.tasks if task.language == "en" and task.name)
    return {
        str(task.name): task.model_copy(update={"rewrite_options": True, "fields": task.fields | {"rendering": None}})
        for task in tasks
    }


def _check_tasks(bench: str, request: ReadOptions, subsets: Sequence[str], found: Sequence[str]) -> None:
    for task in request.tasks:
        if task not in (*subsets, *found):
            raise unknown_name(f"{bench} task", task, {*subsets, *found})
        if task not in found:
            raise BadInput(f"no items for the task {task!r}. There are: {', '.join(found) or 'none'}.", request.source)
    if not found:
        raise BadInput(f"found no items for {bench}, whose tasks are {', '.join(subsets)}.", request.source)


def _from_files(copy: LocalDataSet, benchmark: Benchmark, tasks: Sequence[str]) -> Source:
    """Each file is an original data set, known by its content, or else the user's own table."""
    subsets, alone, source = _english_tasks(benchmark), copy.only_file is not None, Source()
    every = _english_tasks(*(each for each in bundled_benchmarks().values() if each.loader == benchmark.loader))
    published: dict[str, list[Row]] = defaultdict(list)
    own, passed = [], []
    for name in (name for name in copy.files if alone or name.lower().endswith(TABLE_SUFFIXES)):
        if is_bbh(path := copy.path(name)):
            rows, canary = read_bbh(path)
            source.notes += [canary] if canary and "bbh" in subsets and (not tasks or "bbh" in tasks) else []
            published["bbh"] += rows
            passed += [] if rows else [name]
        elif (rows := own_rows(path)) and (task := original_task(rows[0].values)):
            published[task] += map(prepared, rows)
        elif rows and (alone or (has_questions(rows[0]) and "audio_id" not in rows[0].values)):
            own.append(own_items(rows, Task(source=_OWN_TERMS.source), copy, every, _named_task(path, subsets, tasks)))
        elif alone:
            raise BadInput("found no questions. Head their column `question`, `prompt` or `질문`.", path)
        else:
            passed.append(name)
    for task in (task for task in subsets if task in published):
        original = next(each for each in originals().tasks if each.name == task)
        keys = original.model_dump(include={"source", "licence", "credit", "columns", "separator", "reader"})
        source.add(map_rows(subsets[task].model_copy(update=keys), published[task], copy))
    for part in own:
        if twice := {item.id for item in source.items} & {item.id for item in part.items}:
            raise BadInput(f"two files have the item {min(twice)!r}. Name one file as the source.", copy.name)
        source.add(replace(part, terms={_OWN_TERMS.source: _OWN_TERMS}))
    if passed:
        source.notes.append(f"Not read, as they hold no questions for {benchmark.name}: {', '.join(passed[:10])}.")
    return source


def _named_task(path: Path, subsets: Collection[str], tasks: Sequence[str]) -> str | None:
    """The task of rows that name none: the file's name if that is a task, or the only task that was asked for."""
    named = next((task for task in subsets if column_name(task) == column_name(path.stem)), None)
    return named or (tasks[0] if len(tasks) == 1 and tasks[0] in subsets else None)
