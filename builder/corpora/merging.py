"""Several corpora as one, with ids that cannot collide and labels that agree."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from kspeech.audio.sound import Seconds
from kspeech.bench import LeftOut
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.builder.corpora.utterance import Corpus, Utterance
from kspeech.records import Language, composed
from kspeech.runtime.cache import content_key

_MOST_LISTED = 10_000
_HARMLESS_OVERLAP: Seconds = 0.25


def merged(subcorpora: Sequence[Subcorpus], language: Language) -> Corpus:
    named = _named(subcorpora, language)
    skipped = [entry for subcorpus in subcorpora for entry in subcorpus.skipped]
    notes = [note for _, subcorpus in named for note in (*subcorpus.notes, *_unread_labels(subcorpus))]
    utterances = _with_agreed_labels(_with_unique_sources(_without_repeats(named, skipped)), notes)
    utterances = _with_overlaps_marked(utterances)
    if len(skipped) > _MOST_LISTED:
        notes.append(f"{len(skipped):,} clips of the corpus were skipped. The first {_MOST_LISTED:,} are listed.")
    listed = sorted(skipped)[:_MOST_LISTED]
    left_out = [LeftOut(id=name, stage="corpus", reason=why, language=language) for name, why in listed]
    licences = {name: subcorpus.licence.model_copy(update={"source": name}) for name, subcorpus in named}
    utterances.sort(key=_spoken_order)
    return Corpus(language, utterances, list(licences.values()), left_out, list(dict.fromkeys(notes)))


def _named(subcorpora: Sequence[Subcorpus], language: Language) -> list[tuple[str, Subcorpus]]:
    """Names come from content, not from folders, so that a corpus gives the same bench wherever it lies."""

    def rank(subcorpus: Subcorpus) -> tuple[bool, str]:
        said = sorted((each.source, each.text) for each in subcorpus.utterances) if len(subcorpora) > 1 else []
        return not subcorpus.one_of_a_kind, content_key(said)

    named, seen = [], Counter[str]()
    for subcorpus in sorted(subcorpora, key=rank):
        name = subcorpus.licence.source
        if not subcorpus.one_of_a_kind:
            seen[name] += 1
            name = f"{name} {language}{seen[name]}"
        named.append((name, subcorpus))
    return named


def _without_repeats(named: Sequence[tuple[str, Subcorpus]], skipped: list[tuple[str, str]]) -> list[Utterance]:
    """A recording that is listed twice is taken once, and not at all when one corpus says two things about it."""
    taken: dict[object, Utterance] = {}
    disputed = set()
    for name, subcorpus in named:
        prefix = re.sub(r"\W+", "-", name.lower()).strip("-")
        speakers = {each.speaker: f"{prefix}:{each.speaker}" for each in subcorpus.utterances if each.speaker}
        for place, each in enumerate(subcorpus.utterances):
            # In place, so that the corpus is not in memory twice.
            subcorpus.utterances[place] = each = replace(each, licence=name, speaker=speakers.get(each.speaker or ""))
            # Copies and releases of a published corpus repeat its recordings under their own names.
            released = subcorpus.one_of_a_kind and isinstance(each.location, str) and not each.session
            key = (name, each.id) if released else (each.location, each.start, each.end)
            first = taken.setdefault(key, each)
            if first is not each and (first.location, first.licence) == (each.location, name) and first != each:
                disputed.add(key)
    skipped += [(taken.pop(key).id, "it is listed twice, with different rows") for key in disputed]
    return list(taken.values())


def _with_unique_sources(utterances: list[Utterance]) -> list[Utterance]:
    uses = Counter(each.source for each in utterances)
    recordings: dict[str, dict[Any, str]] = defaultdict(dict)
    for each in utterances:
        if uses[each.source] > 1:
            recordings[each.source][each.location] = each.licence
    renamed = {
        location: name
        for stem, sharing in recordings.items()
        if len(sharing) > 1
        for location, name in _told_apart(stem, sharing).items()
    }
    return [replace(each, source=renamed[each.location]) if each.location in renamed else each for each in utterances]


def _told_apart(stem: str, corpus_of: dict[Any, str]) -> dict[Any, str]:
    """The stem behind its corpus, or behind the fewest folders that make it unique."""
    if len(set(corpus_of.values())) == len(corpus_of):
        return {audio: f"{corpus}/{stem}" for audio, corpus in corpus_of.items()}
    folders = {audio: Path(audio).parts[:-1] for audio in corpus_of if isinstance(audio, str)}
    for depth in range(1, max(map(len, folders.values()), default=0) + 1):
        names = {audio: composed("/".join((*steps[-depth:], stem))) for audio, steps in folders.items()}
        if len(set(names.values())) == len(corpus_of):
            return names
    ordered = sorted(folders) if len(folders) == len(corpus_of) else corpus_of
    return {audio: f"{stem}#{number}" for number, audio in enumerate(ordered, 1)}


def _with_agreed_labels(utterances: list[Utterance], notes: list[str]) -> list[Utterance]:
    """A speaker with two genders or two ages has neither, and may be two people."""
    for label in ("gender", "age"):
        pairs = {(each.speaker, value) for each in utterances if each.speaker and (value := getattr(each, label))}
        torn = {speaker for speaker, count in Counter(speaker for speaker, _ in pairs).items() if count > 1}
        if torn:
            notes.append(f"Speakers with more than one {label} label, whose {label} is taken as unknown: {len(torn)}.")
            unknown: dict[str, Any] = {label: None, "speaker_is_sure": False}
            utterances = [replace(each, **unknown) if each.speaker in torn else each for each in utterances]
    return utterances


def _with_overlaps_marked(utterances: list[Utterance]) -> list[Utterance]:
    """Where two parts of a recording overlap, neither's text or labels describe all that is heard."""
    overlapping, latest = set(), None
    for each in sorted((each for each in utterances if each.is_part), key=lambda each: (each.source, each.start)):
        if not latest or latest.source != each.source:
            latest = each
            continue
        if each.start < (latest.end or math.inf) - _HARMLESS_OVERLAP:
            overlapping |= {each.id, latest.id}
        latest = max(latest, each, key=lambda piece: piece.end or math.inf)
    unknown: dict[str, Any] = {"gender": None, "age": None, "speaker_is_sure": False, "exact": False}
    return [replace(each, **unknown) if overlapping and each.id in overlapping else each for each in utterances]


def _unread_labels(subcorpus: Subcorpus) -> list[str]:
    commonest = sorted(subcorpus.unread_labels.items(), key=lambda entry: (-entry[1], entry[0]))[:5]
    listed = ", ".join(f"{label} ({count})" for label, count in commonest)
    return [f"{subcorpus.licence.source}: labels that fit no class are taken as unknown: {listed}."] if listed else []


def _spoken_order(utterance: Utterance) -> tuple[str, str, float, str]:
    """Within a session, by time, or by stem with `turn2` before `turn10`."""
    stem = utterance.source.rpartition("/")[2]
    counted = re.sub(r"\d+", lambda digits: digits[0].zfill(12), stem) if utterance.session else stem
    return utterance.session or "", counted, utterance.start, utterance.id
