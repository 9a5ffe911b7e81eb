"""A transfer draft's clips: for a reviewer who wants to listen first, and for the build."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import batched
from typing import TYPE_CHECKING, Literal

from kspeech.agents.drafts import SEPARATOR, SHAPE, Draft, DraftClip, gate
from kspeech.agents.store import REVIEW_FOLDER, Entry, Store
from kspeech.agents.transfer.fields import twins
from kspeech.agents.transfer.voice import with_bench_voice
from kspeech.errors import BadInput, CallFailed
from kspeech.files import write_bytes
from kspeech.records import Item, Language, Record
from kspeech.runtime.cache import content_key, file_digest, file_digests
from kspeech.settings import Profile, load_profile

if TYPE_CHECKING:
    from kspeech.audio.render import Renderer

_BY_EAR = ("emotion", "accent")
_DRAFTS_AT_ONCE = 1000


class RenderOptions(Record):
    """A build leaves these in the store, so that a reviewer hears the clips that it will make."""

    profile: str | None = None
    """A name, or the absolute path of a file."""
    seed: int = 0
    accept_licences: Sequence[str] = ()
    english_audio: Literal["render", "original"] = "render"

    def renderer(self, profile: Profile, returns: int) -> Renderer:
        """`returns` is how often the draft's clips were sent back. Both twins are retaken, to stay in one voice."""
        from kspeech.audio.render import Renderer

        return Renderer(profile, seed=self.seed, accept_licences=self.accept_licences, retake=returns)


class Preview:
    """Keeps the voice and the recognizer loaded, and renders one draft at a time."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._loaded: tuple[tuple[RenderOptions, int], Renderer] | None = None

    def listen(self, draft_id: str) -> Draft:
        """The draft with its clips, rendered now if it has none. Raises CallFailed, or BadInput for a broken draft."""
        draft, store = self._store.get(draft_id), self._store
        rendered = [clip for clip in draft.clips if clip.role != "source" and (store.folder / clip.path).exists()]
        if draft.kind != "transfer" or draft.stopped or rendered:
            return draft
        try:
            twins(draft)
        except ValueError as error:
            raise BadInput(f"Edit this draft before listening to it. {error}") from error
        options, returns = RenderOptions.model_validate(store.setting("voicing", {})), _returns(store)[draft.id]
        with self._lock:
            if self._loaded is None or self._loaded[0] != (options, returns):
                profile, _ = with_bench_voice(store.folder, load_profile(options.profile))
                self._loaded = (options, returns), options.renderer(profile, returns)
            [(items, failures)] = _rendered([draft], self._loaded[1], options, store)
        for failure in failures.values():
            raise failure
        store.show_clips(draft.version, [clip_of(item) for item in items if item.rendering])
        return store.get(draft_id)


def render_accepted(
    store: Store, accepted: Mapping[str, Entry], options: RenderOptions, profile: Profile, recordings: Mapping[str, str]
) -> dict[str, CallFailed]:
    """Give the store each draft's twins, and a draft of its own for each clip that failed its check.

    Returns the drafts that the voice or its server failed on.
    """
    from kspeech.audio.voices import Unsayable

    returns, done, voice = _returns(store), store.rendered_keys(), _voice_key(store, options, profile)
    keys = {name: f"{entry.version} {returns[name]} {recordings.get(name)} {voice}" for name, entry in accepted.items()}
    due, failed = [name for name in keys if done.get(name) != keys[name]], {}
    for count in sorted({returns[name] for name in due}):
        renderer = options.renderer(profile, count)
        store.remember("voice", {"models": renderer.models, "licence": renderer.licence.model_dump()})
        for names in batched((name for name in due if returns[name] == count), _DRAFTS_AT_ONCE):
            drafts = [store.as_of(accepted[name]) for name in names]
            for draft, (items, failures) in zip(drafts, _rendered(drafts, renderer, options, store), strict=True):
                if broken := [failure for failure in failures.values() if not isinstance(failure, Unsayable)]:
                    failed[draft.id] = broken[0]
                    continue
                with store.transaction():
                    store.show_clips(draft.version, [clip_of(item) for item in items if item.rendering])
                    for item in filter(failed_its_check, items):
                        _ask_a_person(store, draft, item, keys[draft.id], failures.get(item.language))
                    store.put_rendered(draft, keys[draft.id], items)
    return failed


def _rendered(
    drafts: Sequence[Draft], renderer: Renderer, options: RenderOptions, store: Store
) -> Iterator[tuple[list[Item], dict[Language, CallFailed]]]:
    """Each draft's twins, whose clips stay in the review folder until they enter the bench, and why one has none."""
    from kspeech.audio.render import Script, render_all, with_clip

    folder, pairs, scripts = store.folder, [twins(draft) for draft in drafts], {}
    for draft, pair in zip(drafts, pairs, strict=True):
        recording = folder / recording_of(draft.id)
        for item in pair[: 2 if options.english_audio == "render" else 1]:
            scripts[item.id] = Script(
                item.transcript or "",
                item.language,
                spoken=draft.fields["spoken"] if item.language == "ko" else None,
                options=item.choices,
                voice_key=draft.id,
                attributes=item.attributes,
                reference=recording if recording.exists() else None,
                reference_text=draft.source_item.transcript,
                sent_back=_takes_sent_back(store, clip_draft_id(draft.id, item.language)),
            )
    rendered = render_all(renderer, scripts)
    clips = rendered.passed | rendered.rejected
    for draft, pair in zip(drafts, pairs, strict=True):
        items = [with_clip(item, clips[item.id], folder / REVIEW_FOLDER) if item.id in clips else item for item in pair]
        if options.english_audio == "original":
            recording = folder / recording_of(draft.id)
            name = f"audio/{file_digest(recording)}.wav"
            write_bytes(folder / REVIEW_FOLDER / name, recording.read_bytes())
            items[1] = items[1].model_copy(update={"audio": name})
        yield items, {item.language: rendered.failed[item.id] for item in pair if item.id in rendered.failed}


