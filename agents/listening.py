"""A transfer draft's clips: for a reviewer who wants to listen first, and for the build."""

import threading
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from kspeech.agents.drafts import Content, Draft, DraftClip
from kspeech.agents.standing import in_force
from kspeech.agents.store import REVIEW_FOLDER, Store
from kspeech.agents.transfer.fields import twins
from kspeech.cache import content_key
from kspeech.errors import BadInput, CallFailed
from kspeech.records import Item, Record
from kspeech.settings import Profile, load_profile

if TYPE_CHECKING:
    from kspeech.audio.render import Clip, Renderer, Script

_BY_EAR = ("emotion", "accent")


class Voicing(Record):
    """How the last build was asked to render, so that a reviewer hears the clips that it will make."""

    profile: str | None = None
    seed: int = 0
    accept_licences: Sequence[str] = ()
    english_audio: Literal["render", "original"] = "render"

    def renderer(self, profile: Profile, turn: int) -> Renderer:
        from kspeech.audio.render import Renderer

        return Renderer(profile, seed=self.seed + turn, accept_licences=self.accept_licences)

    def scripts(self, content: Content, folder: Path) -> list[Script]:
        """The Korean item's, then its twin's unless that keeps its recording."""
        from kspeech.audio.render import Script

        recording = folder / recording_of(content.id)
        items = twins(content)[: 2 if self.english_audio == "render" else 1]
        return [
            Script(
                item.transcript or "",
                item.language,
                spoken=content.fields["spoken"] if item.language == "ko" else None,
                options=item.choices,
                voice_key=content.id,
                attributes=item.attributes,
                reference=recording if recording.exists() else None,
                reference_text=content.source_item.transcript,
            )
            for item in items
        ]


class Listener:
    """Keeps the voice and the recognizer loaded, and renders one draft at a time."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._loaded: tuple[tuple[Voicing, int], Renderer] | None = None

    def listen(self, draft_id: str) -> Draft:
        """The draft with its clips, rendered now if it has none. Raises CallFailed, or BadInput for a broken draft."""
        draft, folder = self._store.get(draft_id), self._store.folder
        rendered = [clip for clip in draft.clips if clip.role != "source" and (folder / clip.path).exists()]
        if draft.kind != "transfer" or draft.stopped or rendered:
            return draft
        voicing = Voicing.model_validate(self._store.setting("voicing", {}))
        try:
            scripts = voicing.scripts(draft, folder)
        except ValueError as error:
            raise BadInput(f"Edit this draft before listening to it. {error}") from error
        with self._lock:
            outcomes = list(self._renderer(voicing, turns_of(self._store)[draft.id]).render(scripts))
        items = []
        for item, outcome in zip(twins(draft), outcomes, strict=False):
            if isinstance(outcome, CallFailed):
                raise outcome
            items.append(held_for_review(item, outcome, folder))
        self._store.show_clips(draft.version, list(map(clip_of, items)))
        return self._store.get(draft_id)

    def _renderer(self, voicing: Voicing, turn: int) -> Renderer:
        if self._loaded is None or self._loaded[0] != (voicing, turn):
            self._loaded = (voicing, turn), voicing.renderer(load_profile(voicing.profile), turn)
        return self._loaded[1]


def recording_of(source_id: str) -> str:
    """Where a source item's own recording is kept, inside the bench folder."""
    return f"{REVIEW_FOLDER}/sources/{content_key(source_id)}.wav"


def held_for_review(item: Item, clip: Clip, folder: Path) -> Item:
    """The item with its clip, which stays in the review folder until the item enters the bench."""
    from kspeech.audio.render import with_clip

    return with_clip(item, clip, folder / REVIEW_FOLDER)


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


def turns_of(store: Store) -> Counter[str]:
    """How often each draft's clips were sent back. Each time moves the seed, and with it the voice and the takes."""
    returned = (decision.draft for decision in in_force(store.decisions(actions=["send-back"])))
    return Counter(name.split(":", 2)[2] for name in returned if name.startswith("clip:"))
