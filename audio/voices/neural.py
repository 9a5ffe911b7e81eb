"""What the engines that read plain text share: the user's voices, instructions, and a rate set afterwards."""

from collections.abc import Callable, Sequence

from pydantic import field_validator

from kspeech.audio.attributes.measure import relative_rate
from kspeech.audio.effects import at_speed
from kspeech.audio.sound import BrokenAudio, Sound, read_sound
from kspeech.audio.voices.interface import Delivery, Voice
from kspeech.audio.voices.pieces import joined, pieces
from kspeech.errors import CallFailed
from kspeech.records import Language
from kspeech.settings import Settings

REFERENCE_RATE = 24_000
_REFERENCE_SECONDS = (2, 30)
_TEMPO = (0.7, 1.4)


class VoiceOptions(Settings):
    voices: list[Voice] | None = None
    """In place of the engine's own."""

    @field_validator("voices")
    @classmethod
    def _named_once(cls, voices: list[Voice] | None) -> list[Voice] | None:
        if voices is not None and not 0 < len({voice.name for voice in voices}) == len(voices):
            raise ValueError("list at least one voice, and each name once")
        return voices


class CloningOptions(VoiceOptions):
    clone_sources: bool = False
    """Speak an item that has a source recording in that speaker's own voice. Needs the speaker's consent."""


def presets(**genders: Sequence[str]) -> list[Voice]:
    return [Voice.model_validate({"name": name, "gender": gender}) for gender in genders for name in genders[gender]]


def instructions(delivery: Delivery) -> str:
    asked = [
        delivery.emotion and f"Speak with this emotion: {delivery.emotion}.",
        delivery.accent and f"Speak with this accent: {delivery.accent}.",
    ]
    return " ".join(filter(None, asked))


def reference_sound(voice: Voice) -> Sound:
    assert voice.reference
    try:
        sound = read_sound(voice.reference, REFERENCE_RATE)
    except BrokenAudio as problem:
        raise CallFailed(str(problem)) from problem
    shortest, longest = _REFERENCE_SECONDS
    if not shortest <= sound.seconds <= longest:
        raise CallFailed(
            f"{voice.reference}: a voice to clone needs {shortest} to {longest} s, not {sound.seconds:.1f}."
        )
    return sound


def in_pieces(text: str, limit: int, language: Language, delivery: Delivery, speak: Callable[[str], Sound]) -> Sound:
    """The whole text, brought to the rate that was asked for at its own pitch."""
    sound = joined(map(speak, pieces(text, limit)))
    if delivery.rate and (rate := relative_rate(sound, text, language)):
        return at_speed(sound, max(_TEMPO[0], min(delivery.rate * delivery.speed / rate, _TEMPO[1])))
    return sound