def _voice_key(store: Store, options: RenderOptions, profile: Profile) -> str:
    from kspeech.audio.voices import open_synthesizer

    voice, identity = profile.voice, open_synthesizer(profile.voice, profile.device).identity
    engines = [engine.model_dump(exclude={"base_url"}) for engine in (voice, profile.recognizer)]
    # Format 1's keys lack the identity, so it is left out for the first local voice that is seen under its name.
    first = not voice.base_url and identity == store.first_value(f"voice {voice.model}", identity)
    return content_key(engines, options.seed, options.english_audio, *([] if first else [identity]))


def _ask_a_person(store: Store, draft: Draft, item: Item, key: str, unsayable: CallFailed | None) -> None:
    # A verdict is about one take, so it stands for as long as that take is the result.
    name, take = clip_draft_id(draft.id, item.language), item.audio or key
    current = store.find(name)
    if current and current.source_key == take and current.state != "sent-back":
        return
    reasons = SEPARATOR.join(item.check.reasons if item.check else []) or "It failed its check."
    clip = Draft(
        id=name,
        kind="clip",
        task=draft.task,
        parent=draft.id,
        source={"transcript": item.transcript or "", "spoken": item.spoken or draft.fields["spoken"]},
        gates=[gate(SHAPE, f"The voice cannot say this: {unsayable}") if unsayable else gate("check", reasons)],
        clips=[clip_of(item).model_copy(update={"requested": {}})] if item.audio else [],
        drafted_by=item.rendering.engine if item.rendering else "",
        source_key=take,
    )
    store.put(clip)


def failed_its_check(item: Item) -> bool:
    return item.audio is None or (item.check is not None and not item.check.passed)


def recording_of(source_id: str) -> str:
    """Where a source item's own recording is kept, inside the bench folder."""
    return f"{REVIEW_FOLDER}/sources/{content_key(source_id)}.wav"


def clip_of(item: Item) -> DraftClip:
    rendering = item.rendering
    asked = rendering.requested.model_dump() if rendering and rendering.requested else {}
    outcomes = rendering.outcomes if rendering else {}
    return DraftClip(
        path=f"{REVIEW_FOLDER}/{item.audio}",
        language=item.language,
        role="draft" if item.language == "ko" else "twin",
        text=item.transcript or "",
        check=item.check,
        requested={name: asked[name] for name in _BY_EAR if outcomes.get(name) == "unverified"},
        outcomes=outcomes,
    )


def clip_draft_id(draft_id: str, language: str) -> str:
    return f"clip:{language}:{draft_id}"


def _takes_sent_back(store: Store, name: str) -> set[str]:
    returned = (store.version(decision.version) for decision in store.in_force("send-back", draft_id=name))
    paths = [store.folder / clip.path for draft in returned for clip in draft.clips]
    return set(filter(None, file_digests(paths))) if paths else set()


def _returns(store: Store) -> Counter[str]:
    """How often each draft's clips were sent back."""
    returned = (decision.draft for decision in store.in_force("send-back"))
    return Counter(name.split(":", 2)[2] for name in returned if name.startswith("clip:"))
