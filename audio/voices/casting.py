"""From a source speaker's attributes to a voice and its settings, and what became of each attribute."""

import math
from collections.abc import Sequence
from typing import get_args

from kspeech.audio.voices.interface import Control, Delivery, Voice
from kspeech.records import AgeBand, Attributes, Language, Outcome
from kspeech.runtime.cache import content_key

PITCH_TOLERANCE = 2.0
"""In semitones."""
RATE_TOLERANCE = 0.12

_WIDEST_SHIFT = 4.0
"""Further from its own pitch than this, in semitones, a voice no longer sounds like itself or its gender."""
_RATES = (0.7, 1.35)
_AGE_BANDS = get_args(AgeBand)


def semitones(pitch: float, base: float) -> float:
    return 12 * math.log2(pitch / base)


def ranked_voices(voices: Sequence[Voice], wanted: Attributes, draw: str) -> list[Voice]:
    """The voices that may stand for a speaker, best first. Among equals, `draw` decides."""

    def misfit(voice: Voice) -> tuple[bool, int, int, str]:
        accent = bool(wanted.accent) and (voice.accent or "").lower() != (wanted.accent or "").lower()
        known_ages = wanted.age in _AGE_BANDS and voice.age
        age = abs(_AGE_BANDS.index(wanted.age) - _AGE_BANDS.index(voice.age)) if known_ages else 2 * bool(wanted.age)
        pitch = abs(semitones(wanted.pitch, voice.pitch)) if wanted.pitch and voice.pitch else 0
        return accent, age, round(pitch), content_key(draw, voice.name)

    same_gender = [voice for voice in voices if wanted.gender and voice.gender == wanted.gender]
    return sorted(same_gender or voices, key=misfit)


def delivery_for(voice: Voice, wanted: Attributes, controls: frozenset[Control], seed: int) -> Delivery:
    """As much of `wanted` as the engine can be asked for."""
    pitch = wanted.pitch if "pitch" in controls else None
    if pitch and voice.pitch:
        shift = max(-_WIDEST_SHIFT, min(semitones(pitch, voice.pitch), _WIDEST_SHIFT))
        pitch = round(voice.pitch * 2 ** (shift / 12), 1)
    return Delivery(
        voice,
        seed,
        rate=max(_RATES[0], min(wanted.rate, _RATES[1])) if wanted.rate and "rate" in controls else None,
        pitch=pitch,
        emotion=wanted.emotion if "emotion" in controls else None,
        accent=wanted.accent if "accent" in controls else None,
    )


def outcomes(
    wanted: Attributes, delivery: Delivery, measured: Attributes, voices: Sequence[Voice], language: Language
) -> dict[str, Outcome]:
    """For each attribute that was asked for. No program here can hear emotion or accent, so neither is ever `kept`."""
    voice, found = delivery.voice, {}
    for label in ("gender", "age"):
        if value := getattr(wanted, label):
            found[label] = _label_outcome(value, getattr(voice, label), [getattr(other, label) for other in voices])
    if wanted.accent:
        own = (voice.accent or "").lower() == wanted.accent.lower() and language in voice.native
        found["accent"] = "unverified" if delivery.accent or own else "beyond-engine"
    if wanted.emotion:
        found["emotion"] = "unverified" if delivery.emotion else "beyond-engine"
    if wanted.pitch:
        near = measured.pitch and abs(semitones(measured.pitch, wanted.pitch)) <= PITCH_TOLERANCE
        asked = delivery.pitch and abs(semitones(delivery.pitch, wanted.pitch)) < 0.1
        found["pitch"] = "kept" if near else "changed" if asked else "beyond-engine"
    if wanted.rate:
        near = measured.rate and abs(measured.rate / wanted.rate - 1) <= RATE_TOLERANCE
        found["rate"] = "kept" if near else "changed" if _RATES[0] <= wanted.rate <= _RATES[1] else "beyond-engine"
    return found


def _label_outcome(wanted: str, own: str | None, on_offer: list[str | None]) -> Outcome:
    return "kept" if own == wanted else "changed" if wanted in on_offer else "beyond-engine"
