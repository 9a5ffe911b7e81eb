"""Asks a model whatever a run still lacks, and saves each reply as it arrives."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from kspeech.bench import seeded
from kspeech.collector import collector_paused
from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.evals.models.interface import Question, SpeechModel
from kspeech.evals.planning import Planner, Slot
from kspeech.evals.records import Reply
from kspeech.evals.reply_log import ReplyLog
from kspeech.progress import progress, say
from kspeech.text_models import Completion

_SENDING_SECONDS = 0.01


@dataclass(frozen=True)
class Chores:
    """Work for the two times when a server has all that it can take, and no reply is due yet."""

    first_questions: int
    after_the_first: Callable[[], object]
    after_the_last: Callable[[], object]

    def among(self, questions: Iterator[Question]) -> Iterator[Question]:
        first = islice(questions, self.first_questions)
        return chain(first, _after(self.after_the_first), questions, _after(self.after_the_last))


@dataclass(frozen=True)
class Asked:
    replies: list[Reply]
    """One for each slot, in order."""
    received: int
    """How many replies are new."""
    stopped: ModelUnavailable | None


class Runner:
    """Plans a new run's questions only as the model takes them, so that the first is sent at once."""

    def __init__(self, slots: Sequence[Slot], planner: Planner, log: ReplyLog) -> None:
        self._slots, self._planner, self._log = slots, planner, log
        self._replies: dict[int, Reply] = {}
        self._saved: dict[int, Reply] = {}
        self._open: dict[Question, int] = {}
        self._pass_over: Callable[[], None] = lambda: None
        """Advances the progress bar for a row that needs no asking, when its total includes such rows."""

    def ask_missing(self, model: SpeechModel, chores: Chores) -> Asked:
        missing, total = self._missing(), len(self._slots)
        if len(self._log) or model.order == "by-length":
            with collector_paused():
                missing = iter(self._in_order(list(missing), model))
            total = len(self._open)
        if self._saved:
            say(f"{len(self._saved)} replies are already saved; {total} left to ask.")
        received, stopped = 0, None
        kept = [self._saved[row] for row in sorted(self._saved)]
        with self._log.appending(kept) as save, progress("Asking the model", total) as advance:
            self._pass_over = advance
            try:
                first = next(missing, None)
                for question, outcome in model.ask(chores.among(chain([first], missing))) if first else ():
                    reply = self._settle(question, outcome)
                    if isinstance(outcome, Completion):
                        save(reply)
                        received += 1
                    advance()
            except ModelUnavailable as error:
                stopped = error
        for question in {*missing, *self._open}:
            self._settle(question, CallFailed(f"not answered, because the run stopped: {stopped}"))
        return Asked([self._replies[row] for row in range(len(self._slots))], received, stopped)

    def _missing(self) -> Iterator[Question]:
        # Shuffled, an outage or a stretch of bad items cannot fall on one language or task.
        for row in seeded("asking order", len(self._log)).sample(range(len(self._slots)), len(self._slots)):
            planned = self._planner.plan(self._slots[row])
            self._replies[row] = planned.blank
            if saved := self._log.saved(planned.blank):
                self._replies[row] = self._saved[row] = saved
            elif planned.question:
                self._open[planned.question] = row
                yield planned.question
            else:
                self._pass_over()
        self._planner.save()

    def _in_order(self, questions: list[Question], model: SpeechModel) -> list[Question]:
        if model.order == "shuffled":
            return questions
        return sorted(
            questions, key=lambda asked: (asked.max_tokens, asked.seconds, len(asked.text or ""), self._open[asked])
        )

    def _settle(self, question: Question, outcome: Completion | CallFailed) -> Reply:
        row = self._open.pop(question)
        self._replies[row] = _filled(self._replies[row], outcome)
        return self._replies[row]


def _after(work: Callable[[], object]) -> Iterable[Question]:
    # The threads that send the questions need the interpreter first.
    time.sleep(_SENDING_SECONDS)
    work()
    yield from ()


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
