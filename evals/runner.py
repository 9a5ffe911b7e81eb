"""Asks a model whatever a run still lacks, and saves each reply as it arrives."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from kspeech.bench import seeded
from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.evals.models.interface import SpeechModel
from kspeech.evals.planning import Planned, Planner, RunItem
from kspeech.evals.records import Reply
from kspeech.evals.reply_log import ReplyLog
from kspeech.progress import progress, say
from kspeech.runtime.secrets import SHORTEST_SECRET, redacted
from kspeech.runtime.text_models import Completion, Request


@dataclass(frozen=True)
class Asked:
    replies: list[Reply]
    """One for each row of the run, in order."""
    received: int
    """How many replies are new."""
    stopped: ModelUnavailable | None


class Runner:
    """Plans a new run's requests only as the model takes them, so that the first is sent at once."""

    def __init__(
        self, run_items: Sequence[RunItem], planner: Planner, log: ReplyLog, secrets: Sequence[str] = ()
    ) -> None:
        """`secrets` are keys in the model's settings, which its replies and errors may echo."""
        self._run_items, self._planner, self._log, self._secrets = run_items, planner, log, secrets
        self._replies: dict[int, Reply] = {}
        self._open: dict[Request, int] = {}
        self._cut: list[int] = []
        """Rows whose new reply was cut before its answer."""
        self._received = 0

    def ask_missing(self, model: SpeechModel) -> Asked:
        # Shuffled, an outage or a stretch of bad items cannot fall on one language or task.
        rows = seeded("asking order", len(self._log)).sample(range(len(self._run_items)), len(self._run_items))
        stopped = None
        try:
            self._ask(model, rows, "Asking the model")
            while rows := sorted(self._cut):
                self._cut = []
                say(f"{len(rows)} replies were cut off before their answer, and get a larger budget.")
                self._ask(model, rows, "Asking again")
        except ModelUnavailable as error:
            stopped = ModelUnavailable(redacted(str(error), self._secrets))
            unplanned = [row for row in rows if row not in self._replies]
            for request in {*self._missing([*unplanned, *self._cut]), *self._open}:
                self._settle(request, CallFailed(f"not answered, because the run stopped: {stopped}"))
        return Asked([self._replies[row] for row in range(len(self._run_items))], self._received, stopped)

    def _ask(self, model: SpeechModel, rows: Sequence[int], what: str) -> None:
        for row in rows:
            self._replies.pop(row, None)
        missing = None
        if len(self._log) or model.order == "by-length":
            missing = self._in_order(list(self._missing(rows)), model)
            if saved := sum(self._replies[row].reply is not None for row in rows):
                say(f"{saved} replies are already saved; {len(missing)} left to ask.")
        kept = [reply for _, reply in sorted(self._replies.items()) if reply.reply is not None]
        with self._log.appending(kept) as save, progress(what, len(rows if missing is None else missing)) as advance:
            requests = self._missing(rows, advance) if missing is None else iter(missing)
            first = next(requests, None)
            for request, outcome in model.ask(chain([first], requests)) if first else ():
                row = self._settle(request, outcome)
                if (reply := self._replies[row]).reply is not None:
                    save(reply)
                    self._received += 1
                    if self._planner.larger_budget(self._run_items[row], reply, request.max_tokens):
                        self._cut.append(row)
                advance()

    def _missing(self, rows: Sequence[int], pass_over: Callable[[], None] = lambda: None) -> Iterator[Request]:
        for row in rows:
            planned = self._next_request(self._run_items[row])
            self._replies[row] = planned.blank
            if planned.request:
                self._open[planned.request] = row
                yield planned.request
            else:
                pass_over()
        self._planner.save()

    def _next_request(self, run_item: RunItem) -> Planned:
        """The saved reply that stands, or the request at the first budget that has not been tried."""
        planned = self._planner.plan(run_item)
        while planned.request and (saved := self._log.saved(planned.blank)):
            budget = self._planner.larger_budget(run_item, saved, planned.request.max_tokens)
            planned = self._planner.plan(run_item, budget) if budget else Planned(saved)
        return planned

    def _in_order(self, requests: list[Request], model: SpeechModel) -> list[Request]:
        if model.order == "shuffled":
            return requests
        return sorted(
            requests, key=lambda asked: (asked.max_tokens, asked.seconds, len(asked.text or ""), self._open[asked])
        )

    def _settle(self, request: Request, outcome: Completion | CallFailed) -> int:
        row = self._open.pop(request)
        blank = self._replies[row]
        if isinstance(outcome, CallFailed):
            self._replies[row] = blank.model_copy(update={"failed": redacted(str(outcome), self._secrets)})
        else:
            measured = ("heard", "prompt_tokens", "reply_tokens", "seconds", "served_model", "sampled")
            facts = {name: getattr(outcome, name) for name in measured}
            text = redacted(outcome.text, self._secrets, SHORTEST_SECRET)
            self._replies[row] = blank.ended(text, outcome.ending, self._run_items[row].item, **facts)
        return row
