"""Which take to try next, for scripts that must end with one voice."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace

from kspeech.audio.render.clips import Script
from kspeech.audio.render.takes import Take, TakeRequest
from kspeech.audio.voices import Delivery, Voice
from kspeech.errors import CallFailed
from kspeech.records import Attributes
from kspeech.runtime.cache import file_digest

MOST_TAKES = 4
_SPEEDS = (1.0, 0.93, 1.05, 0.86)
"""An engine that draws nothing at random says the same again unless its speed changes."""
_RETAKE_SPREAD, _GOLDEN_RATIO = 0.08, 0.618

Attempts = Generator[list[TakeRequest], list[Take | CallFailed]]


@dataclass
class Line:
    """A script on its way to a clip."""

    script: Script
    spoken: str = ""
    expected: str = ""
    """What a take is checked against: the written text, unless someone gave it another reading."""
    flags: tuple[str, ...] = ()
    wanted: Attributes = field(default_factory=Attributes)
    clone: Voice | None = None
    """The source speaker's own voice, where the profile asks for it."""
    takes: list[Take] = field(default_factory=list)
    outcome: Take | CallFailed | None = None

    def best(self, voice: Voice | None) -> Take | None:
        own = (take for take in self.takes if voice in (None, take.request.delivery.voice))
        return min(own, key=lambda take: (self._was_sent_back(take), take.badness), default=None)

    def _was_sent_back(self, take: Take) -> bool:
        # Two speeds that are close can give the very same sound.
        return bool(self.script.sent_back) and file_digest(take.path) in self.script.sent_back

    def passed(self, voice: Voice) -> bool:
        return bool((take := self.best(voice)) and take.check.passed)


def retake_speed(retake: int) -> float:
    """A factor near 1 that differs from those of all earlier retakes, so that such an engine gives new takes too."""
    return 1 + _RETAKE_SPREAD * ((0.5 + retake * _GOLDEN_RATIO) % 1 - 0.5)


def attempts(lines: Sequence[Line], voices: Sequence[Voice], deliver: Callable[[Line, Voice], Delivery]) -> Attempts:
    """Yields the takes to make and is sent them, until every line has its `outcome`.

    The takes are shared between at most two voices. The second is used only if every line passes in it.
    """
    first, *others = voices[:2]
    per_voice = MOST_TAKES // (1 + len(others))
    yield from _until_passed(lines, first, per_voice, deliver)
    chosen = first
    for other in others:
        # The twin that passed is made again only once the one that failed has passed in the new voice.
        failed = [line for line in lines if not line.passed(first)]
        if failed and not any(line.outcome for line in lines):
            yield from _until_passed(failed, other, per_voice, deliver)
            if all(line.passed(other) for line in failed):
                yield from _until_passed(lines, other, per_voice, deliver)
            if all(line.passed(other) for line in lines):
                chosen = other
    for line in lines:
        line.outcome = line.outcome or line.best(chosen if len(lines) > 1 else None)


def _until_passed(
    lines: Sequence[Line], voice: Voice, tries: int, deliver: Callable[[Line, Voice], Delivery]
) -> Attempts:
    for attempt, speed in enumerate(_SPEEDS[:tries]):
        waiting = [line for line in lines if not (line.outcome or line.passed(voice))]
        if not waiting:
            return
        results = yield [_request(line, deliver(line, voice), attempt, speed) for line in waiting]
        for line, result in zip(waiting, results, strict=True):
            if isinstance(result, CallFailed):
                line.outcome = result
            else:
                line.takes.append(result)


def _request(line: Line, delivery: Delivery, attempt: int, speed: float) -> TakeRequest:
    varied = replace(delivery, seed=delivery.seed + attempt, speed=round(delivery.speed * speed, 4))
    return TakeRequest(line.spoken, line.script.language, varied, line.expected, tuple(line.script.options))
