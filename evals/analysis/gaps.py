"""The Gap of each family and task."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import Any, Literal

import numpy as np

from kspeech.evals.analysis.catalog import COMPARED, Catalog, Task
from kspeech.evals.analysis.contrast import Contrast, basis_of, contrast, family_tasks
from kspeech.evals.analysis.outcomes import Outcomes
from kspeech.evals.official import LEAST_COVERAGE
from kspeech.evals.statistics.intervals import Estimate, items_needed
from kspeech.evals.statistics.samples import Indices
from kspeech.records import OPTION_LABELS, Basis, Item, Language
from kspeech.scorers import scorer_named


@dataclass(frozen=True, slots=True)
class Gap:
    """One family or task of one run under one input. Figures are in points, and None where they do not exist."""

    run: str
    family: str
    task: str | None
    input: str
    basis: Basis | None
    """None when there is only one language."""
    en: float | None
    ko: float | None
    gap: float | None
    low: float | None
    high: float | None
    n_en: int
    n_ko: int
    n_pairs: int
    metric: Literal["score", "cer"]
    """What `en` and `ko` are: a score, or the character error rate of a transcription."""
    en_low: float | None
    en_high: float | None
    ko_low: float | None
    ko_high: float | None
    coverage_en: float | None
    coverage_ko: float | None
    partial: bool
    """In some task, under 90% of the items count."""
    in_family: bool
    """The task is part of its family's mean."""
    chance_en: float | None
    chance_ko: float | None
    constant_en: float | None
    """The score of the best answer that ignores the question."""
    constant_ko: float | None
    wer_en: float | None
    wer_ko: float | None
    complete_gap: float | None
    """The gap over replies that were parsed, and neither cut off nor looping."""
    complete_low: float | None
    complete_high: float | None
    complete_n_en: int
    complete_n_ko: int
    cut_off_en: int
    """How many of the counted replies reached their budget."""
    cut_off_ko: int
    items_needed: int | None
    """Per language, to resolve a gap of this size that the interval does not yet tell from 0."""
    accented: bool
    """Some of the items were heard in an accented voice, which has a share in the gap."""
    resolved: bool
    """The gap can be called the model's: its interval leaves 0 out, and no accented voice has a share."""
    text_gap: float | None
    """Beside an accented gap, that of the same items as text."""
    text_low: float | None
    text_high: float | None


def gaps_of(outcomes: Outcomes, text: Outcomes | None) -> Iterator[tuple[Gap, list[Gap]]]:
    """Each family with its tasks. `text` is the same run under that input."""
    for everything in outcomes.catalog.families.values():
        tasks = [task for task in everything if any(outcomes.asked[side].any() for side in task.sides.values())]
        if tasks:
            chosen = family_tasks(tasks)
            own = [_gap(outcomes, text, [task], task.name, task in chosen) for task in tasks]
            yield _gap(outcomes, text, chosen, None, True), own


def _gap(outcomes: Outcomes, text: Outcomes | None, tasks: Sequence[Task], name: str | None, in_family: bool) -> Gap:
    catalog = outcomes.catalog
    full = complete = contrast(catalog, tasks, outcomes.values)
    gap = complete_gap = full.gap()
    flawed = outcomes.with_status("unparsed") | outcomes.cut_off | outcomes.looped
    if full.includes(flawed):
        complete = contrast(catalog, tasks, np.where(flawed, np.nan, outcomes.values))
        complete_gap = complete.gap()
    accented, text_gap = bool(gap) and full.includes(outcomes.accented), None
    if accented and text:
        text_gap = contrast(catalog, tasks, np.where(outcomes.answered, text.values, np.nan)).gap()
    return Gap(
        run=outcomes.run,
        family=tasks[0].family,
        task=name,
        input=outcomes.input,
        basis=basis_of(list(full.counted)),
        n_pairs=full.pairs,
        metric="cer" if tasks[0].transcription else "score",
        partial=any(_is_partial(outcomes, task) for task in tasks),
        in_family=in_family,
        complete_n_en=complete.size("en"),
        complete_n_ko=complete.size("ko"),
        items_needed=items_needed(gap, max(map(full.size, COMPARED))) if gap and not accented else None,
        accented=accented,
        resolved=bool(gap and gap.resolved and not accented),
        **_flat(text_gap, "text_gap", "text_"),
        **_flat(gap, "gap", ""),
        **_flat(complete_gap, "complete_gap", "complete_"),
        **_language_figures(outcomes, tasks, full, "en"),
        **_language_figures(outcomes, tasks, full, "ko"),
    )


