"""KMMAU: questions about native recordings, and the same questions about English ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from kspeech.bench import Manifest, TaskSummary, write_bench
from kspeech.builder.corpora import Corpus, read_corpora
from kspeech.builder.kmmau.repeat import current_rule_items
from kspeech.builder.kmmau.rules import RULE_TASKS, remove_unused_audio
from kspeech.builder.recipes.request import BuildRequest, BuildResult
from kspeech.errors import BadInput
from kspeech.progress import say
from kspeech.records import LANGUAGE_NAMES, Item, Language

WRITTEN_TASKS = ("fact_extraction", "topic_summary", "general_counting", "role_profession")
DEFAULT_LIMIT = 100

_MORE_TASKS_NOTE = f"{', '.join(WRITTEN_TASKS)} need a model or a person. Name them in --tasks, or use --tasks all."
_ONE_LANGUAGE_NOTES: dict[Language, str] = {
    "ko": "There are no English items, so there will be no gap. Add --english-corpus for one.",
    "en": "There are no Korean items, so there will be no gap. Add --corpus for one.",
}


def build(request: BuildRequest) -> BuildResult:
    if request.source:
        raise BadInput("kmmau is made from speech corpora. Name them with --corpus, not with --source.")
    tasks = _tasks(request)
    request = replace(request, limit=request.limit or DEFAULT_LIMIT)
    manifest = Manifest(recipe="kmmau", seed=request.seed, options={"tasks": tasks, "limit": request.limit})
    if request.corpora or request.english_corpora:
        sources: dict[Language, Sequence[object]] = {"ko": request.corpora, "en": request.english_corpora}
        corpora = {
            language: read_corpora(list(map(str, named)), language) for language, named in sources.items() if named
        }
        return _finished(request, *_made(request, tasks, corpora, manifest))
    return _from_dialogues(request, tasks, manifest)


def _tasks(request: BuildRequest) -> list[str]:
    """Without `--tasks`, only those that need no model."""
    known = [*RULE_TASKS, *WRITTEN_TASKS]
    if not request.tasks:
        return list(RULE_TASKS)
    chosen = replace(request, tasks=[task for task in request.tasks if task != "all"]).chosen_tasks(known)
    return known if "all" in request.tasks else chosen


def _from_dialogues(request: BuildRequest, tasks: Sequence[str], manifest: Manifest) -> BuildResult:
    from kspeech.audio.render import Renderer
    from kspeech.builder.kmmau.dialogues import SAMPLE_NOTE, render_dialogues

    say("No corpus was named: building from the bundled sample dialogues, in synthetic voices.")
    renderer = Renderer(request.profile, accept_licences=request.accept_licences)
    dialogues = render_dialogues(renderer)
    about = {
        "sample": True,
        "profile": request.profile.name,
        "models": renderer.models,
        "retries": dict(renderer.tally.retries),
        "notes": [SAMPLE_NOTE, *renderer.notes],
    }
    items, manifest, waiting, failed = _made(request, tasks, dialogues.corpora, manifest.model_copy(update=about))
    return _finished(request, list(map(dialogues.with_rendering, items)), manifest, waiting, dialogues.failed + failed)


def _made(
    request: BuildRequest, tasks: Sequence[str], corpora: Mapping[Language, Corpus], manifest: Manifest
) -> tuple[list[Item], Manifest, int, list[str]]:
    """The items, their manifest, how many drafts wait for review, and what failed."""
    by_rule = [task for task in tasks if task in RULE_TASKS]
    made = current_rule_items(corpora, by_rule, request.limit or DEFAULT_LIMIT, request.seed, request.out)
    notes = [f"{LANGUAGE_NAMES[language]}: {note}" for language, corpus in corpora.items() for note in corpus.notes]
    if len(corpora) == 1:
        notes.append(_ONE_LANGUAGE_NOTES[next(iter(corpora))])
    licences = {licence.source: licence for corpus in corpora.values() for licence in corpus.licences}
    manifest = manifest.model_copy(
        update={
            "licences": list(licences.values()),
            "tasks": made.summaries,
            "left_out": [*(entry for corpus in corpora.values() for entry in corpus.left_out), *made.left_out],
            "notes": [*manifest.notes, *notes, *made.notes, *([] if request.tasks else [_MORE_TASKS_NOTE])],
        }
    )
    if len(by_rule) == len(tasks):
        return made.items, manifest, 0, []
    from kspeech.builder.kmmau_written import written_items

    written = written_items(request, dict(corpora), [task for task in tasks if task in WRITTEN_TASKS])
    with_written = {
        "review": request.review,
        "models": {**manifest.models, **written.models},
        "tasks": [*manifest.tasks, *written.summaries],
        "left_out": [*manifest.left_out, *written.left_out],
    }
    return (
        [*made.items, *written.items],
        manifest.model_copy(update=with_written),
        written.waiting,
        list(written.failed),
    )


def _finished(
    request: BuildRequest, items: Sequence[Item], manifest: Manifest, waiting: int, failed: list[str]
) -> BuildResult:
    if not (items or waiting or failed):
        raise BadInput("\n".join(["No task can be built.", *map(_reason, manifest.tasks), *_broken(manifest)]))
    bench = write_bench(request.out, items, manifest)
    remove_unused_audio(request.out, items)
    return BuildResult(bench, waiting, failed)


def _reason(task: TaskSummary) -> str:
    return f"  {task.task}, {LANGUAGE_NAMES[task.language]}: {task.shortfall}"


def _broken(manifest: Manifest) -> list[str]:
    count = len(manifest.left_out)
    return [f"{count} clips were left out, such as {first.id}: {first.reason}." for first in manifest.left_out[:1]]
