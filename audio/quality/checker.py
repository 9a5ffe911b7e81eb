"""The checks in order, with recognition only for the clips that are worth listening to."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kspeech.audio.quality.artefacts import recognizer_artefact
from kspeech.audio.quality.comparison import Comparison
from kspeech.audio.quality.meaning import changes_of_meaning
from kspeech.audio.quality.signal import Signal
from kspeech.audio.recognition import Heard, Recognizer, Speech
from kspeech.audio.sound import BrokenAudio, Sound, read_sound
from kspeech.error_rates import character_errors, words_of
from kspeech.records import Check, Language

MAX_TEXT_CHARACTERS = 50_000
"""About an hour of speech."""

_MOST_SOUND_ERRORS: dict[Language, float] = {"ko": 0.15, "en": 0.15}
_ALWAYS_ALLOWED_ERRORS = 2
_SHARED_WITH_THE_TEXT = 0.5
_A_FEW_WORDS = 12
"""In sounds."""


@dataclass(frozen=True)
class Expected:
    audio: Path | Callable[[], Sound]
    """A file, or a function that decodes the clip and raises BrokenAudio if it cannot."""
    text: str
    language: Language
    options: Sequence[str] = ()
    """The options that `text` reads out, each of which must be heard."""


@dataclass(frozen=True)
class _Examined:
    """What is known of a clip before recognition."""

    expected: Expected
    reasons: list[str]
    worth_hearing: bool = False
    ends_loud: bool = False


class Checker:
    """Each reason in a Check is `kind: detail`. The recognizer is never told the expected text."""

    def __init__(self, recognizer: Recognizer, *, verdicts_only: bool = False) -> None:
        """`verdicts_only` saves the recognition of a clip that its signal has already failed."""
        self._recognizer, self._verdicts_only = recognizer, verdicts_only

    def check(self, clips: Sequence[Expected]) -> Iterator[Check]:
        """In order, one for every clip, even one that cannot be read."""
        waiting: deque[_Examined] = deque()

        def to_be_heard() -> Iterator[Speech]:
            for expected in clips:
                examined, sound = _examine(expected)
                if self._verdicts_only and examined.reasons:
                    examined = replace(examined, worth_hearing=False)
                waiting.append(examined)
                if sound and examined.worth_hearing:
                    yield Speech(sound, expected.language)

        for heard in self._recognizer.transcribe(to_be_heard()):
            while not (examined := waiting.popleft()).worth_hearing:
                yield _unheard(examined)
            yield self._judged(examined, heard)
        yield from map(_unheard, waiting)

    def _judged(self, examined: _Examined, heard: Heard) -> Check:
        expected = examined.expected
        cer = character_errors(expected.text, heard.text, expected.language).rate
        artefact = recognizer_artefact(expected.text, heard)
        reasons = examined.reasons + ([artefact] if artefact else _differences(examined, heard.text, cer))
        return Check(
            heard=heard.text, cer=round(cer, 4), passed=not reasons, reasons=reasons, recognizer=self._recognizer.name
        )


def _unheard(examined: _Examined) -> Check:
    return Check(heard="", cer=None, passed=False, reasons=examined.reasons)


def _examine(expected: Expected) -> tuple[_Examined, Sound | None]:
    if len(expected.text) > MAX_TEXT_CHARACTERS:
        return _Examined(expected, [f"text too long: the limit is {MAX_TEXT_CHARACTERS:,} characters"]), None
    try:
        sound = read_sound(expected.audio) if isinstance(expected.audio, Path) else expected.audio()
    except BrokenAudio as error:
        return _Examined(expected, [f"broken audio: {str(error).rpartition('cannot be used: ')[2].rstrip('.')}"]), None
    letters = sum(map(len, words_of(expected.text, expected.language)))
    if not letters:
        return _Examined(expected, ["no text: there is nothing to check the clip against"]), None
    signal = Signal(sound)
    if hopeless := signal.why_not_to_listen(letters, expected.language):
        return _Examined(expected, [hopeless]), None
    examined = _Examined(expected, signal.faults(letters, expected.language), True, signal.ends_loud)
    return examined, signal.without_long_silence()


def _differences(examined: _Examined, heard: str, cer: float) -> list[str]:
    expected = examined.expected
    comparison = Comparison(expected.text, heard, expected.language)
    reasons = []
    already_cut_off = any(reason.startswith("cut-off") for reason in examined.reasons)
    if lost := comparison.lost_ending(suspected=examined.ends_loud):
        reasons += [] if already_cut_off else [f"cut-off ending: '{lost}' was not heard"]
    # Against another text altogether, every number and negation would be reported as well.
    if comparison.error_rate < _SHARED_WITH_THE_TEXT or comparison.errors < _A_FEW_WORDS or expected.options:
        reasons += changes_of_meaning(comparison, expected.options)
    too_many = comparison.error_rate > _MOST_SOUND_ERRORS[expected.language]
    if (too_many and comparison.errors > _ALWAYS_ALLOWED_ERRORS) or comparison.error_rate >= _SHARED_WITH_THE_TEXT:
        reasons.append(f"other words: the character error rate is {cer:.2f}")
    return reasons or ([] if already_cut_off else comparison.gaps())