def _flat(found: Estimate | None, name: str, prefix: str) -> dict[str, Any]:
    return {name: found and found.value, f"{prefix}low": found and found.low, f"{prefix}high": found and found.high}


def _language_figures(outcomes: Outcomes, tasks: Sequence[Task], full: Contrast, language: Language) -> dict[str, Any]:
    groups, transcription = full.groups(language), tasks[0].transcription
    eligible = np.concatenate([task.sides[language] for task in tasks])
    blind = [_without_listening(outcomes.catalog, positions.tobytes()) for positions in groups]
    figures = {
        **_flat(None if transcription else full.score(language), language, f"{language}_"),
        f"n_{language}": full.size(language),
        f"coverage_{language}": percent(outcomes.answered[eligible].sum(), outcomes.asked[eligible].sum()),
        f"cut_off_{language}": sum(int(outcomes.cut_off[positions].sum()) for positions in groups),
        f"chance_{language}": _mean([chance for chance, _ in blind]),
        f"constant_{language}": None if outcomes.condition.rotation else _mean([constant for _, constant in blind]),
        f"wer_{language}": None,
    }
    if transcription:
        figures[language] = _mean([_error_rate(outcomes, positions, "character") for positions in groups])
        figures[f"wer_{language}"] = _mean([_error_rate(outcomes, positions, "word") for positions in groups])
    return figures


def _is_partial(outcomes: Outcomes, task: Task) -> bool:
    counted = contrast(outcomes.catalog, [task], outcomes.values)
    shares = (percent(counted.size(language), int(outcomes.asked[task.sides[language]].sum())) for language in COMPARED)
    return any(share is not None and share < 100 * LEAST_COVERAGE for share in shares)


def _error_rate(outcomes: Outcomes, positions: Indices, unit: str) -> float | None:
    metrics = [outcomes.scores["metrics"][position] for position in positions.tolist()]
    return percent(sum(m.get(f"{unit}_errors", 0) for m in metrics), sum(m.get(f"{unit}s", 0) for m in metrics))


@lru_cache(maxsize=64)
def _without_listening(catalog: Catalog, positions: bytes) -> tuple[float | None, float | None]:
    """What guessing scores, and what always giving one letter or one option does. Cached for the task's family."""
    items = [catalog.items[position] for position in np.frombuffer(positions, np.intp).tolist()]
    # In an exam that mixes kinds of question, the others cannot be guessed and count as wrong.
    guessable = [(item, guess(item)) for item in items if (guess := scorer_named(item.scorer).chance)]
    if not guessable:
        return None, None
    chance = sum(share for _, share in guessable)
    constants = Counter(answer for item, _ in guessable for answer in _right_constants(item))
    return percent(chance, len(items)), percent(max(constants.values(), default=0), len(items))


def _right_constants(item: Item) -> list[str]:
    if scorer_named(item.scorer).answers != "option":
        return [f"={answer.lower()}" for answer in item.answers]
    return [name for answer in item.answers for name in (OPTION_LABELS[item.choices.index(answer)], f"={answer}")]


def _mean(figures: Sequence[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return fmean(known) if known and len(known) == len(figures) else None


def percent(part: float, whole: float) -> float | None:
    return 100 * float(part) / float(whole) if whole else None
