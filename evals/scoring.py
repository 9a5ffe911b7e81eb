"""From replies to scores: by rule first, then by the judge where one is needed."""

from collections.abc import Sequence

from kspeech.errors import BadInput
from kspeech.evals.judge import judged, judged_as_before
from kspeech.evals.records import Reply, Score
from kspeech.progress import tracked
from kspeech.records import Item
from kspeech.runtime.text_models import TextModel
from kspeech.scorers import Grade, reason_to_skip, scorer_named
from kspeech.text.korean.politeness import level_falls, main_level, speech_levels
from kspeech.text.replies import without_thinking
from kspeech.text.reply_language import in_wrong_language


def score_replies(
    rows: Sequence[tuple[Item, Reply]],
    judge: TextModel | None = None,
    *,
    label_errors: bool = False,
    earlier: Sequence[Score] = (),
    fresh_start: str | None = None,
) -> list[Score]:
    """A Score for each row, in order. Items are as the model saw them.

    A judge's verdicts are cached, apart for each `fresh_start`. Without a judge, those of `earlier` scores are kept.
    """
    if label_errors and judge is None:
        raise BadInput("Labelling errors needs a judge. Name one with --judge.")
    scores = [_by_rule(item, reply) for item, reply in tracked(rows, "Scoring", len(rows))]
    if judge is None:
        return judged_as_before(rows, scores, earlier)
    return judged(rows, scores, judge, label_errors=label_errors, fresh_start=fresh_start)


def _by_rule(item: Item, reply: Reply) -> Score:
    text = without_thinking(reply.reply or "")
    grade = _grade(item, reply, text)
    style = _style(item, text) if grade.status not in ("failed", "skipped") else {}
    return Score.model_validate({"bench": reply.bench, "input": reply.input, "id": reply.id, **vars(grade), **style})


def _grade(item: Item, reply: Reply, text: str) -> Grade:
    scorer = scorer_named(item.scorer)
    if skipped := reason_to_skip(item) or (reply.skipped if reply.reply is None else None):
        return Grade(None, reason=skipped, status="skipped")
    if reply.filtered and scorer.when_filtered:
        return scorer.when_filtered
    if reply.reply is None or reply.filtered:
        return Grade(None, reason=reply.failed or "there is no reply", status="failed")
    if scorer.mark is None:
        return Grade(None, reason="no judge was named", status="unjudged")
    return scorer.mark(item, text, reply.cut_off)


def _style(item: Item, text: str) -> dict[str, object]:
    transcribes = scorer_named(item.scorer).answers == "transcript"
    levels = [] if text.isascii() or transcribes else speech_levels(text)
    asks_for_a_language = any(constraint.id == "language:response_language" for constraint in item.constraints)
    given = item.choices if transcribes else (*item.choices, *item.answers)
    return {
        "wrong_language": not asks_for_a_language and in_wrong_language(text, item.language, given),
        "speech_level": main_level(levels),
        "level_falls": level_falls(levels),
    }
