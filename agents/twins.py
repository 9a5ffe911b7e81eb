"""The draft and review steps of a build: from English items to the twins that reviewers have approved."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from kspeech.agents.drafting import DraftOptions, agent_models, open_drafter
from kspeech.agents.drafts import Draft
from kspeech.agents.nodes.adapt import blank_draft
from kspeech.agents.nodes.meaning import unchecked_notes
from kspeech.agents.nodes.tags import with_approved_tags
from kspeech.agents.proposals import apply_readings, propose_rules
from kspeech.agents.store import Entry, Store
from kspeech.agents.suspects import without_rejected
from kspeech.agents.transfer.clips import RenderOptions, clip_draft_id, clip_of, failed_its_check, render_accepted
from kspeech.agents.transfer.fields import CORRECTED, twins
from kspeech.agents.transfer.own_rules import OwnRules
from kspeech.agents.transfer.rulebook import OWN, Rulebook
from kspeech.bench import LeftOut, Licence
from kspeech.files import write_text
from kspeech.progress import say
from kspeech.records import REDESIGNED, Item, Language, Provenance

RULEBOOK_FILE = "rulebook.yaml"


@dataclass
class Twins:
    """From `reviewers` on, each field is for the manifest's of that name."""

    items: list[Item] = field(default_factory=list)
    """Each Korean item and then its English one, with their clips in the bench folder when speaking is on."""
    waiting: int = 0
    """Drafts, clips and rules that wait for a reviewer."""
    left_out: list[LeftOut] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    """One line for each item that a model or server failed on."""
    rules: dict[str, Any] = field(default_factory=dict)
    """The user's own, as they are in force."""
    reviewers: int = 1
    profile: str | None = None
    rulebooks: dict[str, str] = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)
    licences: list[Licence] = field(default_factory=list)
    retries: Counter[Language] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def draft_twins(
    folder: Path,
    english: Sequence[Item],
    options: DraftOptions,
    speaking: RenderOptions | None,
    recordings: Mapping[str, str],
    rules: OwnRules | None = None,
) -> Twins:
    """Repeat it to continue. Without `speaking`, it stops at approved text.

    `recordings` has, by item id, the digest of each source recording that the caller keeps at `recording_of(id)`.
    Without `rules`, the folder keeps those that it has.
    """
    with open_drafter(folder, options) as drafter:
        store, ids = drafter.store, [item.id for item in english]
        _keep_rules(store, rules)
        rulebook = drafter.rulebook
        if speaking:
            store.remember("voicing", speaking.model_dump())
        store.archive_all_but(["transfer"], ids)
        blanks = [blank_draft(item, rulebook, recorded=item.id in recordings) for item in english]
        failed = drafter.draft(blanks)
        apply_readings(store, rulebook)
        if options.review == "human":
            propose_rules(drafter)
        made, drafts = Twins(failed=failed, reviewers=store.reviewers), drafter.reviewed(ids)
        if speaking and drafts.accepted:
            made.profile = options.profile().name
            failures = render_accepted(store, drafts.accepted, speaking, options.profile(), recordings)
            made.failed += (f"{name}: {failure}" for name, failure in failures.items())
            # Rendering can take hours, in which reviewers go on.
            rendered = {entry.version for name, entry in drafts.accepted.items() if name not in failures}
            drafts = drafter.reviewed(ids)
            _add_spoken(made, store, drafts.accepted, rendered)
        else:
            store.archive_all_but(["clip"], [])
            accepted = map(store.as_of, drafts.accepted.values())
            made.items = [_entering(item, draft) for draft in accepted for item in twins(draft)]
        made.waiting += len(drafts.waiting) + store.undecided("rule")
        made.items, rejected = without_rejected(store, made.items)
        made.left_out = drafts.left_out + made.left_out + rejected
        unchecked = unchecked_notes(map(store.as_of, drafts.accepted.values()))
        made.items = with_approved_tags(folder, made.items)
        store.release_audio([item.audio for item in made.items if item.audio])
        had_own_rules = store.setting(OWN) is not None
    made.models = agent_models(item for item in made.items if item.language == "ko") | made.models
    made.rulebooks, made.notes = rulebook.versions, _notes(made.items) + unchecked
    if had_own_rules:
        made.rules = rulebook.own.stated
        made.notes += _notes_on_rules(rulebook, blanks, drafts.accepted)
    write_text(folder / RULEBOOK_FILE, yaml.safe_dump(rulebook.as_document(), allow_unicode=True, sort_keys=False))
    return made


