"""The bench that a transfer's drafts, decisions and clips add up to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kspeech.agents.drafts import Draft
from kspeech.agents.listening import clip_draft_id, clip_of
from kspeech.agents.store import Entry, Store
from kspeech.agents.tagging import with_approved_tags
from kspeech.agents.transfer.fields import CORRECTED
from kspeech.agents.transfer.finishing import failed_its_check, finished_twins
from kspeech.bench import Bench, LeftOut, Licence, Manifest, TaskSummary, write_bench
from kspeech.builder.recipes.drafted import agent_models, provenance_of, sorted_drafts
from kspeech.builder.recipes.request import BuildRequest
from kspeech.collector import collector_paused
from kspeech.records import LANGUAGES, REDESIGNED, Item, Language, Provenance


@dataclass
class _Twins:
    """What became of the accepted drafts."""

    items: list[Item] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    clip_drafts: list[str] = field(default_factory=list)
    waiting: int = 0
    retries: Counter[Language] = field(default_factory=Counter)


@collector_paused()
def assemble(store: Store, request: BuildRequest, chosen: Sequence[Item], start: Manifest) -> tuple[Bench, int]:
    """Write the bench. Also gives the number of drafts and clips that wait."""
    drafts = sorted_drafts(store, (item.id for item in chosen), request)
    twins, entries = _Twins(), store.entries()
    for name, entry in drafts.accepted.items():
        _add(twins, store.get(name), entry, store, entries)
    store.shelve_all_but(["clip"], twins.clip_drafts)
    items = with_approved_tags(store.folder, twins.items)
    store.release_audio([item.audio for item in items if item.audio])
    manifest = _completed(start, store, items, chosen, twins, drafts.left_out)
    return write_bench(store.folder, items, manifest), len(drafts.waiting) + twins.waiting


def _add(twins: _Twins, draft: Draft, entry: Entry, store: Store, entries: Mapping[str, Entry]) -> None:
    """Both twins enter, or neither."""
    items = finished_twins(store, draft.id, entry.version)
    if not items:
        twins.left_out.append(LeftOut(id=draft.id, stage="render", reason="not rendered yet; repeat the build"))
        return
    twins.retries.update({item.language: item.rendering.takes - 1 for item in items if item.rendering})
    failed = {clip_draft_id(draft.id, item.language): item for item in items if failed_its_check(item)}
    twins.clip_drafts += failed
    verdicts = {name: entries[name].standing for name in failed}
    if rejected := next((name for name, verdict in verdicts.items() if verdict.state == "rejected"), None):
        reason = verdicts[rejected].comment or "a reviewer rejected the clip"
        twins.left_out.append(LeftOut(id=draft.id, stage="check", reason=reason, language=failed[rejected].language))
        twins.clip_drafts = [name for name in twins.clip_drafts if name == rejected or name not in failed]
    elif undecided := [name for name, verdict in verdicts.items() if verdict.state != "approved"]:
        reason, language = "the clip failed its check, and waits for a person", failed[undecided[0]].language
        twins.left_out.append(LeftOut(id=draft.id, stage="check", reason=reason, language=language))
        twins.waiting += len(undecided)
    else:
        for item in items:
            verdict = verdicts.get(clip_draft_id(draft.id, item.language))
            twins.items.append(_entering(item, draft, entry, list(verdict.approved_by) if verdict else []))


def _entering(item: Item, draft: Draft, entry: Entry, clip_accepted_by: list[str]) -> Item:
    provenance = provenance_of(draft, entry)
    if item.language == "en" and CORRECTED not in item.tags:
        author = item.provenance or Provenance(drafted_by=item.licence or "the source", model_written=False)
        provenance = author.model_copy(update={"review": provenance.review, "approved_by": provenance.approved_by})
    update: dict[str, object] = {"provenance": provenance}
    if item.rendering and item.rendering.outcomes:
        path = clip_of(item).path
        confirmed = next((clip.outcomes for clip in draft.clips if clip.path == path), {})
        update["rendering"] = item.rendering.model_copy(update={"outcomes": item.rendering.outcomes | confirmed})
    if item.check and clip_accepted_by:
        update["check"] = item.check.model_copy(update={"accepted_by": clip_accepted_by})
    return item.model_copy(update=update)


def _completed(
    start: Manifest, store: Store, items: Sequence[Item], chosen: Sequence[Item], twins: _Twins, left_out: list[LeftOut]
) -> Manifest:
    voice = store.setting("voice") if items else None
    wanted, made = Counter(item.task for item in chosen), Counter((item.task, item.language) for item in items)
    korean = [item for item in items if item.language == "ko"]
    return start.model_copy(
        update={
            "models": {**agent_models(item.provenance for item in korean), **(voice["models"] if voice else {})},
            "licences": [*start.licences, *([Licence.model_validate(voice["licence"])] if voice else [])],
            "tasks": [
                TaskSummary(task=task, language=language, items=made[task, language], wanted=count)
                for task, count in wanted.items()
                for language in LANGUAGES
            ],
            "left_out": [*start.left_out, *left_out, *twins.left_out],
            "retries": dict(twins.retries),
            "notes": [*start.notes, *_notes(items)],
        }
    )


def _notes(items: Sequence[Item]) -> list[str]:
    notes = []
    if any(item.rendering and item.rendering.accented for item in items if item.language == "ko"):
        from kspeech.audio.render.renderer import ACCENT_NOTE

        notes.append(ACCENT_NOTE)
    if corrected := sum(CORRECTED in item.tags for item in items if item.language == "en"):
        notes.append(f"Gold answers that were corrected, in items tagged `{CORRECTED}`: {corrected}.")
    if redesigned := sum(REDESIGNED in item.tags for item in items):
        notes.append(f"Items that were redesigned for Korean, and have no twin: {redesigned}.")
    return notes
