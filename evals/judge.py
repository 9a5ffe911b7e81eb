"""Scores that need a judge: ratings, references, replies that no rule could read, and the causes of errors."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import orjson

from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.evals.judge_prompts import NO_ANSWER, VERDICTS, Question, judge_request, read_verdict
from kspeech.evals.records import Reply, Score, Verdict
from kspeech.progress import say, tracked
from kspeech.records import Item
from kspeech.runtime.cache import Cache
from kspeech.runtime.calls import in_parallel
from kspeech.runtime.text_models import Completion, Request, TextModel
from kspeech.runtime.text_models.budgets import complete_in_full
from kspeech.scorers import scorer_named
from kspeech.text.replies import without_thinking

_WORK: dict[Question, str] = {
    "rating": "Rating",
    "reference": "Judging answers",
    "reading": "Reading unparsed replies",
    "error_kind": "Labelling errors",
}
_CUT_OFF = "the judge's verdict was cut off"


class _Judgement(NamedTuple):
    value: str | None
    verdict: Verdict | None
    problem: str | None


def judged(
    rows: Sequence[tuple[Item, Reply]],
    scores: Sequence[Score],
    model: TextModel,
    *,
    label_errors: bool = False,
    fresh_start: str | None = None,
) -> list[Score]:
    """The scores with the judge's verdicts. What it could not judge keeps its status and gains the reason."""
    judge, results = _Judge(model, fresh_start), list(scores)
    requests: dict[Question, dict[int, Request]] = defaultdict(dict)
    for row, ((item, reply), score) in enumerate(zip(rows, scores, strict=True)):
        question = _question_for(item, reply, score)
        if question == "rating" and not (item.transcript or item.prompt):
            results[row] = score.model_copy(update={"reason": "the item has no `transcript` or `prompt` for the judge"})
        elif question:
            requests[question][row] = judge_request(question, item, reply)
    for question, asked in requests.items():
        for row, judgement in judge.judgements(question, asked):
            results[row] = _with_judgement(rows[row][0], results[row], judgement)
    if label_errors:
        wrong = [row for row, score in enumerate(results) if _is_wrong(rows[row][0], score)]
        for row, judgement in judge.judgements(
            "error_kind", {row: judge_request("error_kind", *rows[row]) for row in wrong}
        ):
            results[row] = _with_error_kind(results[row], judgement)
    return results


def judged_as_before(
    rows: Sequence[tuple[Item, Reply]], scores: Sequence[Score], earlier: Sequence[Score]
) -> list[Score]:
    """The scores with each earlier verdict for which a judge would be shown just what it was shown then."""
    before, results = {score.key: score for score in earlier}, list(scores)
    for row, ((item, reply), score) in enumerate(zip(rows, scores, strict=True)):
        if not ((was := before.get(score.key)) and (verdict := was.verdict)) or was.reason == _CUT_OFF:
            continue
        question = _question_for(item, reply, score) or "error_kind"
        if verdict.prompt != judge_request(question, item, reply).text:
            continue
        if question != "error_kind":
            results[row] = score = _with_judgement(item, score, _judgement_in(question, verdict))
        if was.error_kind and _is_wrong(item, score):
            results[row] = _with_error_kind(score, _Judgement(was.error_kind, verdict, None))
    return results


def _question_for(item: Item, reply: Reply, score: Score) -> Question | None:
    if score.status in ("failed", "skipped"):
        return None
    scorer = scorer_named(item.scorer)
    if scorer.one_answer:
        has_words = not reply.cut_off and without_thinking(reply.reply or "")
        return "reading" if score.status == "unparsed" and has_words else None
    return scorer.judge


def _is_wrong(item: Item, score: Score) -> bool:
    has_a_key = scorer_named(item.scorer).answers not in (None, "transcript")
    return has_a_key and score.score == 0 and not score.metrics.get("judge")


def _with_error_kind(score: Score, judgement: _Judgement) -> Score:
    reason = "; ".join(filter(None, (score.reason, judgement.problem and f"no error label: {judgement.problem}")))
    changes = {"error_kind": judgement.value, "verdict": score.verdict or judgement.verdict, "reason": reason or None}
    return score.model_copy(update=changes)


def _with_judgement(item: Item, score: Score, judgement: _Judgement) -> Score:
    return score.model_copy(update={"verdict": judgement.verdict, **_changes(item, judgement)})


