"""From replies to scores: by rule first, then by the judge where one is needed."""

from collections.abc import Sequence

from kspeech.answers.language import in_wrong_language
from kspeech.answers.text import without_thinking
from kspeech.collector import collector_paused
from kspeech.errors import BadInput
from kspeech.evals.records import Reply, Score
from kspeech.evals.scorable import item_problem, reason_to_skip
from kspeech.evals.scoring.remembered import Rows, scored_once
from kspeech.evals.scoring.rules import RULES, Mark
from kspeech.korean.politeness import level_falls, main_level, speech_levels
from kspeech.progress import tracked
from kspeech.records import Item
from kspeech.text_models import TextModel
from kspeech.text_models.chat import FILTERED


def score_replies(
    rows: Rows,
    judge: TextModel | None = None,
    *,
    label_errors: bool = False,
    earlier: Sequence[Score] = (),
    fresh_start: str | None = None,
) -> list[Score]:
    """A Score for each row, in order. Items are as the model saw them.

    A judge's verdicts are cached, apart for each `fresh_start`. Without a judge, those of `earlier` scores are kept.
    """
    from kspeech.evals.judge import judged, judged_as_before

    if label_errors and judge is None:
        raise BadInput("Labelling errors needs a judge. Name one with --judge.")
    with collector_paused():
        scores = scored_once(rows, _by_rules)
    if judge is None:
        return judged_as_before(rows, scores, earlier)
    return judged(rows, scores, judge, label_errors=label_errors, fresh_start=fresh_start)


def _by_rules(rows: Rows) -> list[Score]:
    for item, _ in rows:
        if problem := item_problem(item):
            raise BadInput(f"item {item.id!r}: {problem}")
    return [_by_rule(item, reply) for item, reply in tracked(rows, "Scoring", len(rows))]


def _by_rule(item: Item, reply: Reply) -> Score:
    key = {"bench": reply.bench, "input": reply.input, "id": reply.id}
    if skipped := reason_to_skip(item) or (reply.skipped if reply.reply is None else None):
        return Score.model_validate({**key, **vars(Mark("skipped", None, reason=skipped))})
    if reply.reply is None or (reply.filtered and item.scorer != "refusal"):
        return Score.model_validate({**key, **vars(Mark("failed", None, reason=reply.failed or "there is no reply"))})
    text = without_thinking(reply.reply)
    mark = Mark("scored", 1.0, "refusal", FILTERED) if reply.filtered else RULES[item.scorer](item, text, reply.cut_off)
    levels = [] if text.isascii() or item.scorer == "transcript" else speech_levels(text)
    asks_for_a_language = any(constraint.id == "language:response_language" for constraint in item.constraints)
    given = item.choices if item.scorer == "transcript" else (*item.choices, *item.answers)
    style = {
        "wrong_language": not asks_for_a_language and in_wrong_language(text, item.language, given),
        "speech_level": main_level(levels),
        "level_falls": level_falls(levels),
    }
    return Score.model_validate({**key, **vars(mark), **style})
