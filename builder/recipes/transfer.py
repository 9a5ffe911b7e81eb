"""KVoiceBench and KOpenAudioBench: English items drafted in Korean by agents, reviewed, and rendered as twins."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import yaml

from kspeech.agents.agent import Agent
from kspeech.agents.drafting import Drafting, Job
from kspeech.agents.drafts import Content, DraftClip, Filter
from kspeech.agents.listening import Voicing, recording_of
from kspeech.agents.rule_loop import apply_readings, propose_rules
from kspeech.agents.rulebook import open_rulebook, rules_key
from kspeech.agents.store import REVIEW_FOLDER, Store
from kspeech.agents.transfer.author import TransferAuthor, start
from kspeech.agents.transfer.finishing import Finishing
from kspeech.bench import LeftOut, Manifest, sample_items
from kspeech.builder.recipes.drafted import drafting_for, sorted_drafts
from kspeech.builder.recipes.repeat import Inputs, repeatable
from kspeech.builder.recipes.request import BuildRequest, BuildResult
from kspeech.builder.recipes.transfer_bench import assemble
from kspeech.cache import content_key, file_digest
from kspeech.collector import collector_paused
from kspeech.errors import BadInput, KspeechError
from kspeech.files import write_bytes, write_text
from kspeech.progress import say, tracked
from kspeech.published import Sources, read_sources
from kspeech.records import Item

RULEBOOK_FILE = "rulebook.yaml"


@repeatable
def build(request: BuildRequest, inputs: Inputs) -> BuildResult:
    with collector_paused():
        sources = read_sources(request.bench, request.source, request.tasks)
    chosen = sample_items(sources.items, request.limit, request.seed)
    _require_recordings(request, sources, chosen)
    if sources.sample:
        say("No source was named: building from the bundled sample questions.")
    with drafting_for(request) as (drafting, agent):
        store, voicing = drafting.store, _voicing(request)
        store.remember("voicing", voicing.model_dump())
        recordings, unreadable = _keep_recordings(store, sources, chosen)
        chosen = [item for item in chosen if item.id not in unreadable]
        rulebook = open_rulebook(store)
        author = TransferAuthor(agent, rulebook)
        store.shelve_all_but(["transfer"], [item.id for item in chosen])
        jobs = [
            Job(item.id, _source_key(item), partial(_start, item, recordings), rules_key(rulebook.rules_for(item)))
            for item in chosen
        ]
        failed = drafting.draft(author, jobs)
        apply_readings(store, rulebook)
        if request.review == "human":
            inputs.may_improve = not _proposed_rules(drafting, agent)
        if accepted := sorted_drafts(store, (item.id for item in chosen), request).accepted:
            finishing = Finishing(drafting, author, voicing, request.profile)
            finishing.finish({name: entry.version for name, entry in accepted.items()}, recordings)
            failed += finishing.failures
        manifest = _manifest(request, sources, store, profile=request.profile.name if accepted else None)
        manifest = manifest.model_copy(
            update={"rulebooks": rulebook.versions, "left_out": [*sources.left_out, *unreadable.values()]}
        )
        bench, waiting = assemble(store, request, chosen, manifest)
        write_text(
            request.out / RULEBOOK_FILE, yaml.safe_dump(rulebook.as_document(), allow_unicode=True, sort_keys=False)
        )
        waiting += store.count(Filter("waiting", "rule")) + store.count(Filter("disputed", "rule"))
    inputs.add(filter(None, (sources.media[name].local_file for name in (*recordings, *unreadable))))
    inputs.add(request.out / name for name in (RULEBOOK_FILE, f"{REVIEW_FOLDER}/audio", *map(recording_of, recordings)))
    return BuildResult(bench, waiting, failed)


def _manifest(request: BuildRequest, sources: Sources, store: Store, profile: str | None) -> Manifest:
    options = {"tasks": list(request.tasks), "limit": request.limit, "english_audio": request.english_audio}
    return Manifest(
        recipe=request.bench,
        seed=request.seed,
        options=options | {"reviewers": store.reviewers},
        profile=profile,
        revisions=sources.revisions,
        licences=sources.licences,
        review=request.review,
        sample=sources.sample,
        notes=sources.notes,
    )


def _source_key(item: Item) -> str:
    return content_key(item.model_dump_json(exclude_defaults=True))


def _start(item: Item, recordings: dict[str, str]) -> Content:
    heard = DraftClip(path=recording_of(item.id), language="en", role="source", text=item.transcript or "")
    return start(item).having(clips=[heard] if item.id in recordings else [])


def _voicing(request: BuildRequest) -> Voicing:
    name = request.profile_name
    profile = str(Path(name).resolve() if Path(name).is_file() else name) if name else None
    return Voicing(
        profile=profile, seed=request.seed, accept_licences=request.accept_licences, english_audio=request.english_audio
    )


def _proposed_rules(drafting: Drafting, agent: Agent) -> bool:
    """Proposals are advice, so the build goes on without them, and the next one asks again."""
    try:
        problems = propose_rules(drafting, agent)
    except KspeechError as error:
        problems = [str(error)]
    if problems:
        say(f"The agent could not propose a rule this time: {problems[0]}", style="yellow")
    return not problems


def _require_recordings(request: BuildRequest, sources: Sources, chosen: Sequence[Item]) -> None:
    lacking = [item.id for item in chosen if item.id not in sources.media]
    if lacking and request.english_audio == "original":
        raise BadInput(
            f"--english-audio original needs recordings, and {len(lacking)} items have none, such as {lacking[0]}."
        )


def _keep_recordings(
    store: Store, sources: Sources, chosen: Sequence[Item]
) -> tuple[dict[str, str], dict[str, LeftOut]]:
    """Copy new and changed source recordings beside the drafts. Gives a digest of each, and the unreadable ones."""
    kept: dict[str, list[str]] = store.setting("recordings", {})
    stamps = {item.id: sources.media[item.id].key for item in chosen if item.id in sources.media}
    for name in [item.id for item in chosen if item.id in kept and item.id not in stamps]:
        (store.folder / recording_of(name)).unlink(missing_ok=True)
    current = {name for name, stamp in stamps.items() if kept.get(name, [""])[0] == stamp}
    due = [name for name in stamps if name not in current or not (store.folder / recording_of(name)).exists()]
    problems = dict.fromkeys(due, "the source has no audio for it")
    try:
        for name, data in tracked(sources.recordings(due), "Fetching source recordings", len(due)):
            try:
                kept[name] = [stamps[name], _keep(data, store.folder / recording_of(name))]
                del problems[name]
            except BadInput as error:
                problems[name] = str(error)
    finally:
        store.remember("recordings", kept)
    unreadable = {name: LeftOut(id=name, stage="source", reason=why, language="en") for name, why in problems.items()}
    return {name: kept[name][1] for name in stamps if name not in problems}, unreadable


def _keep(data: bytes, path: Path) -> str:
    from kspeech.audio.sound import read_sound

    write_bytes(path, read_sound(data).encoded())
    return file_digest(path)
