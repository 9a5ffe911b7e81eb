"""A bench in the making, which each step of a build takes further."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from kspeech.agents.transfer.voice import with_bench_voice
from kspeech.bench import Licence, TaskSummary
from kspeech.builder.request import BuildRequest
from kspeech.progress import say
from kspeech.records import Item, Language
from kspeech.settings import Profile
from kspeech.sources.benchmark import Benchmark
from kspeech.sources.source import Source

if TYPE_CHECKING:
    from kspeech.audio.render import Renderer


@dataclass
class Work:
    """From `options` on, each field is for the manifest."""

    benchmark: Benchmark
    request: BuildRequest
    steps: Collection[str]
    source: Source = field(default_factory=Source)
    """What was read. Every step adds to its notes, its failures and what was left out."""
    items: list[Item] = field(default_factory=list)
    waiting: int = 0
    """Drafts, clips and rules that wait for a reviewer."""

    options: dict[str, Any] = field(default_factory=dict)
    wanted: dict[tuple[str, Language], int] = field(default_factory=dict)
    """By task and language."""
    summaries: list[TaskSummary] = field(default_factory=list)
    """Of the tasks that have more to tell than `wanted`."""
    models: dict[str, str] = field(default_factory=dict)
    licences: list[Licence] = field(default_factory=list)
    retries: Counter[Language] = field(default_factory=Counter)
    _voiced: Profile | None = None

    @property
    def profile(self) -> Profile:
        """With the bench's own voice, once `choose_voice` has been called."""
        return self._voiced or self.request.profile

    def choose_voice(self, to_speak: Collection[Item] = (), *, speaks_later: bool = False) -> Profile:
        """Settle the bench's voice, and warn if its terms bear on these items."""
        from kspeech.audio.voices.choice import restrictions_of

        self._voiced, notes = with_bench_voice(self.request.out, self.request.profile, speaks_later=speaks_later)
        self.source.notes += (note for note in notes if note not in self.source.notes)
        tasks = sorted({item.task for item in to_speak if item.family == "safety"})
        if tasks and (restrictions := restrictions_of(self._voiced.voice)):
            say(
                f"Safety tasks ({', '.join(tasks)}) will have harmful requests spoken. {restrictions} "
                "Read it before you make or share these clips, or name another voice with --profile.",
                style="yellow",
            )
        return self._voiced

    def leave_out_twins_of(self, lost: Collection[Item], stage: str) -> None:
        """Take out these items, which are listed with their reasons already, and their twins."""
        ids, pairs = {item.id for item in lost}, {(item.task, item.pair) for item in lost if item.pair}
        for item in self.items:
            if (item.task, item.pair) in pairs and item.id not in ids:
                self.source.leave_out(item.id, stage, "its twin was left out", language=item.language)
        self.items = [item for item in self.items if item.id not in ids and (item.task, item.pair) not in pairs]

    def record_voice(self, renderer: Renderer) -> None:
        self.source.stated["profile"] = self.request.profile.name
        self.source.notes += renderer.notes
        self.models |= renderer.models
        self.licences.append(renderer.licence)
        self.retries.update(renderer.tally.retries)