def _keep_rules(store: Store, rules: OwnRules | None) -> None:
    if rules is not None:
        if not rules.stated:
            say("The --rules file is empty, so this bench has no rules of your own.", style="yellow")
        store.remember(OWN, rules.stated)
    elif store.setting(OWN):
        say("This bench keeps its rules from an earlier --rules. To remove them, give an empty file.")


def _notes_on_rules(rulebook: Rulebook, blanks: Sequence[Draft], accepted: Mapping[str, Entry]) -> list[str]:
    """Where the rules that the manifest records are not those that the twins were written under."""
    own = (rule for rule in rulebook.rules if rule.id.startswith(OWN))
    unused = (rule for rule in own if not any(rule.applies_to(blank.source_item) for blank in blanks))
    notes = [f"This rule applies to no item: {rule.text}" for rule in unused]
    if earlier := sum(accepted[blank.id].rules_key != blank.rules_key for blank in blanks if blank.id in accepted):
        notes.append(f"Twins that were written under earlier rules: {earlier}. Send one back to draft it again.")
    return notes


def _add_spoken(made: Twins, store: Store, accepted: Mapping[str, Entry], rendered: set[int]) -> None:
    entries, clip_drafts = store.entries(), []
    for name, entry in accepted.items():
        if entry.version in rendered:
            clip_drafts += _add_pair(made, store.as_of(entry), store.rendered(name), entries)
        else:
            made.left_out.append(LeftOut(id=name, stage="render", reason="not rendered yet; repeat the build"))
    store.archive_all_but(["clip"], clip_drafts)
    if made.items:
        voice = store.setting("voice")
        made.models, made.licences = voice["models"], [Licence.model_validate(voice["licence"])]


def _add_pair(made: Twins, draft: Draft, items: Sequence[Item], entries: Mapping[str, Entry]) -> list[str]:
    """Both twins enter, or neither. Returns the ids of the clip drafts that stay in the queue."""
    made.retries.update({item.language: item.rendering.takes - 1 for item in items if item.rendering})
    failed = {item.language: clip_draft_id(draft.id, item.language) for item in items if failed_its_check(item)}
    verdicts = {language: entries[name].status for language, name in failed.items()}
    for language, verdict in verdicts.items():
        if verdict.state == "rejected":
            reason = verdict.comment or "a reviewer rejected the clip"
            made.left_out.append(LeftOut(id=draft.id, stage="check", reason=reason, language=language))
            return [failed[language]]
    if undecided := [language for language, verdict in verdicts.items() if verdict.state != "approved"]:
        reason = "the clip failed its check, and waits for a person"
        made.left_out.append(LeftOut(id=draft.id, stage="check", reason=reason, language=undecided[0]))
        made.waiting += len(undecided)
    else:
        accepted_by = {language: verdict.approved_by for language, verdict in verdicts.items()}
        made.items += (_entering(item, draft, accepted_by.get(item.language, ())) for item in items)
    return list(failed.values())


def _entering(item: Item, draft: Draft, clip_accepted_by: Sequence[str] = ()) -> Item:
    provenance = draft.provenance
    if item.language == "en" and CORRECTED not in item.tags:
        author = item.provenance or Provenance(drafted_by=item.licence or "the source", model_written=False)
        provenance = author.model_copy(update={"review": provenance.review, "approved_by": provenance.approved_by})
    update: dict[str, object] = {"provenance": provenance}
    if item.rendering and item.rendering.outcomes:
        path = clip_of(item).path
        confirmed = next((clip.outcomes for clip in draft.clips if clip.path == path), {})
        update["rendering"] = item.rendering.model_copy(update={"outcomes": item.rendering.outcomes | confirmed})
    if item.check and clip_accepted_by:
        update["check"] = item.check.model_copy(update={"accepted_by": list(clip_accepted_by)})
    return item.model_copy(update=update)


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
