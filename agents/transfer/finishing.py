"""After review: render each accepted draft's twins, and hand clips that fail their check to a person."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from kspeech.agents.authors import Author
from kspeech.agents.drafting import Drafting
from kspeech.agents.drafts import SHAPE, Content, Draft, gate
from kspeech.agents.findings import SEPARATOR
from kspeech.agents.listening import Voicing, clip_draft_id, clip_of, held_for_review, recording_of, turns_of
from kspeech.agents.store import REVIEW_FOLDER, Store
from kspeech.agents.transfer.fields import twins
from kspeech.cache import content_key, file_digest
from kspeech.errors import CallFailed
from kspeech.files import write_bytes
from kspeech.progress import progress
from kspeech.records import Item
from kspeech.settings import Profile

if TYPE_CHECKING:
    from kspeech.audio.render import Clip, Renderer

_DRAFTS_AT_ONCE = 64
_TWINS = TypeAdapter(list[Item])


def finished_twins(store: Store, draft_id: str, version: int) -> list[Item]:
    """The Korean item and the English one as rendered from this version, whatever their checks said, or nothing."""
    stored = store.db.value("SELECT items FROM finished WHERE draft = ? AND version = ?", (draft_id, version))
    return _TWINS.validate_json(stored or b"[]")


def failed_its_check(item: Item) -> bool:
    return item.audio is None or (item.check is not None and not item.check.passed)


@dataclass
class Finishing:
    drafting: Drafting
    author: Author
    voicing: Voicing
    profile: Profile
    failures: list[str] = field(default_factory=list)

    def finish(self, versions: Mapping[str, int], recordings: Mapping[str, str]) -> None:
        """`versions` are the accepted drafts', and `recordings` names the state of each source recording."""
        store = self.drafting.store
        turns, done = turns_of(store), self._done()
        engines = [engine.model_dump(exclude={"base_url"}) for engine in (self.profile.voice, self.profile.recognizer)]
        settings = content_key(engines, self.voicing.seed, self.voicing.english_audio, *self._voice_identity())
        keys = {
            name: f"{version} {turns[name]} {recordings.get(name)} {settings}" for name, version in versions.items()
        }
        due = sorted((name for name in keys if done.get(name) != keys[name]), key=lambda name: turns[name])
        with progress("Rendering and checking", len(due)) as advance:
            for turn, group in groupby(due, key=lambda name: turns[name]):
                renderer, names = self.voicing.renderer(self.profile, turn), list(group)
                about = {"models": renderer.models, "licence": renderer.licence.model_dump()}
                store.remember("voice", about)
                for first in range(0, len(names), _DRAFTS_AT_ONCE):
                    drafts = [store.get(name) for name in names[first : first + _DRAFTS_AT_ONCE]]
                    # A reviewer may have edited one since the build began. It is no longer accepted.
                    for _ in self._render(renderer, [d for d in drafts if d.version == versions[d.id]], keys):
                        advance()

    def _voice_identity(self) -> list[str]:
        """Left out for the first local voice that a store sees under its name, which keeps format 1's keys valid."""
        from kspeech.audio.voices import open_synthesizer

        voice = self.profile.voice
        identity = open_synthesizer(voice, self.profile.device).identity
        first = not voice.base_url and identity == self.drafting.store.first_value(f"voice {voice.model}", identity)
        return [] if first else [identity]

    def _done(self) -> dict[str, str]:
        store = self.drafting.store
        held = store.held_audio()
        rows = store.db.rows("SELECT draft, key, audio FROM finished")
        return {name: key for name, key, audio in rows if held.issuperset(audio.split())}

    def _render(self, renderer: Renderer, drafts: Sequence[Draft], keys: Mapping[str, str]) -> Iterator[None]:
        """The renderer gets many scripts at once, to fill its batches, and each thread takes its clips in turn."""
        scripts = [self.voicing.scripts(draft, self.drafting.store.folder) for draft in drafts]
        clips = renderer.render(script for own in scripts for script in own)
        for draft, own in zip(drafts, scripts, strict=True):
            taken: list[Clip | CallFailed] = []
            render = partial(taken.extend, (next(clips) for _ in own))
            self.drafting.finish(self.author, draft, render, partial(self._check, draft, taken, keys[draft.id]))
            yield

    def _check(self, draft: Draft, outcomes: Sequence[Clip | CallFailed], key: str) -> None:
        from kspeech.audio.voices import Unsayable

        store, items, unsayable = self.drafting.store, list(twins(draft)), {}
        for place, outcome in enumerate(outcomes):
            if isinstance(outcome, Unsayable):
                unsayable[items[place].language] = str(outcome)
            elif isinstance(outcome, CallFailed):
                self.failures.append(f"{draft.id}: {outcome}")
                store.db.rows("DELETE FROM finished WHERE draft = ?", (draft.id,))
                return
            else:
                items[place] = held_for_review(items[place], outcome, store.folder)
        if len(outcomes) == 1:
            items[1] = self._with_its_recording(items[1], draft.id)
        with store.db.transaction():
            store.show_clips(draft.version, [clip_of(item) for item in items if item.rendering])
            for item in filter(failed_its_check, items):
                self._ask_a_person(draft, item, key, unsayable.get(item.language))
            audio = " ".join(item.audio for item in items if item.audio)
            stored = _TWINS.dump_json(items, exclude_defaults=True)
            store.db.rows(
                "INSERT OR REPLACE INTO finished VALUES (?, ?, ?, ?, ?)", (draft.id, draft.version, key, audio, stored)
            )

    def _with_its_recording(self, english: Item, draft_id: str) -> Item:
        folder = self.drafting.store.folder
        recording = folder / recording_of(draft_id)
        name = f"audio/{file_digest(recording)}.wav"
        write_bytes(folder / REVIEW_FOLDER / name, recording.read_bytes())
        return english.model_copy(update={"audio": name})

    def _ask_a_person(self, draft: Draft, item: Item, key: str, unsayable: str | None) -> None:
        store, name = self.drafting.store, clip_draft_id(draft.id, item.language)
        current = store.find(name)
        # A verdict is about one take, so it stands for as long as that take is the result.
        source_key = item.audio or key
        if current and current.source_key == source_key and current.state != "sent-back":
            return
        reasons = SEPARATOR.join(item.check.reasons) if item.check else ""
        content = Content(
            id=name,
            kind="clip",
            task=draft.task,
            parent=draft.id,
            source={"transcript": item.transcript or "", "spoken": item.spoken or draft.fields["spoken"]},
            gates=[
                gate(SHAPE, f"The voice cannot say this: {unsayable}")
                if unsayable
                else gate("check", reasons or "It failed its check.")
            ],
            clips=[clip_of(item).model_copy(update={"requested": {}})] if item.audio else [],
            drafted_by=item.rendering.engine if item.rendering else "",
            source_key=source_key,
        )
        store.put(content, over=current.revision if current else None)
