"""Measuring a voice's share of a gap: recognition errors on people's and the voice's readings of the same sentences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from kspeech.audio.recognition import Recognizer, Speech
from kspeech.audio.render import Clip, Renderer, Script
from kspeech.audio.sound import BrokenAudio, Sound, read_sound
from kspeech.audio.voice_share import AddedErrors, Difference, VoiceShare
from kspeech.audio.voices import Unsayable
from kspeech.audio.voices.kokoro.tuning import is_held_out
from kspeech.bench import seeded
from kspeech.builder.corpora import Corpus, Utterance
from kspeech.error_rates import Errors, character_errors
from kspeech.errors import BadInput, CallFailed
from kspeech.progress import say, tracked
from kspeech.records import LANGUAGE_NAMES, Language

LEAST_SENTENCES = 5
_LEAST_SPEAKERS = 5
"""Resampling fewer would hide most of the uncertainty, and all of it for one speaker."""
_RESAMPLES = 10_000


@dataclass(frozen=True)
class Readings:
    """One sentence, by a person and by the voice."""

    human: Utterance
    rendered: Clip


def measure_share(corpora: Sequence[Corpus], count: int, renderer: Renderer, recognizer: Recognizer) -> VoiceShare:
    """`corpora` has one for each language."""
    readings = {corpus.language: first_takes(corpus, count, renderer) for corpus in corpora}
    measured = {language: _added_errors(own, language, recognizer) for language, own in readings.items()}
    (_, korean), (_, english) = measured["ko"], measured["en"]
    return VoiceShare(
        engine=readings["ko"][0].rendered.rendering.engine,
        model=renderer.models["voice"],
        voices=[voice.name for voice in renderer.voices],
        recognizer=recognizer.name,
        corpus=", ".join(dict.fromkeys(licence.source for corpus in corpora for licence in corpus.licences)),
        languages={language: errors for language, (errors, _) in measured.items()},
        share=Difference.model_validate(_rounded({"value": korean[0] - english[0]}, (korean - english)[1:])),
    )


def first_takes(corpus: Corpus, count: int, renderer: Renderer) -> list[Readings]:
    """A seeded sample of the sentences, with the voices in turn. `renderer` must not check, or it would pick takes."""
    language, readings = corpus.language, []
    chosen = list(islice(_sentences(corpus), count))
    scripts = [Script(each.text, language, voice=voice.name) for each, voice in zip(chosen, cycle(renderer.voices))]
    clips = tracked(renderer.render(scripts), f"Speaking {LANGUAGE_NAMES[language]}", len(scripts))
    for clip, utterance in zip(clips, chosen, strict=True):
        if isinstance(clip, Unsayable):
            say(f"Left out {utterance.id}: {clip}", style="yellow")
        elif isinstance(clip, CallFailed):
            raise CallFailed(f"The voice failed on {utterance.id}: {clip} Repeat the command to continue.")
        else:
            readings.append(Readings(utterance, clip))
    if len(readings) < LEAST_SENTENCES:
        raise BadInput(
            f"A share needs at least {LEAST_SENTENCES} different {LANGUAGE_NAMES[language]} sentences, each with a "
            f"recording of exactly its text, and there are {len(readings)}."
        )
    return readings


def errors_of(sounds: Iterable[Sound], texts: Sequence[str], language: Language, listener: Recognizer) -> list[Errors]:
    heard = tracked(listener.transcribe(Speech(sound, language) for sound in sounds), "Listening", len(texts))
    return [character_errors(text, each.text, language) for each, text in zip(heard, texts, strict=True)]


def _sentences(corpus: Corpus) -> Iterator[Utterance]:
    """Kokoro's Korean was tuned on public sentences, so those that tuning cannot have seen come first."""
    by_text = {each.text: each for each in corpus.utterances if each.exact and any(map(str.isalnum, each.text))}
    for unseen in (True, False):
        texts = sorted(text for text in by_text if (corpus.language == "en" or is_held_out(text)) == unseen)
        seeded("voices").shuffle(texts)
        for utterance in map(by_text.__getitem__, texts):
            try:
                utterance.sound()
            except BrokenAudio as problem:
                say(f"Left out {utterance.id}: {problem}", style="yellow")
            else:
                yield utterance


def _added_errors(
    readings: Sequence[Readings], language: Language, recognizer: Recognizer
) -> tuple[AddedErrors, np.ndarray]:
    """With the added error unrounded: first as measured, then in each resample."""
    texts = [each.human.text for each in readings]
    human = errors_of((each.human.sound() for each in readings), texts, language, recognizer)
    rendered = errors_of((read_sound(each.rendered.path) for each in readings), texts, language, recognizer)
    speakers, of_sentence = np.unique([each.human.speaker or "" for each in readings], return_inverse=True)
    by_speaker = len(speakers) >= _LEAST_SPEAKERS
    units = of_sentence if by_speaker else np.arange(len(readings))
    counts = np.zeros((units.max() + 1, 3))
    np.add.at(counts, units, [(a.edits, b.edits, a.length) for a, b in zip(human, rendered, strict=True)])
    size, generator = len(counts), np.random.default_rng(list(language.encode()))
    draws = (counts[generator.integers(size, size=size)].sum(axis=0) for _ in range(_RESAMPLES))
    totals = np.array([counts.sum(axis=0), *draws])
    of_human, of_rendered = (100 * totals[:, side] / totals[:, 2] for side in (0, 1))
    added = of_rendered - of_human
    points = _rounded({"human": of_human[0], "rendered": of_rendered[0], "added": added[0]}, added[1:])
    sample = {
        "sentences": len(texts),
        "speakers": len(speakers),
        "resampled": "speakers" if by_speaker else "sentences",
    }
    return AddedErrors.model_validate(sample | points), added


def _rounded(points: Mapping[str, float], resamples: np.ndarray) -> dict[str, float]:
    low, high = np.percentile(resamples, [2.5, 97.5])
    return {name: round(float(value), 1) for name, value in {**points, "low": low, "high": high}.items()}
