"""The draft and review steps: agents write, people decide, and the work keeps only what was accepted."""

from collections import Counter
from pathlib import Path

from kspeech.agents.drafting import DraftOptions, agent_models, open_drafter
from kspeech.agents.nodes.constraints import blank_draft, recovered_item
from kspeech.agents.store import REVIEW_FOLDER
from kspeech.agents.transfer.clips import RenderOptions, recording_of
from kspeech.agents.twins import draft_twins
from kspeech.builder.work import Work
from kspeech.errors import BadInput
from kspeech.files import write_bytes
from kspeech.progress import tracked
from kspeech.records import LANGUAGES, Item
from kspeech.runtime.cache import Cache, content_key, file_digest, file_digests
from kspeech.sources.options import with_options


def start_drafting(work: Work) -> DraftOptions:
    """Also records whether drafts are reviewed, which they are not unless the benchmark names that step."""
    request = work.request
    review = work.source.stated["review"] = request.review if "review" in work.steps else "none"
    model = (request.base_url, request.agent_model, request.concurrency)
    return DraftOptions(lambda: request.profile, *model, review, request.reviewers)


def draft_korean_twins(work: Work) -> None:
    """It speaks the twins too, where that step is named, because a clip that fails goes back to the reviewers."""
    request, source = work.request, work.source
    if korean := next((item for item in work.items if item.language != "en"), None):
        raise BadInput(
            f"`draft` makes Korean twins of English items, and {korean.id!r} is Korean.", work.benchmark.path
        )
    for item in (item for item in work.items if item.skip or not (item.transcript or item.prompt)):
        source.leave_out(item.id, "source", item.skip or "it has no text to draft from", language="en")
    work.items = [_all_said(item) for item in work.items if not item.skip and (item.transcript or item.prompt)]
    recordings = _keep_recordings(work)
    speaking = _render_options(work) if "speak" in work.steps and not request.text_only else None
    twins = draft_twins(request.out, work.items, start_drafting(work), speaking, recordings, request.rules)
    sizes = Counter(item.task for item in work.items)
    work.wanted = {(task, language): size for task, size in sizes.items() for language in LANGUAGES}
    work.items, work.waiting, work.retries = twins.items, twins.waiting, twins.retries
    work.options |= {"english_audio": request.english_audio, "reviewers": twins.reviewers}
    work.options |= {"rules": twins.rules} if twins.rules else {}
    work.models |= twins.models
    work.licences += twins.licences
    source.stated |= {"profile": twins.profile, "rulebooks": twins.rulebooks}
    source.left_out += twins.left_out
    source.failed += twins.failed
    source.notes += twins.notes


def recover_constraints(work: Work) -> None:
    """Those that the published Korean IFEval lacks, from its Korean text."""
    ids = [item.id for item in work.items]
    with open_drafter(work.request.out, start_drafting(work)) as drafter:
        drafter.store.archive_all_but(["constraints"], ids)
        work.source.failed += drafter.draft(map(blank_draft, work.items))
        drafts = drafter.reviewed(ids)
        work.items = [recovered_item(drafter.store.as_of(entry)) for entry in drafts.accepted.values()]
    work.waiting, work.models = len(drafts.waiting), agent_models(work.items)
    work.source.left_out += drafts.left_out
    work.source.notes.append(
        "These items have constraints and no audio. `kspeech eval` joins them to the published KVoiceBench."
    )


def _all_said(item: Item) -> Item:
    """Agents adapt what is said. A prompt that stayed written would stay English beside the Korean clip."""
    if not item.prompt:
        return item
    said = with_options("\n".join(filter(None, [item.transcript, item.prompt])), item.choices)
    return item.model_copy(update={"transcript": said, "prompt": None, "asks_for_letter": bool(item.choices)})


def _render_options(work: Work) -> RenderOptions:
    request, name = work.request, work.request.profile_name
    profile = str(Path(name).resolve() if Path(name).is_file() else name) if name else None
    return RenderOptions(
        profile=profile, seed=request.seed, accept_licences=request.accept_licences, english_audio=request.english_audio
    )


def _keep_recordings(work: Work) -> dict[str, str]:
    """Copy new and changed recordings beside the drafts, and give their digests. An unreadable one loses its item."""
    folder, source = work.request.out, work.source
    keys = {item.id: content_key(source.media[item.id].key) for item in work.items if item.id in source.media}
    lacking = [item.id for item in work.items if item.id not in keys]
    if lacking and work.request.english_audio == "original":
        raise BadInput(
            f"--english-audio original needs recordings, and {len(lacking)} items have none, such as {lacking[0]}."
        )
    for name in lacking:
        (folder / recording_of(name)).unlink(missing_ok=True)
    (folder / REVIEW_FOLDER).mkdir(exist_ok=True)
    copied = Cache("recordings", folder / REVIEW_FOLDER)
    present = zip(keys, file_digests(folder / recording_of(name) for name in keys), strict=True)
    digests = {name: digest for name, digest in present if digest and copied.get(keys[name]) == digest.encode()}
    problems = {name: "the source has no audio for it" for name in keys if name not in digests}
    for name, data in tracked(source.recordings(list(problems)), "Fetching source recordings", len(problems)):
        try:
            digests[name] = _keep(data, folder / recording_of(name))
        except BadInput as error:
            problems[name] = str(error)
        else:
            copied.put(keys[name], digests[name].encode())
            del problems[name]
    for name, problem in problems.items():
        source.leave_out(name, "source", problem, language="en")
    work.items = [item for item in work.items if item.id not in problems]
    return digests


def _keep(data: bytes, path: Path) -> str:
    from kspeech.audio.sound import read_sound

    write_bytes(path, read_sound(data).encoded())
    return file_digest(path)
