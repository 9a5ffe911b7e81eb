"""What the replies are like, apart from their scores: faults, politeness, kinds of error and cost in tokens."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Literal, get_args

import numpy as np

from kspeech.evals.analysis.catalog import COMPARED
from kspeech.evals.analysis.outcomes import Outcomes
from kspeech.evals.records import ErrorKind, Reply, SpeechLevel
from kspeech.records import Language

Measure = Literal[
    "prompt_tokens", "reply_tokens", "prompt_characters_per_token", "reply_characters_per_token", "seconds"
]
_Twins = Sequence[tuple[Reply, Reply]]


@dataclass(frozen=True, slots=True)
class Rates:
    """In percent of the items asked."""

    run: str
    input: str
    language: Language
    items: int
    unparsed: float
    cut_off: float
    failed: float
    wrong_language: float
    skipped: float
    unjudged: float
    truncated: float


@dataclass(frozen=True, slots=True)
class Politeness:
    """In percent of the Korean replies that have a sentence ending."""

    run: str
    input: str
    replies: int
    levels: dict[SpeechLevel, float]
    falls: float


@dataclass(frozen=True, slots=True)
class ErrorKinds:
    """In percent of the wrong replies that the judge labelled."""

    run: str
    input: str
    language: Language
    replies: int
    kinds: dict[ErrorKind, float]
    model_labelled: bool = True


@dataclass(frozen=True, slots=True)
class Cost:
    """On the twins for which the model gave the measure in both languages."""

    run: str
    input: str
    measure: Measure
    n_pairs: int
    en: float
    ko: float
    ratio: float | None
    """Korean over English."""


def rates_of(outcomes: Outcomes) -> Iterator[Rates]:
    flags = (
        outcomes.with_status("unparsed"),
        outcomes.cut_off,
        outcomes.with_status("failed"),
        outcomes.wrong_language,
        outcomes.with_status("skipped"),
        outcomes.with_status("unjudged"),
        outcomes.truncated,
    )
    for language in COMPARED:
        asked = outcomes.asked & outcomes.catalog.in_language[language]
        if asked.any():
            shares = (100 * float(flag[asked].mean()) for flag in flags)
            yield Rates(outcomes.run, outcomes.input, language, int(asked.sum()), *shares)


def politeness_of(outcomes: Outcomes) -> Iterator[Politeness]:
    korean = outcomes.catalog.in_language["ko"]
    scores = [score for place, score in outcomes.scores.items() if score.speech_level and korean[place]]
    if scores:
        counts = Counter(score.speech_level for score in scores)
        levels = {level: 100 * counts[level] / len(scores) for level in get_args(SpeechLevel)}
        yield Politeness(outcomes.run, outcomes.input, len(scores), levels, 100 * fmean(s.level_falls for s in scores))


def error_kinds_of(outcomes: Outcomes) -> Iterator[ErrorKinds]:
    labelled = [(place, score.error_kind) for place, score in outcomes.scores.items() if score.error_kind]
    for language in COMPARED:
        counts = Counter(kind for place, kind in labelled if outcomes.catalog.in_language[language][place])
        if counts:
            kinds = {kind: 100 * counts[kind] / counts.total() for kind in get_args(ErrorKind)}
            yield ErrorKinds(outcomes.run, outcomes.input, language, counts.total(), kinds)


def costs_of(outcomes: Outcomes) -> Iterator[Cost]:
    catalog, replies = outcomes.catalog, outcomes.replies
    english = np.flatnonzero(catalog.in_language["en"] & (catalog.twin >= 0))
    pairs = zip(english.tolist(), catalog.twin[english].tolist(), strict=True)
    twins = [(en, ko) for a, b in pairs if (en := replies.get(a)) and (ko := replies.get(b)) and en.reply and ko.reply]
    prompted = [(en, ko) for en, ko in twins if en.prompt_tokens and ko.prompt_tokens]
    counted = [(en, ko) for en, ko in twins if en.reply_tokens and ko.reply_tokens]
    # Beside a clip, the prompt's tokens are mostly the clip's.
    read = prompted if outcomes.input == "text" else []
    measures: dict[Measure, tuple[_Twins, Callable[[Sequence[Reply]], float]]] = {
        "prompt_tokens": (prompted, lambda side: fmean(one.prompt_tokens or 0 for one in side)),
        "reply_tokens": (counted, lambda side: fmean(one.reply_tokens or 0 for one in side)),
        "prompt_characters_per_token": (
            [(en, ko) for en, ko in read if en.prompt_characters and ko.prompt_characters],
            lambda side: sum(one.prompt_characters or 0 for one in side) / sum(one.prompt_tokens or 0 for one in side),
        ),
        "reply_characters_per_token": (
            counted,
            lambda side: sum(len(one.reply or "") for one in side) / sum(one.reply_tokens or 0 for one in side),
        ),
        "seconds": (
            [(en, ko) for en, ko in twins if en.seconds and ko.seconds],
            lambda side: median(one.seconds or 0 for one in side),
        ),
    }
    for measure, (usable, figure) in measures.items():
        if usable:
            in_english, in_korean = map(figure, zip(*usable, strict=True))
            ratio = in_korean / in_english if in_english else None
            yield Cost(outcomes.run, outcomes.input, measure, len(usable), in_english, in_korean, ratio)
