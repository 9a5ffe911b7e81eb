"""Asks a model whatever a run still lacks, and saves each reply as it arrives."""

from collections.abc import Sequence
from dataclasses import dataclass

from kspeech.bench import seeded
from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.evals.models.interface import Question, SpeechModel
from kspeech.evals.planning import Planned
from kspeech.evals.records import Reply
from kspeech.evals.reply_log import ReplyLog
from kspeech.progress import say, tracked
from kspeech.text_models import Completion


@dataclass(frozen=True)
class Asked:
    replies: list[Reply]
    """One for each planned row, in order."""
    received: int
    """How many replies are new."""
    stopped: ModelUnavailable | None


def ask_missing(model: SpeechModel, plan: Sequence[Planned], log: ReplyLog) -> Asked:
    saved = {row: reply for row, planned in enumerate(plan) if (reply := log.saved(planned.blank))}
    rows = {planned.question: row for row, planned in enumerate(plan) if planned.question and row not in saved}
    if saved:
        say(f"{len(saved)} replies are already saved; {len(rows)} left to ask.")
    replies = [saved.get(row, planned.blank) for row, planned in enumerate(plan)]
    received, stopped = 0, None
    with log.appending(saved.values()) as save:
        try:
            answers = model.ask(_in_asking_order(list(rows), model, len(saved))) if rows else iter(())
            for question, outcome in tracked(answers, "Asking the model", len(rows)):
                row = rows.pop(question)
                replies[row] = _filled(plan[row].blank, outcome)
                if isinstance(outcome, Completion):
                    save(replies[row])
                    received += 1
        except ModelUnavailable as error:
            stopped = error
    for row in rows.values():
        replies[row] = _filled(plan[row].blank, CallFailed(f"not answered, because the run stopped: {stopped}"))
    return Asked(replies, received, stopped)


def _in_asking_order(questions: list[Question], model: SpeechModel, seed: int) -> list[Question]:
    if model.order == "by-length":
        return sorted(questions, key=lambda asked: (asked.max_tokens, asked.seconds, len(asked.text or "")))
    # Shuffled, an outage or a stretch of bad items cannot fall on one language or task.
    return seeded("asking order", seed).sample(questions, len(questions))


def _filled(blank: Reply, outcome: Completion | CallFailed) -> Reply:
    if isinstance(outcome, CallFailed):
        return blank.model_copy(update={"failed": str(outcome)})
    return blank.model_copy(
        update={
            "reply": outcome.text,
            "cut_off": outcome.cut_off,
            "heard": outcome.heard,
            "prompt_tokens": outcome.prompt_tokens,
            "reply_tokens": outcome.reply_tokens,
            "seconds": outcome.seconds,
        }
    )
