"""Scores that need a judge: ratings, answers against a reference, and the causes of errors."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from kspeech.cache import Cache
from kspeech.calls import in_parallel
from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.evals.judge_prompts import VERDICTS, Question, judge_chat, read_verdict
from kspeech.evals.records import Reply, Score, Verdict
from kspeech.progress import say, tracked
from kspeech.records import Item, ScorerName
from kspeech.text_models import Chat, Completion, TextModel
from kspeech.text_models.cached import CachedTextModel

QUESTIONS: dict[ScorerName, Question] = {"rating": "rating", "reference": "reference", "short": "reference"}
_RIGHT_OR_WRONG: frozenset[ScorerName] = frozenset({"choice", "yes_no", "short", "reference", "number", "selection"})
_WORK: dict[Question, str] = {"rating": "Rating", "reference": "Judging answers", "error_kind": "Labelling errors"}


class _Ruling(NamedTuple):
    value: str | None
    verdict: Verdict | None
    problem: str | None


@dataclass
class _NoVerdict(Exception):
    problem: str
    raw: str | None = None


def judged(
    rows: Sequence[tuple[Item, Reply]], scores: Sequence[Score], model: TextModel, *, label_errors: bool = False
) -> list[Score]:
    """The scores with the judge's verdicts. What it could not judge keeps its status and gains the reason."""
    judge, results = _Judge(model), list(scores)
    chats: dict[Question, dict[int, Chat]] = defaultdict(dict)
    for row, ((item, reply), score) in enumerate(zip(rows, scores, strict=True)):
        if item.scorer not in QUESTIONS or score.status in ("failed", "skipped"):
            continue
        if item.scorer == "rating" and not (item.transcript or item.prompt):
            results[row] = score.model_copy(update={"reason": "the item has no `transcript` or `prompt` for the judge"})
        else:
            chats[QUESTIONS[item.scorer]][row] = judge_chat(QUESTIONS[item.scorer], item, reply)
    for question, asked in chats.items():
        for row, ruling in judge.rulings(question, asked):
            results[row] = results[row].model_copy(update=_changes(rows[row][0].scorer, ruling))
    if label_errors:
        wrong = [row for row, score in enumerate(results) if _is_wrong(rows[row][0], score)]
        for row, ruling in judge.rulings("error_kind", {row: judge_chat("error_kind", *rows[row]) for row in wrong}):
            results[row] = _with_error_kind(results[row], ruling)
    return results


def _is_wrong(item: Item, score: Score) -> bool:
    return item.scorer in _RIGHT_OR_WRONG and score.score == 0 and not score.metrics.get("judge")


def _with_error_kind(score: Score, ruling: _Ruling) -> Score:
    reason = "; ".join(filter(None, (score.reason, ruling.problem and f"no error label: {ruling.problem}")))
    changes = {"error_kind": ruling.value, "verdict": score.verdict or ruling.verdict, "reason": reason or None}
    return score.model_copy(update=changes)


def _changes(scorer: ScorerName, ruling: _Ruling) -> dict[str, Any]:
    changes: dict[str, Any] = {"verdict": ruling.verdict, "reason": ruling.problem}
    if ruling.value is None:
        return changes
    if scorer == "short":
        return {"verdict": ruling.verdict, "metrics": {"judge": float(ruling.value == "correct")}}
    changes.update(status="scored", extracted=ruling.value)
    if scorer == "rating":
        return {**changes, "score": (int(ruling.value) - 1) / 4, "metrics": {"rating": float(ruling.value)}}
    return {**changes, "score": float(ruling.value == "correct")}


class _Judge:
    def __init__(self, model: TextModel) -> None:
        self._model, self._cache = model, Cache("verdicts")
        self._gone: str | None = None

    def rulings(self, question: Question, chats: dict[int, Chat]) -> Iterator[tuple[int, _Ruling]]:
        """A ruling for every row. Rows with the same prompt share one call."""
        rows_by_chat: dict[Chat, list[int]] = defaultdict(list)
        for row, chat in chats.items():
            rows_by_chat[chat].append(row)
        without_verdict = 0
        for chat, ruling in tracked(self._each(question, rows_by_chat), _WORK[question], len(rows_by_chat)):
            without_verdict += len(rows_by_chat[chat]) * (ruling.value is None)
            yield from ((row, ruling) for row in rows_by_chat[chat])
        if without_verdict and not self._gone:
            say(
                f"{_WORK[question]}: {without_verdict} of {len(chats)} got no verdict. Repeat the command to ask again."
            )

    def _each(self, question: Question, chats: Iterable[Chat]) -> Iterator[tuple[Chat, _Ruling]]:
        source = _ReadableVerdicts(self._model, question)
        ask, waiting = partial(_ruling, CachedTextModel(source, self._cache), question), dict.fromkeys(chats)
        try:
            for chat, outcome in in_parallel(ask, [] if self._gone else list(waiting), self._model.concurrency):
                del waiting[chat]
                yield (
                    chat,
                    _Ruling(None, None, f"the judge failed: {outcome}") if isinstance(outcome, CallFailed) else outcome,
                )
        except ModelUnavailable as error:
            self._gone = f"the judge is unavailable: {error}"
            say(f"The judge is unavailable, so the rest stays unjudged: {error}", style="yellow")
        # Verdicts from earlier runs still count.
        source.refuses_with = self._gone
        yield from ((chat, ask(chat)) for chat in waiting)


def _ruling(judge: TextModel, question: Question, chat: Chat) -> _Ruling:
    try:
        raw = judge.complete(chat).text
    except _NoVerdict as failure:
        kept = None if failure.raw is None else Verdict(judge=judge.name, prompt=chat.user, raw=failure.raw)
        return _Ruling(None, kept, failure.problem)
    return _Ruling(read_verdict(question, raw), Verdict(judge=judge.name, prompt=chat.user, raw=raw), None)


class _ReadableVerdicts:
    """A judge that raises rather than return an unreadable verdict, so that the cache never keeps one."""

    def __init__(self, model: TextModel, question: Question) -> None:
        self._model, self._question = model, question
        self.name, self.identity, self.concurrency = model.name, model.identity, model.concurrency
        self.refuses_with: str | None = None

    def complete(self, chat: Chat) -> Completion:
        if self.refuses_with:
            raise _NoVerdict(self.refuses_with)
        completion = self._model.complete(chat)
        if completion.cut_off:
            raise _NoVerdict("the judge's verdict was cut off", completion.text)
        if read_verdict(self._question, completion.text) is None:
            expected = ", ".join(VERDICTS[self._question])
            raise _NoVerdict(f"the judge's verdict is not one of: {expected}", completion.text)
        return completion
