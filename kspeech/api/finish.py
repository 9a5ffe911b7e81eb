"""The end that `evaluate` and `score` share: score the replies, store the run and report it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kspeech.api.choices import Judge
from kspeech.bench import Bench
from kspeech.errors import BadInput
from kspeech.evals.planning import RunItem
from kspeech.evals.records import Reply, RunInfo, Score
from kspeech.evals.reply_log import ReplyLog, require_run_folder
from kspeech.evals.run import RUN_FILE, Run, read_run_info, write_run
from kspeech.files import is_file
from kspeech.records import Language
from kspeech.runtime.server import KEY_VARIABLE
from kspeech.runtime.text_models import TextModel, open_text_model
from kspeech.scorers import scorer_version
from kspeech.settings import Engine, load_profile
from kspeech.workers import Workers

if TYPE_CHECKING:
    from kspeech.evals.report import Report

JUDGE_KEY_VARIABLE = "KSPEECH_JUDGE_API_KEY"


@dataclass(frozen=True)
class Evaluation:
    run: Run
    report: Report
    failures: Counter[str]
    """How many rows the model or the judge failed on, by reason."""


@dataclass(frozen=True)
class JudgeOptions:
    model: TextModel | None = None
    label_errors: bool = False
    verdicts: Path | None = None


def open_judge(
    judge: str | Judge | None,
    base_url: str | None,
    concurrency: int,
    profile_name: str | Path | None,
    workers: Workers | None = None,
) -> JudgeOptions:
    if judge is None:
        return JudgeOptions()
    judge = Judge(judge) if isinstance(judge, str) else judge
    verdicts = Path(judge.verdicts) if judge.verdicts else None
    if verdicts and not verdicts.is_file():
        raise BadInput("there is no such file of verdicts.", verdicts)
    if judge.base_url or (base_url and judge.name != "local"):
        # The model's key is not sent to the judge's server.
        key_variable = KEY_VARIABLE if judge.base_url in (None, base_url) else JUDGE_KEY_VARIABLE
        options = {"concurrency": concurrency, "timeout": judge.timeout, "key_variable": key_variable}
        engine = Engine(engine="served", model=judge.name, base_url=judge.base_url or base_url, options=options)
        return JudgeOptions(open_text_model(engine), judge.label_errors, verdicts)
    if judge.name != "local" and "/" not in judge.name:
        raise BadInput(
            f"The judge {judge.name!r} needs --judge-base-url. To judge here, use --judge local or a hub id."
        )
    profile = load_profile(profile_name, workers)
    engine = (
        profile.text_model if judge.name == "local" else profile.text_model.model_copy(update={"model": judge.name})
    )
    return JudgeOptions(open_text_model(engine, profile.device, workers), judge.label_errors, verdicts)


def require_own_files(folder: Path) -> None:
    from kspeech.evals.report import require_report_folder

    require_report_folder(folder)
    require_run_folder(folder)


@dataclass(frozen=True)
class OpenRun:
    """A run whose folder is locked and whose replies are about to be scored."""

    folder: Path
    info: RunInfo
    benches: Sequence[Bench]
    run_items: Sequence[RunItem]

    def finish(
        self, replies: Sequence[Reply], log: ReplyLog, judge_options: JudgeOptions, language: Language
    ) -> Evaluation:
        from kspeech.agents.suspects import rejected_twins
        from kspeech.evals.judge_agreement import judge_agreement
        from kspeech.evals.report import write_report
        from kspeech.evals.scoring import score_replies

        items = [run_item.item for run_item in self.run_items]
        scorers = {name: scorer_version(name) for name in sorted({item.scorer for item in items})}
        scores = score_replies(
            list(zip(items, replies, strict=True)),
            judge_options.model,
            label_errors=judge_options.label_errors,
            earlier=(earlier := log.judged()),
            fresh_start=log.fresh_start,
        )
        by_key = {reply.key: reply for reply in replies}
        judged = [score for score in scores if score.verdict]
        agreement = []
        if judge_options.verdicts:
            agreement = judge_agreement(
                judge_options.verdicts, list(zip(items, scores, strict=True)), by_key, log.before
            )
        elif judged and judged == earlier and is_file(self.folder / RUN_FILE):
            agreement = read_run_info(self.folder).judge_agreement
        judge = (
            judge_options.model.name
            if judge_options.model
            else next((one.verdict.judge for one in judged if one.verdict), None)
        )
        served_as = sorted({reply.served_model for reply in replies if reply.served_model})
        model = self.info.model.model_copy(update={"served_as": served_as})
        info = self.info.model_copy(
            update={"model": model, "scorers": scorers, "judge": judge, "judge_agreement": agreement}
        )
        run = Run(self.folder, info, self.benches, by_key, scores)
        log.keep_only(replies)
        write_run(run)
        failures = Counter(score.reason or score.status for score in scores if _failed(score, judge_options))
        report = write_report([run], self.folder, language=language, rejected=rejected_twins)
        return Evaluation(run, report, failures)


def _failed(score: Score, judge_options: JudgeOptions) -> bool:
    """Whether repeating the command could mend it."""
    judge_failed = score.status == "unjudged" or (score.reason or "").startswith("the judge")
    return score.status == "failed" or (judge_options.model is not None and judge_failed)
