"""KMMAU's own read and draft steps: questions about native recordings, and the same ones about English recordings."""

from dataclasses import dataclass, field

from kspeech.agents.nodes.tags import tag_draft
from kspeech.agents.store import Store, has_store
from kspeech.builder.corpora import Corpus, read_corpora
from kspeech.builder.kmmau.dialogues import mark_synthetic, render_dialogues
from kspeech.builder.kmmau.rules import GENERATORS, add_rule_items
from kspeech.builder.kmmau.written import add_written_items
from kspeech.builder.work import Work
from kspeech.errors import BadInput, unknown_name
from kspeech.progress import say
from kspeech.records import KOREAN_SPECIFIC, LANGUAGE_NAMES, LANGUAGES, Language, Rendering
from kspeech.sources.benchmark import Task
from kspeech.sources.source import Source

DEFAULT_LIMIT = 100
DEFAULT_WRITTEN_LIMIT = 20
"""Each of these items takes a model's time and a reviewer's."""

_ONE_LANGUAGE_NOTES: dict[Language, str] = {
    "ko": "There are no English items, so there will be no gap. Add --english-corpus for one.",
    "en": "There are no Korean items, so there will be no gap. Add --corpus for one.",
}


@dataclass
class _Corpora(Source):
    by_language: dict[Language, Corpus] = field(default_factory=dict)
    renderings: dict[str, Rendering] = field(default_factory=dict)
    """Of the sample dialogues' lines, where those stand in for a corpus."""


def read(work: Work) -> None:
    """The corpora, and the items that follow from them by rule."""
    request, tasks = work.request, _tasks(work)
    work.source = source = _Corpora(versions={str(task.name): task.version for task in tasks})
    work.options["tasks"] = list(source.versions)
    if request.corpus or request.english_corpus:
        named = zip(LANGUAGES, (request.corpus, request.english_corpus), strict=True)
        source.by_language = {language: read_corpora(paths, language) for language, paths in named if paths}
    else:
        source.by_language, source.renderings = render_dialogues(work)
    for language, corpus in source.by_language.items():
        source.notes += (f"{LANGUAGE_NAMES[language]}: {note}" for note in corpus.notes)
        source.left_out += corpus.left_out
        work.licences += corpus.licences
    if len(source.by_language) == 1:
        source.notes.append(_ONE_LANGUAGE_NOTES[next(iter(source.by_language))])
    by_rule = [task for task in tasks if task.name in GENERATORS]
    add_rule_items(work, source.by_language, by_rule, request.limit or DEFAULT_LIMIT)


def draft(work: Work) -> None:
    """The tasks that an agent or a person writes, if any was asked for, and what holds for all of the items."""
    source, out = work.source, work.request.out
    assert isinstance(source, _Corpora)
    if tasks := [task for task in work.benchmark.tasks if task.name in source.versions and task.name not in GENERATORS]:
        add_written_items(work, source.by_language, tasks, work.request.limit or DEFAULT_WRITTEN_LIMIT)
    if source.renderings:
        mark_synthetic(work, source.renderings)
    if not (work.items or work.waiting or source.failed):
        reasons = [f"  {each.task}, {LANGUAGE_NAMES[each.language]}: {each.shortfall}" for each in work.summaries]
        lost = [f"Left out: {len(source.left_out)}, such as {each.id}: {each.reason}." for each in source.left_out[:1]]
        raise BadInput("\n".join(["No task can be built.", *reasons, *lost]))
    if has_store(out):
        _settle_with_review(work)


def _tasks(work: Work) -> list[Task]:
    """Without `--tasks`, only those that need no model."""
    known, asked = work.benchmark.task_names(), work.request.tasks
    for task in (task for task in asked if task not in (*known, "all")):
        raise unknown_name(f"{work.benchmark.name} task", task, known)
    if asked:
        return [task for task in work.benchmark.tasks if task.name in asked or "all" in asked]
    written = ", ".join(task for task in known if task not in GENERATORS)
    say(f"More tasks need a model or a person: {written}. Name them in --tasks, or use --tasks all.")
    return [task for task in work.benchmark.tasks if task.name in GENERATORS]


def _settle_with_review(work: Work) -> None:
    """The clips of written tasks that are no longer built leave the bench, and approved tags stay on their items."""
    with Store(work.request.out) as store:
        store.release_audio([item.audio for item in work.items if item.audio])
        approved = {entry.source_key for entry in store.entries().values() if entry.status.state == "approved"}
    # A tag was approved for what an item says, under whichever id it had then.
    tagged = {"tags": [KOREAN_SPECIFIC]}
    work.items = [
        item.model_copy(update=tagged) if tag_draft(item).source_key in approved else item for item in work.items
    ]
