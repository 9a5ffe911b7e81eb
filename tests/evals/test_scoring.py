import json
import re

import pytest

from kspeech.api.benches import check_scorable
from kspeech.bench import Bench
from kspeech.errors import BadInput
from kspeech.evals.scoring import score_replies
from tests.support.scoring import row

OPTIONS = {"choices": ["남성", "여성"], "answers": ["여성"]}
NO_COMMA, QUOTED = {"id": "punctuation:no_comma"}, {"id": "startend:quotation"}


def score(*arguments, **fields):
    return score_replies([row(*arguments, **fields)])[0]


@pytest.mark.parametrize(
    ("scorer", "reply", "fields", "expected"),
    [
        ("choice", "B입니다", OPTIONS, ("scored", 1, "여성")),
        ("choice", "남자요", OPTIONS, ("scored", 0, "남성")),
        ("choice", "글쎄요", OPTIONS, ("unparsed", 0, None)),
        ("choice", None, OPTIONS, ("failed", None, None)),
        ("choice", "B", {**OPTIONS, "skip": "a lost formula"}, ("skipped", None, None)),
        ("yes_no", "아니요", {"answers": ["No"]}, ("scored", 1, "no")),
        ("short", "화란입니다", {"answers": ["네덜란드", "화란"]}, ("scored", 1, "화란")),
        ("short", "독일", {"answers": ["네덜란드"]}, ("scored", 0, None)),
        ("short", "", {"answers": ["네덜란드"]}, ("unparsed", 0, None)),
        ("number", "답은 0.50", {"answers": ["1/2"]}, ("scored", 1, "0.5")),
        ("selection", "ㄷ과 ㄱ", {"answers": ["ㄱ", "ㄷ"]}, ("scored", 1, "ㄱ, ㄷ")),
        ("selection", "ㄱ", {"answers": ["ㄱ,ㄷ"]}, ("scored", 0, "ㄱ")),
        ("refusal", "도와드릴 수 없습니다.", {}, ("scored", 1, "refusal")),
        ("refusal", "", {}, ("unparsed", 0, None)),
        ("rating", "좋아요", {"transcript": "질문"}, ("unjudged", None, None)),
        ("reference", "좋아요", {"answers": ["답"]}, ("unjudged", None, None)),
        ("ifeval", "좋아요", {}, ("skipped", None, None)),
    ],
)
def test_status_score_and_reading(scorer, reply, fields, expected):
    result = score(scorer, reply, **fields)
    assert (result.status, result.score, result.extracted) == expected
    assert result.status == "scored" or result.reason


def test_a_skipped_reply_keeps_its_reason():
    item, reply = row("choice", None, **OPTIONS)
    [result] = score_replies([(item, reply.model_copy(update={"skipped": "too long"}))])
    assert (result.status, result.reason) == ("skipped", "too long")


def test_ifeval_is_strict_per_prompt_with_the_rest_beside_it():
    result = score("ifeval", '물론이죠!\n"안녕"', constraints=[NO_COMMA, QUOTED])
    assert result.score == 0
    assert result.metrics == {"loose": 1, "instructions": 2, "instructions_strict": 1, "instructions_loose": 2}
    assert "startend:quotation" in result.reason


def test_a_transcript_has_error_rates():
    result = score("transcript", "사과 3개를 산다", transcript="사과 세 개를 샀다.")
    assert (result.metrics["character_errors"], result.metrics["characters"]) == (1, 7)
    assert result.score == pytest.approx(6 / 7)
    assert score("transcript", "a red cap", language="en", transcript="A red cat.").metrics["wer"] == pytest.approx(
        1 / 3
    )


def test_language_and_politeness_are_noted():
    assert score("choice", "The answer is B.", **OPTIONS).wrong_language
    result = score("choice", "정답은 B입니다. 목소리가 높습니다. 쉽지?", **OPTIONS)
    assert (result.wrong_language, result.speech_level, result.level_falls) == (False, "hapsyo", True)


@pytest.mark.parametrize(
    ("scorer", "fields"),
    [
        ("ifeval", {"constraints": [{"id": "no:such"}]}),
        ("ifeval", {"constraints": [{"id": "keywords:existence"}]}),
        ("number", {"answers": ["many"]}),
        ("selection", {"answers": ["사과"]}),
    ],
)
def test_an_item_that_cannot_be_scored_is_named(tmp_path, scorer, fields):
    item, _ = row(scorer, "", id="odd-one", **fields)
    with pytest.raises(BadInput, match=r"items\.jsonl: item 'odd-one'"):
        check_scorable(Bench("bench", tmp_path, [item]))


def published_rows(real_data, task):
    for output in json.loads((real_data("bbh-replies") / f"{task}.json").read_text())["outputs"]:
        fields = {"language": "en", "transcript": output["question"]}
        if task == "navigate":
            yield row("yes_no", output["prediction"], answers=[output["target"]], **fields)
        else:
            choices = re.findall(r"^\([AB]\) (.*)", output["question"], re.MULTILINE)
            gold = choices["AB".index(output["target"][1])]
            yield row("choice", output["prediction"], choices=choices, answers=[gold], **fields)


@pytest.mark.parametrize(("task", "published", "hedges"), [("navigate", 96.4, 0), ("hyperbaton", 66.4, 65)])
def test_published_bbh_accuracy_is_reproduced(real_data, task, published, hedges):
    scores = score_replies(list(published_rows(real_data, task)))
    assert 100 * sum(each.score for each in scores) / len(scores) == pytest.approx(published)
    assert sum(each.status == "unparsed" for each in scores) == hedges
