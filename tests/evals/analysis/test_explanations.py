import pytest

from kspeech.evals.records import JudgeAgreement
from kspeech.records import KOREAN_SPECIFIC
from tests.support.runs import found_in, run_of, task


def test_the_split_adds_up_on_the_items_answered_both_ways():
    heard, read = task("a", en="11111", ko="10001"), task("a", en="11111", ko="1110f")
    (split,) = found_in(run_of(heard, inputs={"text": read})).splits
    assert (split.total.value, split.text.value, split.speech.value, split.n_ko) == (75, 25, 50, 4)
    assert all(part.low < part.value < part.high for part in (split.total, split.text, split.speech))


def test_the_speech_part_is_narrow_when_both_inputs_agree_item_by_item():
    rows = task("a", en="1100" * 50, ko="1000" * 50, twins=False)
    (split,) = found_in(run_of(rows, inputs={"text": rows})).splits
    assert split.speech.high - split.speech.low < (split.text.high - split.text.low) / 4


def test_text_items_have_no_split():
    rows = task("a", en="11", ko="10", audio=None)
    report = found_in(run_of(rows, inputs={"text": rows}))
    assert (report.splits, report.drops) == ([], [])


def test_drops_from_text_to_speech_and_from_speech_to_worse():
    inputs = {"text": task("a", ko="1111"), "silence": task("a", ko="0001"), "audio+noise10": task("a", ko="1f00")}
    drops = found_in(run_of(task("a", ko="1110"), inputs=inputs)).drops
    assert [(row.reference, row.input, row.drop.n) for row in drops] == [
        ("text", "audio", 4),
        ("audio", "silence", 4),
        ("audio", "audio+noise10", 3),
    ]
    assert [row.drop.value for row in drops] == pytest.approx([25, 50, 100 / 3])


def test_a_model_that_always_says_a_has_full_position_bias_and_no_stable_answer():
    def always_first(turn):
        return task("a", ko="".join("01"[number == turn] for number in range(4)))

    def picked(item, label):
        return {"extracted": item.choices[int(label[-1]) if "+" in label else 0]}

    inputs = {f"audio+rotate{turn}": always_first(turn) for turn in (1, 2, 3)}
    (rotation,) = found_in(run_of(always_first(0), inputs=inputs, score=picked)).rotations
    assert (rotation.mean.value, rotation.every_order.value, rotation.bias) == (25, 0, 75)
    assert rotation.picked == {"A": 100, "B": 0, "C": 0, "D": 0}
    assert rotation.all_orders_asked


def test_rotation_leaves_out_an_item_that_failed_in_some_order():
    (rotation,) = found_in(run_of(task("a", ko="111"), inputs={"audio+rotate1": task("a", ko="10f")})).rotations
    assert (rotation.every_order.value, rotation.every_order.n, rotation.all_orders_asked) == (50, 2, False)


def test_rates_per_language():
    run = run_of(task("a", en="11111", ko="ucfs1"), score=lambda item, _: {"wrong_language": item.id == "a-ko-4"})
    english, korean = found_in(run).rates
    assert (english.unparsed, english.failed) == (0, 0)
    assert [korean.unparsed, korean.cut_off, korean.failed, korean.skipped, korean.wrong_language] == [20] * 5


def test_scores_by_trait_group_and_tag():
    rows = task(
        "a",
        en="1100",
        ko="1000",
        attributes=lambda _, number: {"gender": ("female", "male")[number // 2]},
        accent=lambda _, number: "kenya" if number == 0 else None,
        groups={"everywhere": "alike"},
        tags=lambda language, number: ["hard"] * (language == "ko" and number > 0),
    )
    found = {(row.by, row.value): (row.en and row.en.value, row.ko.value) for row in found_in(run_of(rows)).breakdowns}
    assert found == {
        ("gender", "female"): (100, 50),
        ("gender", "male"): (0, 0),
        ("accent", "kenya"): (100, 100),
        ("tag", "hard"): (None, 0),
    }


def test_korean_specific_items_against_the_others():
    rows = task("a", en="0000", ko="101110", tags=lambda _, number: [KOREAN_SPECIFIC] * (number < 2))
    (gap,) = found_in(run_of(rows)).korean_specific
    assert (gap.other.value, gap.tagged.value, gap.gap.value) == (75, 50, 25)


def test_points_are_of_the_answered_items():
    (points,) = found_in(run_of(task("a", ko="101f", points=lambda _, number: number + 1))).points
    assert (points.earned, points.possible, points.items) == (4, 6, 3)


def test_errors_against_peoples():
    rows = task("a", ko="111001", human_error_rate=lambda _, number: (0.1, 0.15, 0.5, 0.9, 1.0, None)[number])
    bands = found_in(run_of(rows)).difficulty
    assert [(band.band_low, band.model.value, band.model.n) for band in bands] == [(0, 0, 2), (40, 0, 1), (80, 100, 2)]
    assert bands[0].correlation > 0.9


def test_politeness_and_kinds_of_error():
    def labels(item, _):
        number = int(item.id[-1])
        level, kind = ("hapsyo", "hapsyo", "hapsyo", "hae", None)[number], (None, "misheard")[number > 2]
        return {"speech_level": level, "level_falls": number == 0, "error_kind": kind}

    report = found_in(run_of(task("a", ko="11100"), score=labels))
    (politeness,), (errors,) = report.politeness, report.error_kinds
    assert (politeness.replies, politeness.levels["hapsyo"], politeness.falls) == (4, 75, 25)
    assert (errors.replies, errors.kinds["misheard"], errors.model_labelled) == (2, 100, True)


def test_tokenizer_cost_is_measured_on_twins_and_characters_per_prompt_token_on_text():
    def usage(item, _):
        tokens = 10 if item.language == "en" else 25
        return {"reply": "x" * 50, "prompt_characters": 40, "prompt_tokens": tokens, "reply_tokens": tokens}

    rows = task("a", en="111", ko="11")
    costs = {(row.input, row.measure): row for row in found_in(run_of(rows, inputs={"text": rows}, reply=usage)).costs}
    assert ("audio", "prompt_characters_per_token") not in costs
    assert ("text", "seconds") not in costs
    characters, tokens = costs["text", "prompt_characters_per_token"], costs["audio", "reply_tokens"]
    assert (characters.en, characters.ko, tokens.ratio, tokens.n_pairs) == (4, 1.6, 2.5, 2)


def test_official_scales_stand_apart_and_count_items_without_twins():
    rows = task("commoneval", en="g1q", ko="qq", scorer="rating", family="open-ended")
    agreement = JudgeAgreement(scorer="rating", items=9, agreement=0.5, kappa=0.25)
    report = found_in(run_of(rows, manifest={"recipe": "kvoicebench"}, judge="j", judge_agreement=[agreement]))
    official = {(row.language, row.task): row.score for row in report.official}
    assert report.gaps[0].en == 87.5
    assert (official["en", "commoneval"], official["en", None]) == (pytest.approx(11 / 3), None)
    assert (report.judge_agreement[0].judge, report.judge_agreement[0].kappa) == ("j", 0.25)


def test_without_twins_there_are_characters_per_token_and_no_ratio():
    usage = {"reply": "가나다라마바", "reply_tokens": 4, "prompt_tokens": 9, "seconds": 1}
    (cost,) = found_in(run_of(task("a", ko="10"), reply=lambda *_: usage)).costs
    assert (cost.measure, cost.n_pairs, cost.en, cost.ko, cost.ratio) == (
        "reply_characters_per_token",
        0,
        None,
        1.5,
        None,
    )
