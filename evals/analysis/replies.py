"""What the replies are like, apart from their scores: faults, politeness, kinds of error and cost in tokens."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Literal, get_args

import numpy as np

from kspeech.evals.analysis.catalog import COMPARED
from kspeech.evals.analysis.outcomes import Outcomes
from kspeech.evals.records import ErrorKind
from kspeech.evals.statistics.samples import Flags, Floats
from kspeech.records import Language, SpeechLevel

Measure = Literal[
    "prompt_tokens", "reply_tokens", "prompt_characters_per_token", "reply_characters_per_token", "seconds"
]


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
    looped: float
    filtered: float
    read_by_judge: float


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
    """On the twins for which the model gave the measure in both languages.

    Without such twins there are only characters per token, over each language's own items, and no ratio.
    """

    run: str
    input: str
    measure: Measure
    n_pairs: int
    en: float | None
    ko: float | None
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
        outcomes.looped,
        outcomes.filtered,
        np.array(outcomes.scores["read_by_judge"], bool),
    )
    for language in COMPARED:
        asked = outcomes.asked & outcomes.catalog.in_language[language]
        if asked.any():
            shares = (100 * float(flag[asked].mean()) for flag in flags)
            yield Rates(outcomes.run, outcomes.input, language, int(asked.sum()), *shares)


def politeness_of(outcomes: Outcomes) -> Iterator[Politeness]:
    korean, levels = outcomes.catalog.in_language["ko"].tolist(), outcomes.scores["speech_level"]
    if counts := Counter(filter(None, compress(levels, korean))):
        shares = {level: 100 * counts[level] / counts.total() for level in get_args(SpeechLevel)}
        falls = sum(filter(None, compress(outcomes.scores["level_falls"], korean)))
        yield Politeness(outcomes.run, outcomes.input, counts.total(), shares, 100 * falls / counts.total())


def error_kinds_of(outcomes: Outcomes) -> Iterator[ErrorKinds]:
    for language in COMPARED:
        labels = compress(outcomes.scores["error_kind"], outcomes.catalog.in_language[language].tolist())
        if counts := Counter(filter(None, labels)):
            kinds = {kind: 100 * counts[kind] / counts.total() for kind in get_args(ErrorKind)}
            yield ErrorKinds(outcomes.run, outcomes.input, language, counts.total(), kinds)


def costs_of(outcomes: Outcomes) -> Iterator[Cost]:
    catalog = outcomes.catalog
    english = np.flatnonzero(catalog.in_language["en"] & (catalog.twin >= 0))
    for measure, (amounts, units, known) in _measures(outcomes).items():
        paired = english[known[english] & known[catalog.twin[english]]]
        if len(paired):
            en, ko = (float(amounts[side].sum() / units[side].sum()) for side in (paired, catalog.twin[paired]))
            yield Cost(outcomes.run, outcomes.input, measure, len(paired), en, ko, ko / en)
        elif measure.endswith("per_token") and known.any():
            sides = (known & catalog.in_language[language] for language in COMPARED)
            alone = [float(amounts[side].sum() / units[side].sum()) if side.any() else None for side in sides]
            yield Cost(outcomes.run, outcomes.input, measure, 0, alone[0], alone[1], None)


def _measures(outcomes: Outcomes) -> dict[Measure, tuple[Floats, Floats, Flags]]:
    """Each is one total over another, on the items for which both are known."""
    characters = np.array([len(reply or "") for reply in outcomes.replies["reply"]], float)
    prompt, reply, prompt_characters, seconds = (
        np.array(outcomes.replies[field], float)
        for field in ("prompt_tokens", "reply_tokens", "prompt_characters", "seconds")
    )
    each = np.ones_like(prompt)
    # Beside a clip or an image, the prompt's tokens are mostly not its text's.
    only_text = np.array([outcomes.input == "text" and not item.images for item in outcomes.catalog.items], bool)
    totals: dict[Measure, tuple[Floats, Floats]] = {
        "prompt_tokens": (prompt, each),
        "reply_tokens": (reply, each),
        "prompt_characters_per_token": (prompt_characters * only_text, prompt),
        "reply_characters_per_token": (characters, reply),
        "seconds": (seconds, each),
    }
    return {name: (top, below, (top > 0) & (below > 0) & (characters > 0)) for name, (top, below) in totals.items()}