def _changes(item: Item, judgement: _Judgement) -> dict[str, Any]:
    if judgement.value is None:
        return {"reason": judgement.problem}
    scorer = scorer_named(item.scorer)
    if scorer.one_answer and scorer.mark:
        # The judge only says what the answer was. The rule marks it.
        grade = None if judgement.value == NO_ANSWER else scorer.mark(item, judgement.value, False)
        return {**vars(grade), "read_by_judge": True} if grade and grade.status == "scored" else {}
    if scorer.mark:
        return {"metrics": {"judge": float(judgement.value == "correct")}}
    changes = {"status": "scored", "extracted": judgement.value, "reason": None}
    if scorer.judge == "rating":
        return {**changes, "score": (int(judgement.value) - 1) / 4, "metrics": {"rating": float(judgement.value)}}
    return {**changes, "score": float(judgement.value == "correct")}


def _judgement_in(question: Question, verdict: Verdict) -> _Judgement:
    if (value := read_verdict(question, verdict.raw)) is None:
        return _Judgement(None, verdict, f"the judge's verdict is not one of: {', '.join(VERDICTS[question])}")
    return _Judgement(value, verdict, None)


class _Judge:
    def __init__(self, model: TextModel, fresh_start: str | None) -> None:
        self._model, self._cache, self._fresh_start = model, Cache("verdicts"), fresh_start
        self._gone: str | None = None

    def judgements(self, question: Question, requests: dict[int, Request]) -> Iterator[tuple[int, _Judgement]]:
        """A judgement for every row. Rows with the same prompt share one call."""
        rows_by_prompt: dict[str | None, list[int]] = defaultdict(list)
        for row, request in requests.items():
            rows_by_prompt[request.text].append(row)
        distinct = [requests[rows[0]] for rows in rows_by_prompt.values()]
        without_verdict = 0
        for request, judgement in tracked(self._each(question, distinct), _WORK[question], len(rows_by_prompt)):
            without_verdict += len(rows_by_prompt[request.text]) * (judgement.value is None)
            yield from ((row, judgement) for row in rows_by_prompt[request.text])
        if without_verdict and not self._gone:
            problem = f"{without_verdict} of {len(requests)} got no verdict"
            say(f"{_WORK[question]}: {problem}. Repeat the command to ask again.")

    def _each(self, question: Question, requests: Iterable[Request]) -> Iterator[tuple[Request, _Judgement]]:
        waiting = dict.fromkeys(requests)
        stored = ((request, self._cache.get(self._key(request))) for request in waiting)
        known = {
            request: self._read(question, request, Completion(orjson.loads(data)["text"]))
            for request, data in stored
            if data
        }
        # Known verdicts keep their places, or the few prompts that always fail would pass for a judge that is down.
        jobs = [] if self._gone or len(known) == len(waiting) else list(waiting)

        def ask(request: Request) -> _Judgement:
            return known.get(request) or self._ask(question, request)

        try:
            for request, outcome in in_parallel(ask, jobs, self._model.concurrency):
                del waiting[request]
                yield request, _failed(f"the judge failed: {outcome}") if isinstance(outcome, CallFailed) else outcome
        except ModelUnavailable as error:
            self._gone = f"the judge is unavailable: {error}"
            say(f"The judge is unavailable, so the rest stays unjudged: {error}", style="yellow")
        yield from ((request, known.get(request) or _failed(self._gone)) for request in waiting)

    def _ask(self, question: Question, request: Request) -> _Judgement:
        """Only a readable verdict is kept, so that repeating the command asks for the others again."""
        completion = complete_in_full(self._model, request)
        judgement = self._read(question, request, completion)
        if judgement.value is not None:
            self._cache.put(self._key(request), orjson.dumps({"text": completion.text}))
        return judgement

    def _read(self, question: Question, request: Request, completion: Completion) -> _Judgement:
        verdict = Verdict(judge=self._model.name, prompt=request.text or "", raw=completion.text)
        return _Judgement(None, verdict, _CUT_OFF) if completion.ending != "whole" else _judgement_in(question, verdict)

    def _key(self, request: Request) -> str:
        return request.key(self._model.identity + (self._fresh_start or ""))


def _failed(problem: str | None) -> _Judgement:
    return _Judgement(None, None, problem)
