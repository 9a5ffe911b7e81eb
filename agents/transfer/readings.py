"""Readings that an agent proposes where the rules are in doubt. They can change nothing else in the spoken form."""

import re
from collections.abc import Mapping

from kspeech.agents.drafts import Draft
from kspeech.agents.transfer.fields import asked_aloud
from kspeech.agents.transfer.gates import with_spoken_form
from kspeech.spoken import letters_of, spoken_form

PROPOSED = "The agent proposes: "
"""Starts a flag, which goes on as `written → reading`."""

_FLAG = re.compile(r"(.+?) → (.*?) \(.*\)|(.+?) \(.*\)", re.DOTALL)
_HANGUL_WORDS = re.compile(r"[가-힣]+(?:,? [가-힣]+)*")
_SYLLABLES_PER_CHARACTER, _SPARE_SYLLABLES = 2, 4


def doubts_in(text: str, readings: Mapping[str, str]) -> dict[str, str]:
    """Each flagged part of a Korean text, with the reading that the rules gave it, if any."""
    flags = filter(None, map(_FLAG.fullmatch, spoken_form(text, "ko", readings=readings).flags))
    doubts = {(flag[1] or flag[3]).strip(): flag[2] or "" for flag in flags}
    return {written: ruled for written, ruled in doubts.items() if written and written in text}


def proposals_of(draft: Draft) -> dict[str, str]:
    parts = (flag.removeprefix(PROPOSED).rpartition(" → ") for flag in draft.spoken_flags if flag.startswith(PROPOSED))
    return {written: reading for written, _, reading in parts}


def with_proposals(draft: Draft, readings: Mapping[str, str], proposals: Mapping[str, str]) -> Draft:
    """The draft with its spoken form, and in it the proposals that hold. Every flag stays."""
    draft, text = with_spoken_form(draft, readings), asked_aloud(draft.fields)
    doubts = doubts_in(text, readings) if proposals else {}
    kept = {
        written: reading
        for written, reading in proposals.items()
        if written in doubts and _reads_only(text, written, doubts[written], reading)
        if _can_be_replaced(text, written, doubts[written], readings)
    }
    if not kept:
        return draft
    spoken = spoken_form(text, "ko", readings={**readings, **kept}).text
    flags = [*draft.spoken_flags, *(f"{PROPOSED}{written} → {reading}" for written, reading in kept.items())]
    return draft.having(fields=draft.fields | {"spoken": spoken}, spoken_flags=flags)


def _reads_only(text: str, written: str, ruled: str, reading: str) -> bool:
    """It is another reading of `written`, with the Hangul that is there and none of the words or particles around."""
    letters, own = letters_of(reading), letters_of(ruled)
    longest = max(len(own), _SYLLABLES_PER_CHARACTER * len(written)) + _SPARE_SYLLABLES
    if not _HANGUL_WORDS.fullmatch(reading) or letters == own or len(letters) > longest:
        return False
    if not re.fullmatch(re.sub("[^가-힣]+", ".*", written), letters):
        return False
    particles = re.findall(f"{re.escape(written)}([가-힣]+)", text)
    words = re.findall("[가-힣]{2,}", text.replace(written, " "))
    repeats_a_particle = any(letters.endswith(particle) and not own.endswith(particle) for particle in particles)
    return not repeats_a_particle and not any(word in letters and word not in own for word in words)


def _can_be_replaced(text: str, written: str, ruled: str, readings: Mapping[str, str]) -> bool:
    """Putting the rules' own reading in its place changes nothing, so no neighbour or unflagged use depends on it."""
    before, after = (
        spoken_form(text, "ko", readings={**readings, **own}).text for own in ({}, {written: ruled or " "})
    )
    return letters_of(after) == letters_of(before if ruled else before.replace(written, ""))
