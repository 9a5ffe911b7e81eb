"""Choosing utterances so that speakers take turns and none dominates."""

import math
import random
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, islice

from kspeech.audio.sound import Seconds
from kspeech.builder.corpora import Utterance
from kspeech.builder.kmmau.question import Exhausted, Round, TaskInput

_SAME_LENGTH: Seconds = 1.5
_BYTES_A_SECOND = 15
_COMPARED = 16
_EVERYONE = ""
_USUAL_SHARE = 1 / 3
_OVER_FAIR_SHARE = 1.5


def voice_of(utterance: Utterance) -> str:
    """The speaker; where the corpus names none, the session or the recording stands in."""
    return utterance.speaker or utterance.session or utterance.source


def likely_seconds(utterance: Utterance) -> Seconds:
    """Without opening the audio. In UTF-8, Korean and English happen to be spoken at a like number of bytes."""
    if utterance.end is not None:
        return utterance.end - utterance.start
    return len(utterance.text.encode()) / _BYTES_A_SECOND


class SpeakerSampler:
    """Utterances by speaker. The speaker who has waited longest is next, with their clips nearest in length first."""

    def __init__(self, utterances: Iterable[Utterance], rng: random.Random, seconds: Seconds) -> None:
        shuffled = sorted(utterances, key=lambda _: rng.random())
        shuffled.sort(key=lambda each: abs(likely_seconds(each) - seconds) // _SAME_LENGTH, reverse=True)
        queues: dict[str, list[Utterance]] = {}
        for each in shuffled:
            queues.setdefault(voice_of(each), []).append(each)
        # Among speakers with one clip each, too, those of a fitting length come first.
        order = sorted(queues, key=lambda voice: (abs(likely_seconds(queues[voice][-1]) - seconds) // 3, rng.random()))
        self._queues = OrderedDict((voice, queues[voice]) for voice in order)
        self._turns = Counter[str]()
        self._true_seconds: dict[str, Seconds] = defaultdict(float)
        self._likely_seconds: dict[str, Seconds] = defaultdict(float)
        self.speakers = len(queues)

    def draw(
        self,
        number: int,
        accept: Callable[[Utterance], bool],
        *,
        near: Seconds | None = None,
        passing: Callable[[str], bool] = lambda _: False,
    ) -> list[Utterance]:
        """That many utterances of one speaker, each `near` a length, or none. Those not accepted are dropped."""
        while voice := self._next_speaker(number, near, passing):
            queue, drawn = self._queues[voice], list[Utterance]()
            while queue and len(drawn) < number:
                drawn += filter(accept, [queue.pop()])
            if len(drawn) < number:
                queue += drawn
            self._queues.move_to_end(voice)
            if not queue:
                del self._queues[voice]
            if len(drawn) == number:
                self._turns[voice] += 1
                return drawn
        return []

    def _next_speaker(self, number: int, near: Seconds | None, passing: Callable[[str], bool]) -> str | None:
        able = (voice for voice, queue in self._queues.items() if len(queue) >= number and not passing(voice))
        if near is None:
            return next(able, None)

        merits = {voice: (self._turns[voice], self._fitted(voice, number, near)) for voice in islice(able, _COMPARED)}
        return min(merits, key=merits.__getitem__, default=None)

    def _fitted(self, voice: str, number: int, seconds: Seconds) -> Seconds:
        """Bring forward the speaker's clips that are nearest to this length, and tell by how much they miss it."""
        known = voice if voice in self._likely_seconds else _EVERYONE
        pace = (self._true_seconds[known] + 1) / (self._likely_seconds[known] + 1)
        queue = self._queues[voice]

        def misfit(each: Utterance) -> Seconds:
            return abs(likely_seconds(each) * pace - seconds)

        queue[-_COMPARED:] = sorted(queue[-_COMPARED:], key=misfit, reverse=True)
        return sum(map(misfit, queue[-number:]))

    def learn_pace(self, drawn: Sequence[Utterance], seconds: Seconds) -> None:
        """Some people speak slowly. What their decoded clips last corrects the guess for their others."""
        for voice in (voice_of(drawn[0]), _EVERYONE):
            self._true_seconds[voice] += seconds
            self._likely_seconds[voice] += sum(map(likely_seconds, drawn))

    def put_back(self, utterances: Iterable[Utterance]) -> None:
        for each in utterances:
            self._queues.setdefault(voice_of(each), []).insert(0, each)

    def __iter__(self) -> Iterator[Utterance]:
        while drawn := self.draw(1, lambda _: True):
            yield drawn[0]


class SpeakerShares:
    """How many of a task's items each speaker is heard in."""

    def __init__(self, speakers: int) -> None:
        self._speakers, self._items, self._voices_heard = speakers, 0, 0
        self._heard_in = Counter[str]()

    def share(self, utterance: Utterance) -> float:
        return self._heard_in[voice_of(utterance)] / max(self._items, 1)

    def admit(self, questions: Round) -> bool:
        """Count a round, unless it puts someone in over a third of the items and well over their fair share."""
        added = Counter(voice for question in questions for voice in set(map(voice_of, question.utterances)))
        items, voices_heard = self._items + len(questions), self._voices_heard + added.total()
        allowed = math.ceil(max(_USUAL_SHARE * items, _OVER_FAIR_SHARE * voices_heard / self._speakers))
        if self._items and any(self._heard_in[voice] + more > allowed for voice, more in added.items()):
            return False
        self._items, self._voices_heard = items, voices_heard
        self._heard_in.update(added)
        return True


def one_of_each(classes: Mapping[str, Sequence[Utterance]], given: TaskInput) -> Iterator[list[Utterance]]:
    """An unused clip of every class at a time, while no speaker has more than half of a class."""
    samplers = {name: SpeakerSampler(utterances, given.rng, seconds=3.5) for name, utterances in classes.items()}
    heard_in = Counter[str]()
    for rounds in count(1):
        chosen: dict[str, Utterance] = {}
        # The smallest class has the least choice, so it sets the length for the others.
        for name in sorted(classes, key=lambda name: len(classes[name])):
            near = given.clips.seconds(list(chosen.values())) / len(chosen) if chosen else None
            if not (drawn := samplers[name].draw(1, given.clips.usable, near=near)):
                raise Exhausted(f"the class '{name}' has no more usable clips, and classes are kept equal")
            heard_in[voice := voice_of(drawn[0])] += 1
            if heard_in[voice] > math.ceil(rounds / 2):
                raise Exhausted(f"with more items, one speaker would be most of the class '{name}'")
            samplers[name].learn_pace(drawn, given.clips.seconds(drawn))
            chosen[name] = drawn[0]
        yield [chosen[name] for name in classes]


def rounds_possible(clips_by_speaker: Counter[str]) -> int:
    """What `one_of_each` can get from one class when no clip is broken."""
    total = clips_by_speaker.total()
    return min(total, 2 * (total - max(clips_by_speaker.values(), default=0)) + 1)
