"""KVoiceBench and KOpenAudioBench: English items drafted in Korean by agents, reviewed, and rendered as twins."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kspeech.agents.store import REVIEW_FOLDER
from kspeech.agents.transfer.clips import RenderOptions, recording_of
from kspeech.agents.transfer.twins import draft_twins
from kspeech.bench import LeftOut, Manifest, TaskSummary, sample_items, write_bench
from kspeech.builder.recipes.drafted import draft_options
from kspeech.builder.recipes.request import BuildRequest, BuildResult
from kspeech.cache import Cache, content_key, file_digest, file_digests
from kspeech.errors import BadInput
from kspeech.files import write_bytes
from kspeech.progress import say, tracked
from kspeech.published import read_sources
from kspeech.records import LANGUAGES, Item
from kspeech.sources.source import Source


def build(request: BuildRequest) -> BuildResult:
    sources = read_sources(request.bench, request.source, request.tasks)
    chosen = sample_items(sources.items, request.limit, request.seed)
    _require_recordings(request, sources, chosen)
    if sources.sample:
        say("No source was named: building from the bundled sample questions.")
    recordings, unreadable = _keep_recordings(request.out, sources, chosen)
    chosen = [item for item in chosen if item.id not in unreadable]
    twins = draft_twins(request.out, chosen, draft_options(request), _render_options(request), recordings)
    options = {"tasks": list(request.tasks), "limit": request.limit, "english_audio": request.english_audio}
    wanted, made = Counter(item.task for item in chosen), Counter((item.task, item.language) for item in twins.items)
    manifest = Manifest(
        recipe=request.bench,
        seed=request.seed,
        options=options | {"reviewers": twins.reviewers},
        profile=twins.profile,
        models=twins.models,
        revisions=sources.revisions,
        rulebooks=twins.rulebooks,
        licences=[*sources.licences, *twins.licences],
        review=request.review,
        sample=sources.sample,
        tasks=[
            TaskSummary(task=task, language=language, items=made[task, language], wanted=count)
            for task, count in wanted.items()
            for language in LANGUAGES
        ],
        left_out=[*sources.left_out, *unreadable.values(), *twins.left_out],
        retries=dict(twins.retries),
        notes=[*sources.notes, *twins.notes],
    )
    return BuildResult(write_bench(request.out, twins.items, manifest), twins.waiting, twins.failed)


def _render_options(request: BuildRequest) -> RenderOptions:
    name = request.profile_name
    profile = str(Path(name).resolve() if Path(name).is_file() else name) if name else None
    return RenderOptions(
        profile=profile, seed=request.seed, accept_licences=request.accept_licences, english_audio=request.english_audio
    )


def _require_recordings(request: BuildRequest, sources: Source, chosen: Sequence[Item]) -> None:
    lacking = [item.id for item in chosen if item.id not in sources.media]
    if lacking and request.english_audio == "original":
        raise BadInput(
            f"--english-audio original needs recordings, and {len(lacking)} items have none, such as {lacking[0]}."
        )


def _keep_recordings(
    folder: Path, sources: Source, chosen: Sequence[Item]
) -> tuple[dict[str, str], dict[str, LeftOut]]:
    """Copy new and changed source recordings beside the drafts. Gives a digest of each, and the unreadable ones."""
    (folder / REVIEW_FOLDER).mkdir(exist_ok=True)
    copied = Cache("recordings", folder / REVIEW_FOLDER)
    keys = {item.id: content_key(sources.media[item.id].key) for item in chosen if item.id in sources.media}
    for name in (item.id for item in chosen if item.id not in keys):
        (folder / recording_of(name)).unlink(missing_ok=True)
    present = zip(keys, file_digests(folder / recording_of(name) for name in keys), strict=True)
    digests = {name: digest for name, digest in present if digest and copied.get(keys[name]) == digest.encode()}
    due = [name for name in keys if name not in digests]
    problems = dict.fromkeys(due, "the source has no audio for it")
    for name, data in tracked(sources.recordings(due), "Fetching source recordings", len(due)):
        try:
            digests[name] = _keep(data, folder / recording_of(name))
        except BadInput as error:
            problems[name] = str(error)
        else:
            copied.put(keys[name], digests[name].encode())
            del problems[name]
    return digests, {
        name: LeftOut(id=name, stage="source", reason=why, language="en") for name, why in problems.items()
    }


def _keep(data: bytes, path: Path) -> str:
    from kspeech.audio.sound import read_sound

    write_bytes(path, read_sound(data).encoded())
    return file_digest(path)
