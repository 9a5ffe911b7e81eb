"""Each benchmark's scores on its own scales, and its overall score by its own averaging."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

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


@dataclass(frozen=True)
class _Protocol:
    name: str
    averaging: str
    by_item: bool = False
    tasks: tuple[str, ...] = ()
    task_count: int = 0
    """How many tasks the whole benchmark has, where their names depend on the copy."""


_UNKNOWN = "no official averaging is known"
_VOICEBENCH = _Protocol("VoiceBench", "mean of the nine tasks, with ratings multiplied by 20")
_OPENAUDIOBENCH = _Protocol("OpenAudioBench", f"mean of the four tasks, with ratings multiplied by 20; {_UNKNOWN}")
_KMMAU = _Protocol("KMMAU", f"accuracy over all items, as in MMAU; {_UNKNOWN} for KMMAU", by_item=True)
_PROTOCOLS: dict[tuple[str, Language], _Protocol] = {
    ("kvoicebench", "en"): _VOICEBENCH,
    ("kvoicebench", "ko"): replace(
        _VOICEBENCH,
        name="KVoiceBench",
        averaging=f"{_VOICEBENCH.averaging}, as in VoiceBench; {_UNKNOWN} for KVoiceBench",
    ),
    ("kopenaudiobench", "en"): _OPENAUDIOBENCH,
    ("kopenaudiobench", "ko"): replace(_OPENAUDIOBENCH, name="KOpenAudioBench"),
    ("kmmau", "en"): _Protocol("MMAU (speech)", "accuracy over all items", by_item=True),
    ("kmmau", "ko"): _KMMAU,
    ("click", "ko"): _Protocol("CLIcK", f"accuracy over all items; {_UNKNOWN}", by_item=True, task_count=11),
    ("kmmlu", "ko"): _Protocol("KMMLU", "mean of the 45 subjects", task_count=45),
    ("haerae", "ko"): _Protocol("HAE-RAE Bench", f"mean of the tasks, as in 1.0; {_UNKNOWN} for 1.1", task_count=6),
    ("kmmmu", "ko"): _Protocol("KMMMU", "accuracy over all items, as in the authors' tutorial", by_item=True),
    ("konet", "ko"): _Protocol("KoNET", "accuracy over all items, ignoring points", by_item=True, task_count=4),
}


def official_scores(recipe: str, rows: Iterable[tuple[Item, Score]]) -> list[Official]:
    """One result per language, from the rows of one bench under one input. Empty for a recipe with no protocol."""
    by_language: dict[Language, dict[str, list[tuple[Item, Score]]]] = defaultdict(lambda: defaultdict(list))
    for item, score in rows:
        by_language[item.language][item.task].append((item, score))
    return [
        _official(_protocol(recipe, language, by_language[language]), language, by_language[language])
        for language in LANGUAGES
        if language in by_language and (recipe, language) in _PROTOCOLS
    ]


def _protocol(recipe: str, language: Language, tasks: Iterable[str]) -> _Protocol:
    """With the names of its tasks, where the benchmark has a published list."""
    protocol = _PROTOCOLS[recipe, language]
    if recipe not in ("kvoicebench", "kopenaudiobench", "kmmau"):
        return protocol
    from kspeech.published.catalogue import subsets_of
    from kspeech.published.understanding import KMMAU_TASKS

    if recipe != "kmmau":
        return replace(protocol, tasks=tuple(subsets_of(recipe)))
    if language == "ko":
        return replace(protocol, tasks=tuple(KMMAU_TASKS))
    # Where KMMAU's generators made the English items, they are not MMAU's.
    generated = replace(_KMMAU, name="KMMAU's tasks in English", tasks=tuple(KMMAU_TASKS))
    return generated if set(tasks) <= KMMAU_TASKS.keys() else protocol


def _official(protocol: _Protocol, language: Language, by_task: dict[str, list[tuple[Item, Score]]]) -> Official:
    tasks = [_task(name, by_task.get(name, [])) for name in dict.fromkeys([*protocol.tasks, *by_task])]
    counted = [task for task in tasks if task.task in protocol.tasks] or tasks
    reason = _why_no_overall(protocol, counted, by_task)
    overall = None
    if reason is None:
        points = [(task.value or 0) * (20 if task.scale == RATING_SCALE else 1) for task in counted]
        overall = fmean(points, [task.items for task in counted] if protocol.by_item else None)
    present = [task for task in tasks if task.task in by_task]
    return Official(protocol.name, language, present, overall, protocol.averaging, reason)


def _why_no_overall(protocol: _Protocol, tasks: list[OfficialTask], present: Iterable[str]) -> str | None:
    reasons = []
    if missing := [name for name in protocol.tasks if name not in set(present)]:
        reasons.append(f"missing tasks: {', '.join(missing)}")
    if len(tasks) < protocol.task_count:
        reasons.append(f"only {len(tasks)} of {protocol.task_count} tasks")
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
