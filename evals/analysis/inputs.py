"""The same items under different inputs: text against speech, silence, noise, speed and option order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kspeech.evals.analysis.catalog import COMPARED, Task
from kspeech.evals.analysis.contrast import contrast, family_tasks
from kspeech.evals.analysis.outcomes import Outcomes, RunOutcomes
from kspeech.evals.statistics.intervals import Estimate
from kspeech.evals.statistics.samples import Indices
from kspeech.records import OPTION_LABELS, Language


@dataclass(frozen=True, slots=True)
class Split:
    """A family's gap in speech as the sum of two parts, on the items answered both as audio and as text."""

    run: str
    family: str
    n_en: int
    n_ko: int
    total: Estimate
    text: Estimate
    """The gap that is there in text too: language and knowledge."""
    speech: Estimate
    """What speech adds: hearing, and the voice itself."""
    accented: bool
    """An accented voice has a share in `total` and `speech`."""


@dataclass(frozen=True, slots=True)
class Drop:
    """What a family loses between two inputs, on the same items."""

    run: str
    family: str
    language: Language
    reference: str
    input: str
    before: Estimate
    after: Estimate
    drop: Estimate
    accented: bool
    """From text to speech in an accented voice, which has a share in the drop."""


@dataclass(frozen=True, slots=True)
class Rotation:
    """The choice items of a family that were answered in each order of their options that the run asked."""

    run: str
    family: str
    input: str
    language: Language
    orders: int
    all_orders_asked: bool
    original: Estimate
    mean: Estimate
    every_order: Estimate
    """The share of items that are right under every order."""
    picked: dict[str, float]
    """Per letter, the share of parsed replies that chose it."""
    right: dict[str, float]
    """Per letter, the share of those replies for which it was the right one."""
    bias: float
    """The share of picks that would have to move for `picked` to match `right`."""


def splits_of(run: RunOutcomes) -> Iterator[Split]:
    if not {"audio", "text"} <= run.inputs.keys():
        return
    audio, text = run.inputs["audio"].values, run.inputs["text"].values
    added = np.where(run.catalog.has_audio, audio - text, np.nan)
    lost = np.isnan(added)
    for family, tasks in _scored_families(run):
        parts = contrast(run.catalog, tasks, added, differences=True)
        total, in_text = (contrast(run.catalog, tasks, np.where(lost, np.nan, side)).gap() for side in (audio, text))
        if total and in_text and (speech := parts.gap()):
            accented = parts.includes(run.catalog.accented)
            yield Split(run.name, family, parts.size("en"), parts.size("ko"), total, in_text, speech, accented)


def drops_of(run: RunOutcomes) -> Iterator[Drop]:
    """From text to audio, and from audio to each input that spoils it."""
    for changed in run.unrotated:
        reference = run.inputs.get("text" if changed.input == "audio" else "audio")
        if not reference or changed.input == "text":
            continue
        lost = np.where(run.catalog.has_audio, reference.values - changed.values, np.nan)
        for family, tasks in _scored_families(run):
            drop = contrast(run.catalog, tasks, lost, differences=True)
            before, after = (
                contrast(run.catalog, tasks, np.where(np.isnan(lost), np.nan, side.values))
                for side in (reference, changed)
            )
            for language in COMPARED:
                first, second, fall = (side.score(language) for side in (before, after, drop))
                if first and second and fall:
                    heard = run.catalog.accented & run.catalog.in_language[language]
                    accented = reference.input == "text" and drop.includes(heard)
                    inputs = reference.input, changed.input
                    yield Drop(run.name, family, language, *inputs, first, second, fall, accented)


def rotations_of(run: RunOutcomes) -> Iterator[Rotation]:
    for medium in ("audio", "text", "silence"):
        rotated = [one for one in run.inputs.values() if one.condition.rotation and one.condition.medium == medium]
        if rotated and medium in run.inputs:
            yield from _rotations(run, [run.inputs[medium], *rotated])


def _rotations(run: RunOutcomes, orders: Sequence[Outcomes]) -> Iterator[Rotation]:
    asked, values = np.array([one.asked for one in orders]), np.array([one.values for one in orders])
    times = asked.sum(axis=0)
    kept = (times > 1) & (asked == ~np.isnan(values)).all(axis=0)
    totals = np.where(kept, np.nansum(values, axis=0), np.nan)
    measures = (np.where(kept, values[0], np.nan), totals / times.clip(1), np.floor(totals / times.clip(1)))
    for family, tasks in _scored_families(run):
        contrasts = [contrast(run.catalog, tasks, measure) for measure in measures]
        for language in COMPARED:
            original, mean, every = (one.score(language) for one in contrasts)
            if not (original and mean and every):
                continue
            positions = np.concatenate(contrasts[0].groups(language))
            picked, right = _letters(orders, positions)
            yield Rotation(
                run.name,
                family,
                orders[0].input,
                language,
                int(times[positions].max()),
                all(times[place] == len(run.catalog.items[place].choices) for place in positions),
                original,
                mean,
                every,
                picked,
                right,
                sum(abs(picked[letter] - right[letter]) for letter in picked) / 2,
            )


def _letters(orders: Sequence[Outcomes], positions: Indices) -> tuple[dict[str, float], dict[str, float]]:
    picked, right = Counter[int](), Counter[int]()
    items = {position: orders[0].catalog.items[position] for position in positions.tolist()}
    for outcomes in orders:
        for position, item in items.items():
            if (chosen := outcomes.scores["extracted"][position]) in item.choices:
                answer = chosen if chosen in item.answers else item.answers[0]
                for counter, option in ((picked, chosen), (right, answer)):
                    counter[(item.choices.index(option) - outcomes.condition.rotation) % len(item.choices)] += 1
    letters = OPTION_LABELS[: max(len(item.choices) for item in items.values())]
    picks, rights = (
        {letter: 100 * counter[place] / (picked.total() or 1) for place, letter in enumerate(letters)}
        for counter in (picked, right)
    )
    return picks, rights


def _scored_families(run: RunOutcomes) -> Iterator[tuple[str, list[Task]]]:
    for family, tasks in run.catalog.families.items():
        if not (chosen := family_tasks(tasks))[0].transcription:
            yield family, chosen
