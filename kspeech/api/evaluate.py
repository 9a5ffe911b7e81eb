"""Ask a model, score its replies and report the gap."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from kspeech.api.benches import find_benches
from kspeech.api.choices import Judge, Model
from kspeech.api.finish import Evaluation, OpenRun, open_judge, require_own_files
from kspeech.bench import Bench
from kspeech.errors import BadInput
from kspeech.evals.conditions import Condition, parse_condition
from kspeech.evals.models import find_entry, open_model, with_weights
from kspeech.evals.models.interface import ModelEntry, ModelOptions
from kspeech.evals.planning import Planner, run_items_of
from kspeech.evals.records import ModelInfo, RunInfo
from kspeech.evals.reply_log import ReplyLog
from kspeech.evals.run import describe_bench
from kspeech.evals.runner import Runner
from kspeech.files import working_in
from kspeech.progress import say
from kspeech.records import Language
from kspeech.runtime.cache import content_key
from kspeech.runtime.secrets import secrets_in
from kspeech.runtime.server import DEFAULT_CONCURRENCY
from kspeech.settings import load_profile, validated
from kspeech.workers import Workers, using_workers

RUNS_FOLDER = Path("runs")
_NOT_IN_A_REQUEST = {"name", "serve", "notes", "vision", "max_seconds"}


def evaluate(
    model: str | Model = "cascade",
    benches: str | Path | Sequence[str | Path] = (),
    *,
    out: str | Path | None = None,
    inputs: Sequence[str] = (),
    rotate: bool = False,
    limit: int | None = None,
    seed: int = 0,
    base_url: str | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    profile: str | Path | None = None,
    workers: int | None = None,
    ray: str | None = None,
    judge: str | Judge | None = None,
    published: str | Path | None = None,
    language: Language = "en",
    fresh: bool = False,
) -> Evaluation:
    """`kspeech eval`. Calling it again with the same `out` asks only what is missing, unless `fresh`.

    Raises BadInput before anything is asked, and ModelUnavailable when no call can succeed.
    """
    chosen = Model(model) if isinstance(model, str) else model
    entry = _entry(chosen, served=base_url is not None)
    named_conditions = [parse_condition(label) for label in ([inputs] if isinstance(inputs, str) else inputs)]
    folder = Path(out) if out else RUNS_FOLDER / re.sub(r"[^\w.-]+", "-", entry.name).strip(".-")
    with using_workers(workers, ray) as pool:
        speech_model = open_model(entry, _model_options(chosen, entry, base_url, concurrency, profile, pool), pool)
        judge_options = open_judge(judge, base_url, concurrency, profile, pool)
        sampled = find_benches(benches, limit, seed, published)
        asked_benches = [each.bench for each in sampled]
        conditions = _conditions(named_conditions, asked_benches, rotate)
        run_items = list(run_items_of(asked_benches, conditions))
        if not run_items:
            raise BadInput(f"No item of these benches can be asked as {', '.join(map(str, conditions))}.")

        settings = entry.model_dump(exclude=_NOT_IN_A_REQUEST) | speech_model.identity
        info = RunInfo(
            model=_model_info(entry, chosen, settings),
            benches=[describe_bench(each.bench, each.total_items, folder) for each in sampled],
            inputs=list(map(str, conditions)),
            limit=limit,
            seed=seed,
        )
        planner = Planner(entry, content_key(settings), truncate=chosen.truncate, max_tokens=chosen.max_tokens)
        with working_in(folder):
            require_own_files(folder)
            log = ReplyLog(folder, fresh=fresh)
            asked = Runner(run_items, planner, log, list(secrets_in(settings))).ask_missing(speech_model)
            # A mistyped address must not replace a finished run's report with one of failures.
            if asked.stopped and not asked.received and any(folder.glob("report.*")):
                raise asked.stopped
            evaluation = OpenRun(folder, info, asked_benches, run_items).finish(
                asked.replies, log, judge_options, language
            )
    if asked.stopped:
        raise asked.stopped
    return evaluation


def _entry(chosen: Model, *, served: bool) -> ModelEntry:
    values = with_weights(find_entry(chosen.name, served=served), chosen.weights).model_dump()
    if chosen.max_seconds is not None:
        values["max_seconds"] = chosen.max_seconds
    return validated(ModelEntry, values, f"model '{chosen.name}'")


def _model_options(
    chosen: Model,
    entry: ModelEntry,
    base_url: str | None,
    concurrency: int,
    profile_name: str | Path | None,
    workers: Workers | None,
) -> ModelOptions:
    model_options = ModelOptions(base_url, concurrency, chosen.timeout, chosen.batch_size, chosen.trust_remote_code)
    # The profile tells a user's own class nothing, but it says whether each of its workers gets a GPU.
    if entry.backend == "served" or (entry.backend == "python" and not workers):
        return model_options
    profile = load_profile(profile_name, workers)
    say(f"Profile: {profile.name}")
    return replace(model_options, device=profile.device, profile=profile if entry.backend == "cascade" else None)


def _conditions(named: Sequence[Condition], benches: Sequence[Bench], rotate: bool) -> list[Condition]:
    items = [item for bench in benches for item in bench.items]
    conditions = list(named) or [Condition("audio" if any(item.audio for item in items) else "text")]
    if rotate:
        rotated = Condition("text", rotation=1)
        most = max((len(item.choices) for item in items if rotated.applies_to(item) and item.prompt), default=0)
        if not most:
            raise BadInput("--rotate needs multiple-choice items whose options are sent as text.")
        plain = [condition for condition in conditions if condition == Condition(condition.medium)]
        conditions += [replace(condition, rotation=places) for condition in plain for places in range(1, most)]
    return list(dict.fromkeys(conditions))


def _model_info(entry: ModelEntry, chosen: Model, settings: dict[str, Any]) -> ModelInfo:
    asking = {"truncate": chosen.truncate, "max_tokens": chosen.max_tokens, "batch_size": chosen.batch_size}
    return ModelInfo(
        name=entry.name,
        backend=entry.backend,
        settings=settings | asking,
        recognizer=settings.get("recognizer"),
        max_seconds=entry.max_seconds,
    )
