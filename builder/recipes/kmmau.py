"""KMMAU: questions about native recordings, and the same questions about English ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from kspeech.agents.store import Store, has_store
from kspeech.bench import Manifest, write_bench
from kspeech.builder.corpora import Corpus, read_corpora
from kspeech.builder.kmmau.rules import RULE_TASKS, remove_unused_audio, rule_items
from kspeech.builder.recipes.request import BuildRequest, BuildResult
from kspeech.errors import BadInput
from kspeech.progress import say
from kspeech.records import KOREAN_SPECIFIC, LANGUAGE_NAMES, Item, Language

WRITTEN_TASKS = ("fact_extraction", "topic_summary", "general_counting", "role_profession")
DEFAULT_LIMIT = 100
DEFAULT_WRITTEN_LIMIT = 20
"""Each of these items takes a model's time and a reviewer's."""

_MORE_TASKS_NOTE = (
    f"Four more tasks need a model or a person: {', '.join(WRITTEN_TASKS)}. Name them in --tasks, or use --tasks all."
)
_ONE_LANGUAGE_NOTES: dict[Language, str] = {
    "ko": "There are no English items, so there will be no gap. Add --english-corpus for one.",
    "en": "There are no Korean items, so there will be no gap. Add --corpus for one.",
}


@dataclass
class _Made:
    """The bench so far."""

    manifest: Manifest
    items: list[Item]
    waiting: int = 0
    failed: list[str] = field(default_factory=list)


def build(request: BuildRequest) -> BuildResult:
    tasks = _tasks(request)
    sources: dict[Language, Sequence[Path]] = {"ko": request.corpora, "en": request.english_corpora}
    corpora = {language: read_corpora(named, language) for language, named in sources.items() if named}
    made = _from_corpora(request, tasks, corpora) if corpora else _from_dialogues(request, tasks)
    if not (made.items or made.waiting or made.failed):
        raise BadInput(_why_nothing(made.manifest))
    bench = write_bench(request.out, _settled_with_review(request.out, made.items), made.manifest)
    remove_unused_audio(request.out, made.items)
    return BuildResult(bench, made.waiting, made.failed)


def _tasks(request: BuildRequest) -> list[str]:
    """Without `--tasks`, only those that need no model."""
    known = [*RULE_TASKS, *WRITTEN_TASKS]
    if not request.tasks:
        say(_MORE_TASKS_NOTE)
        return list(RULE_TASKS)
    chosen = replace(request, tasks=[task for task in request.tasks if task != "all"]).chosen_tasks(known)
    return known if "all" in request.tasks else chosen


def _from_corpora(request: BuildRequest, tasks: Sequence[str], corpora: Mapping[Language, Corpus]) -> _Made:
    limit = request.limit or DEFAULT_LIMIT
    by_rule = rule_items(corpora, [each for each in tasks if each in RULE_TASKS], limit, request.seed, request.out)
    notes = [f"{LANGUAGE_NAMES[language]}: {note}" for language, corpus in corpora.items() for note in corpus.notes]
    if len(corpora) == 1:
        notes.append(_ONE_LANGUAGE_NOTES[next(iter(corpora))])
    manifest = Manifest(
        recipe="kmmau",
        seed=request.seed,
        options={"tasks": tasks, "limit": request.limit},
        licences=list({each.source: each for corpus in corpora.values() for each in corpus.licences}.values()),
        tasks=by_rule.summaries,
        left_out=[*(entry for corpus in corpora.values() for entry in corpus.left_out), *by_rule.left_out],
        notes=[*notes, *by_rule.notes],
    )
    made = _Made(manifest, by_rule.items)
    written = [task for task in tasks if task in WRITTEN_TASKS]
    return _with_written(made, request, written, corpora) if written else made


def _with_written(
    made: _Made, request: BuildRequest, tasks: Sequence[str], corpora: Mapping[Language, Corpus]
) -> _Made:
    from kspeech.builder.kmmau.written import written_items

    written = written_items(replace(request, limit=request.limit or DEFAULT_WRITTEN_LIMIT), corpora, tasks)
    listed = {(entry.id, entry.language) for entry in made.manifest.left_out}
    about = {
        "review": request.review,
        "profile": request.profile.name,
        "models": written.models,
        "tasks": [*made.manifest.tasks, *written.summaries],
        "left_out": made.manifest.left_out
        + [each for each in written.left_out if (each.id, each.language) not in listed],
    }
    return _Made(made.manifest.model_copy(update=about), made.items + written.items, written.waiting, written.failed)


def _from_dialogues(request: BuildRequest, tasks: Sequence[str]) -> _Made:
    from kspeech.audio.render import Renderer
    from kspeech.builder.kmmau.dialogues import NO_AGE, SAMPLE_NOTE, render_dialogues

    say("No corpus was named: building from the bundled sample dialogues, in synthetic voices.")
    renderer = Renderer(request.profile, accept_licences=request.accept_licences)
    dialogues = render_dialogues(renderer)
    made = _from_corpora(request, tasks, dialogues.corpora)
    about = {
        "sample": True,
        "profile": request.profile.name,
        "models": renderer.models | made.manifest.models,
        "retries": dict(renderer.tally.retries),
        "tasks": [
            each.model_copy(update={"shortfall": NO_AGE}) if each.task == "age" else each
            for each in made.manifest.tasks
        ],
        "notes": [SAMPLE_NOTE, *renderer.notes, *made.manifest.notes],
    }
    items = list(map(dialogues.with_rendering, made.items))
    return replace(
        made, manifest=made.manifest.model_copy(update=about), items=items, failed=dialogues.failed + made.failed
    )


def _settled_with_review(out: Path, items: list[Item]) -> list[Item]:
    """Approved tags stay on their items, and the clips of written tasks that are no longer built leave the bench."""
    if not has_store(out):
        return items
    from kspeech.agents.nodes.tags import tag_draft, with_approved_tags

    with Store(out) as store:
        store.release_audio([item.audio for item in items if item.audio])
        approved = {entry.source_key for entry in store.entries().values() if entry.status.state == "approved"}
    # A tag was approved for what an item says, under whichever id it had then.
    tagged = {"tags": [KOREAN_SPECIFIC]}
    items = [item.model_copy(update=tagged) if tag_draft(item).source_key in approved else item for item in items]
    return with_approved_tags(out, items)


def _why_nothing(manifest: Manifest) -> str:
    reasons = [f"  {each.task}, {LANGUAGE_NAMES[each.language]}: {each.shortfall}" for each in manifest.tasks]
    lost = [f"Left out: {len(manifest.left_out)}, such as {each.id}: {each.reason}." for each in manifest.left_out[:1]]
    return "\n".join(["No task can be built.", *reasons, *lost])
