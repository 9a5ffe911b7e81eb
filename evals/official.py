"""Each benchmark's scores on its own scales, and its overall score by its own averaging."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from kspeech.bench import Averaging, Manifest
from kspeech.evals.records import Score
from kspeech.records import LANGUAGES, Item, Language
from kspeech.scorers import scorer_named

LEAST_COVERAGE = 0.9
RATING_SCALE, PERCENT_SCALE = "1-5", "0-100"

type Rows = Sequence[tuple[Item, Score]]


@dataclass(frozen=True)
class OfficialTask:
    task: str
    value: float | None
    scale: str
    items: int
    """How many items have a score."""
    coverage: float
    """Their share of the task's items, 0 to 1."""
    reason: str | None = None
    """Why there is no value, or how it departs from the official one."""


@dataclass(frozen=True)
class Official:
    benchmark: str
    language: Language
    tasks: list[OfficialTask]
    overall: float | None
    """0 to 100."""
    averaging: str
    """How the overall is made, and whether the benchmark's authors are known to make it so."""
    reason: str | None = None
    """Why there is no overall."""


def official_scores(manifest: Manifest, rows: Iterable[tuple[Item, Score]]) -> list[Official]:
    """One result per language, from the rows of one bench under one input. Empty for a bench with no averaging."""
    by_language: dict[Language, dict[str, list[tuple[Item, Score]]]] = defaultdict(lambda: defaultdict(list))
    for item, score in rows:
        by_language[item.language][item.task].append((item, score))
    stated = _bundled_averaging(manifest.recipe) if manifest.averaging is None else manifest.averaging
    results = []
    for language in (language for language in LANGUAGES if language in by_language):
        if known := [each for each in stated if each.language == language]:
            # Of several, the first that names every task at hand applies, or else the last.
            fitting = next((each for each in known if by_language[language].keys() <= set(each.tasks)), known[-1])
            results.append(_official(fitting, language, by_language[language]))
    return results


def _bundled_averaging(recipe: str) -> list[Averaging]:
    from kspeech.sources.benchmark import PUBLISHED_PREFIX, bundled_benchmark_names, find_benchmark

    names = (name for name in (PUBLISHED_PREFIX + recipe, recipe) if name in bundled_benchmark_names())
    return next((find_benchmark(name).averagings for name in names), [])


def _official(averaging: Averaging, language: Language, by_task: dict[str, list[tuple[Item, Score]]]) -> Official:
    tasks = [_task(name, by_task.get(name, [])) for name in dict.fromkeys([*averaging.tasks, *by_task])]
    counted = [task for task in tasks if task.task in averaging.tasks] or tasks
    reason = _why_no_overall(averaging, counted, by_task)
    overall = None
    if reason is None:
        points = [(task.value or 0) * (20 if task.scale == RATING_SCALE else 1) for task in counted]
        overall = fmean(points, [task.items for task in counted] if averaging.over == "items" else None)
    present = [task for task in tasks if task.task in by_task]
    return Official(averaging.name, language, present, overall, averaging.note or f"mean over {averaging.over}", reason)


def _why_no_overall(averaging: Averaging, tasks: list[OfficialTask], present: Iterable[str]) -> str | None:
    reasons = []
    if missing := [name for name in averaging.tasks if name not in set(present)]:
        reasons.append(f"missing tasks: {', '.join(missing)}")
    if len(tasks) < averaging.task_count:
        reasons.append(f"only {len(tasks)} of {averaging.task_count} tasks")
    if partial := [task.task for task in tasks if task.coverage < LEAST_COVERAGE and task.task not in missing]:
        reasons.append(f"under {LEAST_COVERAGE:.0%} coverage: {', '.join(partial)}")
    return "; ".join(reasons) or None


def _task(name: str, rows: Rows) -> OfficialTask:
    names = {item.scorer for item, _ in rows}
    scorer = scorer_named(names.pop()) if len(names) == 1 else None
    scores = [score for _, score in rows if score.score is not None]
    scale = RATING_SCALE if scorer and scorer.judge == "rating" else PERCENT_SCALE
    if not scores:
        return OfficialTask(name, None, scale, 0, 0.0, next((score.reason for _, score in rows), None))
    mean, reason = fmean(score.score or 0 for score in scores), None
    if scorer and scorer.official:
        mean = scorer.official([(score.score or 0, score.metrics) for score in scores])
    elif all("judge" in score.metrics for score in scores):
        mean = fmean(score.metrics["judge"] for score in scores)
    elif scorer and scorer.mark and scorer.judge:
        reason = "by alias matching; the official protocol uses a judge"
    value = 1 + 4 * mean if scale == RATING_SCALE else 100 * mean
    return OfficialTask(name, value, scale, len(scores), len(scores) / len(rows), reason)
