"""What a run will ask: a Request for each item and input, or the reason why there is none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kspeech.answers.text import without_thinking
from kspeech.bench import Bench
from kspeech.errors import CallFailed
from kspeech.evals.conditions import Condition
from kspeech.evals.media import MediaIndex, Playback
from kspeech.evals.models.interface import ModelEntry
from kspeech.evals.prompts import reply_budget, request_for
from kspeech.evals.records import Reply
from kspeech.records import Item
from kspeech.scorers import reason_to_skip, scorer_named
from kspeech.text_models import Request
from kspeech.text_models.budgets import MOST_ENGLISH_TOKENS, is_looping, larger_budget
from kspeech.text_models.endpoint import BUDGET_FIELDS

_OPENING_GUESS = re.compile(r"\A[^\w\n]*\w{1,3}[^\w\n]*\n")
"""Models that put a bare answer on the first line and then work it out often end on another."""


@dataclass(frozen=True, slots=True)
class Slot:
    """One row of a run."""

    bench: Bench
    item: Item
    """As the model sees it, with its options rotated."""
    condition: Condition

    def reply(self, text: str | None = None, **how: Any) -> Reply:
        return Reply(bench=self.bench.name, input=str(self.condition), id=self.item.id, reply=text, **how)


@dataclass(frozen=True, slots=True)
class Planned:
    blank: Reply
    """The row so far: the request's hash, or why nothing is asked."""
    request: Request | None = None


def slots_of(benches: Sequence[Bench], conditions: Sequence[Condition]) -> Iterator[Slot]:
    for bench in benches:
        for condition in conditions:
            for item in filter(condition.applies_to, bench.items):
                yield Slot(bench, condition.shown(item), condition)


class Planner:
    def __init__(self, entry: ModelEntry, fingerprint: str, *, truncate: bool, max_tokens: int | None) -> None:
        self._entry, self._fingerprint = entry, fingerprint
        self._truncate, self._max_tokens = truncate, max_tokens
        self._stated_budget = next(filter(None, map(entry.decoding.get, (*BUDGET_FIELDS, "max_new_tokens"))), None)
        self._media = MediaIndex()

    def plan(self, slot: Slot, budget: int | None = None) -> Planned:
        try:
            return self._plan(slot, budget or reply_budget(slot.item, self._max_tokens))
        except _Skip as reason:
            return Planned(slot.reply(skipped=str(reason)))
        except CallFailed as reason:
            return Planned(slot.reply(failed=str(reason)))

    def larger_budget(self, slot: Slot, reply: Reply, budget: int) -> int | None:
        """For a reply that a budget of kspeech's own cut before its answer. One that the user set is kept."""
        if not reply.cut_off or self._max_tokens or self._stated_budget or is_looping(reply.reply or ""):
            return None
        scorer, text = scorer_named(slot.item.scorer), _OPENING_GUESS.sub("", without_thinking(reply.reply or ""))
        if scorer.one_answer and scorer.mark and scorer.mark(slot.item, text, True).status == "scored":
            return None
        return larger_budget(budget, reply_budget(slot.item, MOST_ENGLISH_TOKENS))

    def save(self) -> None:
        """Keep what was measured of the clips for the next run."""
        self._media.save()

    def _plan(self, slot: Slot, budget: int) -> Planned:
        item, condition = slot.item, slot.condition
        request = request_for(item, condition.medium, budget, self._entry.system.get(item.language))
        if reason := self._reason_not_to_ask(slot, request.text):
            raise _Skip(reason)
        playback = self._playback(slot)
        request = replace(request, sound=playback, images=[slot.bench.file(name) for name in item.images])
        blank = slot.reply(
            model=self._entry.name,
            request=request.key(self._fingerprint),
            max_tokens=self._stated_budget or budget,
            truncated=bool(playback and playback.stop),
            clip=playback and playback.digest,
            clip_seconds=playback and round(playback.seconds, 2),
            prompt_characters=len(request.text or ""),
        )
        return Planned(blank, request)

    def _reason_not_to_ask(self, slot: Slot, text: str | None) -> str | None:
        item, medium = slot.item, slot.condition.medium
        if reason := reason_to_skip(item):
            return reason
        if item.images and not self._entry.vision:
            return "the item has images and the model has no vision"
        if slot.condition.rotation and not item.prompt:
            return "the options are part of the clip, so they cannot be rotated"
        if medium == "text" and item.audio and scorer_named(item.scorer).answers == "transcript":
            return "a transcription task has no text form"
        if medium == "text" and item.audio and not item.transcript:
            return "the item has no transcript"
        return None if text or item.audio or item.images else "the item has no audio, text or image to ask with"

    def _playback(self, slot: Slot) -> Playback | None:
        if not slot.item.audio or slot.condition.medium == "text":
            return None
        path, limit = slot.bench.file(slot.item.audio), self._entry.max_seconds
        whole = Playback(path, self._media.clip(path), slot.condition, None)
        if limit is None or whole.seconds <= limit:
            return whole
        if not self._truncate:
            raise _Skip(f"the clip is longer than the {limit:g} s that the model can hear")
        return replace(whole, stop=limit)


class _Skip(Exception):
    pass
