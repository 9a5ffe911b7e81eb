"""Scripts to clips: a voice for each, takes until one passes, and a count of what that took."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from kspeech.audio.attributes.meter import Meter
from kspeech.audio.quality import Checker
from kspeech.audio.recognition import open_recognizer
from kspeech.audio.render.clips import Clip, Script
from kspeech.audio.render.retries import MOST_TAKES, Attempts, Line, attempts, retake_speed
from kspeech.audio.render.takes import Take, TakeRequest, make_takes
from kspeech.audio.sound import BrokenAudio
from kspeech.audio.voices import Delivery, Voice, open_synthesizer
from kspeech.audio.voices.casting import delivery_for, outcomes, ranked_voices
from kspeech.errors import BadInput, CallFailed, unknown_name
from kspeech.records import Attributes, Language, Rendering, composed
from kspeech.runtime.cache import content_key
from kspeech.settings import Profile
from kspeech.spoken import spoken_form

MAX_SCRIPT_CHARACTERS = 20_000
ACCENT_NOTE = "The Korean clips are synthetic, in a voice that speaks Korean with a foreign accent."

_BATCH = {"cpu": 4, "cuda": 32}


@dataclass
class Tally:
    """By language, over everything that a Renderer has given out, cached or not."""

    clips: Counter[Language] = field(default_factory=Counter)
    retries: Counter[Language] = field(default_factory=Counter)
    """Takes after the first."""
    rejections: Counter[Language] = field(default_factory=Counter)
    """Clips of which no take passed."""
    accented: Counter[Language] = field(default_factory=Counter)


class Renderer:
    """Cheap to create: no model loads until a take or a transcript is missing from the cache."""

    def __init__(
        self,
        profile: Profile,
        *,
        seed: int = 0,
        accept_licences: Sequence[str] = (),
        check: bool = True,
        retake: int = 0,
    ) -> None:
        """Without `check`, the first take is the clip, and nothing listens to it.

        Each `retake` has seeds and speeds of its own, and may draw another voice.
        """
        self._synthesizer = synthesizer = open_synthesizer(profile.voice, profile.device, profile.workers)
        self.licence = synthesizer.licence
        if synthesizer.terms_to_accept and self.licence.name.lower() not in map(str.lower, accept_licences):
            raise BadInput(f"{synthesizer.terms_to_accept} To accept, add: --accept-licence {self.licence.name}")
        recognizer = open_recognizer(profile.recognizer, profile.device, profile.workers)
        self._checker, self._meter = Checker(recognizer, verdicts_only=True) if check else None, Meter(recognizer)
        self._engine, self._seed, self._speed = profile.voice.engine, seed + retake * MOST_TAKES, retake_speed(retake)
        copies = profile.workers.count(profile.device) if profile.workers else 1
        self._batch = max(_BATCH[profile.device] * copies, 2 * synthesizer.concurrency)
        self._voice_of_key: dict[str, Voice] = {}
        self.voices = synthesizer.voices
        self.models = {"voice": synthesizer.name} | ({"recognizer": recognizer.name} if check else {})
        self.tally = Tally()

    @property
    def notes(self) -> list[str]:
        """What a manifest should say of the clips so far."""
        return [ACCENT_NOTE] if self.tally.accented["ko"] else []

    def voice_named(self, name: str) -> Voice:
        for voice in self.voices:
            if voice.name.lower() == composed(name).lower():
                return voice
        raise unknown_name("voice", name, (voice.name for voice in self.voices))

    def render(self, scripts: Iterable[Script]) -> Iterator[Clip | CallFailed]:
        """In order. CallFailed when there is no take at all: the engine failed, or cannot say the text."""
        lines = [Line(script) for script in scripts]
        waiting = (self._attempts(group, shared) for group, shared in _groups(lines))
        running: dict[Attempts, list[TakeRequest]] = {}
        for line in lines:
            while line.outcome is None:
                fresh = islice(waiting, self._batch - len(running))
                running |= {group: requests for group in fresh if (requests := next(group, None))}
                running = self._next_round(running)
            yield line.outcome if isinstance(line.outcome, CallFailed) else self._clip(line, line.outcome)

    def _next_round(self, running: dict[Attempts, list[TakeRequest]]) -> dict[Attempts, list[TakeRequest]]:
        every_request = [request for requests in running.values() for request in requests]
        takes = iter(make_takes(every_request, self._synthesizer, self._checker))
        following = {}
        for group, requests in running.items():
            with suppress(StopIteration):
                following[group] = group.send(list(islice(takes, len(requests))))
        return following

    def _attempts(self, lines: list[Line], shared: _Shared) -> Attempts:
        for line in lines:
            try:
                self._prepare(line, line.script if _describes_a_speaker(line.script) else shared.described)
            except (BrokenAudio, CallFailed) as problem:
                line.outcome = CallFailed(str(problem))
        if not (ready := [line for line in lines if line.outcome is None]):
            return
        key = lines[0].script.voice_key
        voices = [self.voice_named(shared.voice)] if shared.voice else self._voices(ready[0])
        # A voice that others may be using, in this call or another, cannot change.
        if key is not None and len({line.script.language for line in ready}) < 2:
            voices = voices[:1]
            self._voice_of_key[key] = voices[0]
        yield from attempts(ready, voices, self._delivery)
        for line in ready:
            if key is not None and isinstance(line.outcome, Take):
                self._voice_of_key[key] = line.outcome.request.delivery.voice

    def _prepare(self, line: Line, source: Script) -> None:
        script = line.script
        if max(len(script.spoken or ""), len(script.text)) > MAX_SCRIPT_CHARACTERS:
            raise CallFailed(f"the text is over the limit of {MAX_SCRIPT_CHARACTERS:,} characters for one clip.")
        form = spoken_form(composed(script.text), script.language)
        line.spoken = line.expected = form.text if script.spoken is None else composed(script.spoken)
        if line.spoken == form.text:
            line.expected, line.flags = composed(script.text), tuple(form.flags)
        if not any(map(str.isalnum, line.spoken)):
            raise CallFailed("there is nothing to say.")
        line.wanted = source.attributes or Attributes()
        if source.reference:
            heard = self._meter.of_source(source.reference, source.reference_text, source.reference_language)
            line.wanted = heard.model_copy(update=line.wanted.model_dump(exclude_none=True))
            if "cloning" in self._synthesizer.controls:
                line.clone = _source_voice(source, line.wanted)

    def _voices(self, line: Line) -> list[Voice]:
        key = line.script.voice_key
        if fixed := (key is not None and self._voice_of_key.get(key)) or line.clone:
            return [fixed]
        return ranked_voices(self.voices, line.wanted, content_key(self._seed, key or composed(line.script.text)))

    def _delivery(self, line: Line, voice: Voice) -> Delivery:
        return replace(delivery_for(voice, line.wanted, self._synthesizer.controls, self._seed), speed=self._speed)

    def _clip(self, line: Line, take: Take) -> Clip:
        language, delivery = line.script.language, take.request.delivery
        voice = delivery.voice
        measured = self._meter.of_clip(take.path, line.spoken, language, with_pitch=bool(line.wanted.pitch))
        found = outcomes(line.wanted, delivery, measured, self.voices, language)
        rendering = Rendering(
            engine=self._engine,
            voice=voice.name,
            licence=self.licence.name,
            seed=delivery.seed,
            takes=len(line.takes),
            accented=bool(voice.native) and language not in voice.native,
            requested=line.wanted if found else None,
            outcomes=found,
        )
        self.tally.clips[language] += 1
        self.tally.retries[language] += len(line.takes) - 1
        self.tally.rejections[language] += not take.check.passed
        self.tally.accented[language] += rendering.accented
        attributes = measured.model_copy(update={"gender": voice.gender, "age": voice.age})
        return Clip(take.path, line.spoken, rendering, take.check, attributes, line.flags)


@dataclass
class _Shared:
    """What the scripts with one voice key have in common."""

    described: Script
    """The one whose speaker stands for those that describe none."""
    voice: str | None = None
    lines: list[Line] = field(default_factory=list)


def _describes_a_speaker(script: Script) -> bool:
    return bool(script.attributes or script.reference)


def _groups(lines: list[Line]) -> Iterator[tuple[list[Line], _Shared]]:
    """The lines that are retried together: twins, or else each alone."""
    by_key: dict[str | int, _Shared] = {}
    keys = [place if line.script.voice_key is None else line.script.voice_key for place, line in enumerate(lines)]
    for key, line in zip(keys, lines, strict=True):
        shared = by_key.setdefault(key, _Shared(line.script))
        shared.lines.append(line)
        shared.voice = shared.voice or line.script.voice
        if not _describes_a_speaker(shared.described):
            shared.described = line.script
    for key, line in zip(keys, lines, strict=True):
        shared = by_key[key]
        if len(shared.lines) != 2:
            yield [line], shared
        elif line is shared.lines[0]:
            yield shared.lines, shared


def _source_voice(source: Script, wanted: Attributes) -> Voice:
    assert source.reference
    return Voice(
        name=f"clone of {source.reference.stem}",
        gender=wanted.gender,
        native=[source.reference_language],
        reference=source.reference,
        reference_text=source.reference_text,
    )
