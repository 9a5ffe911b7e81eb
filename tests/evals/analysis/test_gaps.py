import pytest

from kspeech.errors import BadInput
from kspeech.records import REDESIGNED
from tests.support.runs import found_in, run_of, task


def gap_of(*benches, **more):
    (gap,) = found_in(run_of(*benches, **more)).gaps
    return gap


def figures(gap):
    return gap.basis, gap.en, gap.ko, gap.gap, gap.n_en, gap.n_ko, gap.n_pairs


def width(gap):
    return gap.high - gap.low


def test_twins():
    gap = gap_of(task("a", en="1111", ko="1u10"))
    assert figures(gap) == ("twins", 100, 50, 50, 4, 4, 4)
    assert gap.low < 50 < gap.high


@pytest.mark.parametrize("lost", "fsj")
def test_an_item_without_a_score_takes_its_twin_out(lost):
    gap = gap_of(task("a", en="0110", ko=f"{lost}100"))
    assert figures(gap) == pytest.approx(("twins", 200 / 3, 100 / 3, 100 / 3, 3, 3, 3))
    assert (gap.coverage_en, gap.coverage_ko, gap.partial) == (100, 75, True)


def test_only_twins_count_where_a_task_has_them():
    assert figures(gap_of(task("a", en="110000", ko="10"))) == ("twins", 100, 50, 50, 2, 2, 2)


def test_redesigned_items_are_no_twins():
    rows = task(
        "a", en="1100", ko="1011", tags=lambda language, number: [REDESIGNED] * (language == "ko" and number > 1)
    )
    assert figures(gap_of(rows)) == ("twins", 100, 50, 50, 2, 2, 2)
    assert gap_of(task("a", en="1100", ko="1011", tags=[REDESIGNED])).basis == "same-task"


def test_different_items_of_one_task():
    assert figures(gap_of(task("a", en="1110f", ko="10", twins=False))) == ("same-task", 75, 50, 25, 4, 2, 0)


def test_a_family_is_the_unweighted_mean_of_its_tasks_in_both_languages():
    rows = task("a", en="1" * 8, ko="1" * 8) + task("b", en="10", ko="00") + task("c", ko="0000")
    report = found_in(run_of(rows))
    assert figures(report.gaps[0]) == ("twins", 75, 50, 25, 10, 10, 10)
    assert [(row.task, row.ko, row.in_family) for row in report.tasks] == [
        ("a", 100, True),
        ("b", 0, True),
        ("c", 0, False),
    ]


def test_a_mixed_family_makes_the_weaker_claim():
    rows = task("a", en="11", ko="10") + task("b", en="1100", ko="00", twins=False)
    assert figures(gap_of(rows)) == ("same-task", 75, 25, 50, 6, 4, 2)


def test_a_task_that_one_language_lost_whole_leaves_the_mean_and_marks_it():
    gap = gap_of(task("a", en="11", ko="10") + task("b", en="00", ko="ss", twins=False))
    assert (gap.en, gap.ko, gap.gap, gap.partial) == (100, 50, 50, True)


def test_no_answers_give_no_figures():
    assert figures(gap_of(task("a", en="jj", ko="jj"))) == ("twins", None, None, None, 0, 0, 0)
    assert figures(gap_of(task("a", en="10", ko="ff", twins=False))) == ("same-task", 50, None, None, 2, 0, 0)


@pytest.mark.parametrize("english_task", ["a", "other"])
def test_different_tests_have_both_scores_and_no_gap(english_task):
    rows = task(english_task, en="1110") + task("a", ko="10")
    gap = gap_of(rows, manifest={"basis": {"a": "different-tests"}})
    assert figures(gap) == ("different-tests", 75, 50, None, 4, 2, 0)
    assert (gap.low, gap.high, gap.complete_gap) == (None, None, None)


def test_one_language_has_a_score_with_its_interval():
    gap = gap_of(task("a", ko="1110" * 10) + task("b", ko="1000" * 5))
    assert figures(gap) == (None, None, 50, None, 0, 60, 0)
    assert 35 < gap.ko_low < 50 < gap.ko_high < 65


def test_twins_may_sit_in_two_benches():
    assert figures(gap_of(task("a", en="1110"), task("a", ko="100"))) == pytest.approx(
        ("twins", 100, 100 / 3, 200 / 3, 3, 3, 3)
    )


def test_unrelated_benches_may_reuse_ids_and_pairs():
    other = task("a", en="00", ko="00", transcript=lambda language, number: f"another {number}")
    assert figures(gap_of(task("a", en="11", ko="10"), other)) == ("twins", 50, 25, 25, 4, 4, 4)


def test_an_item_in_two_benches_counts_once():
    assert figures(gap_of(task("a", en="11", ko="1f"), task("a", en="111", ko="001"))) == pytest.approx(
        ("twins", 100, 200 / 3, 100 / 3, 3, 3, 3)
    )


@pytest.mark.parametrize(("second_clip", "items"), [(b"one", 1), (b"two", 2)])
def test_items_without_a_transcript_are_told_apart_by_their_clips(tmp_path, second_clip, items):
    for bench, clip in (("bench1", b"one"), ("bench2", second_clip)):
        (tmp_path / bench).mkdir()
        (tmp_path / bench / "clip.wav").write_bytes(clip)
    rows = task("a", ko="1", transcript=None, audio="clip.wav")
    assert gap_of(rows, rows, folder=tmp_path / "run").n_ko == items


def test_transcription_has_pooled_error_rates_and_no_gap():
    def metrics(item, _):
        length = 30 if item.id.endswith("0") else 10
        return {"metrics": {"character_errors": 2, "characters": length, "word_errors": 1, "words": 5}}

    gap = gap_of(task("a", en="11", ko="1", family="transcription", scorer="transcript", twins=False), score=metrics)
    assert (gap.metric, gap.en, gap.ko, gap.wer_en, gap.gap) == pytest.approx(("cer", 10, 20 / 3, 20, None))


def test_the_gap_over_parsed_complete_replies():
    gap = gap_of(task("a", en="111111", ko="uc1110"))
    assert (gap.gap, gap.complete_gap, gap.complete_n_ko) == (50, 25, 4)


def test_ninety_percent_coverage_is_not_partial():
    assert not gap_of(task("a", en="1" * 10, ko="1" * 9 + "f")).partial
    assert gap_of(task("a", en="f" + "1" * 9, ko="1" * 9 + "f")).partial


def test_chance_and_the_best_constant_answer():
    by_letter = task(
        "a", ko="1111", choices=lambda _, n: [f"{n}{k}" for k in "ab"], answers=lambda _, n: [f"{n}{'aaab'[n]}"]
    )
    by_text = task("b", ko="1111", choices=lambda _, n: list("wxyz"[n:] + "wxyz"[:n]), answers=["w"])
    rows = by_letter + by_text + task("c", ko="11", scorer="short")
    assert [(row.chance_ko, row.constant_ko) for row in found_in(run_of(rows)).tasks] == [
        (50, 75),
        (25, 100),
        (None, None),
    ]


def test_items_that_cannot_be_guessed_lower_a_mixed_tasks_chance():
    assert gap_of(task("a", ko="1111", scorer=lambda _, number: "number" if number else "choice")).chance_ko == 6.25


BY_SPEAKER = {"en": "1" * 60 + "0" * 20, "ko": "1" * 40 + "0" * 40, "twins": False}


@pytest.mark.parametrize(
    "field",
    [
        {"speakers": lambda language, number: [f"{language}{number // 10}"]},
        {"speaker": lambda language, number: f"{language}{number // 10}"},
        {"speaker": lambda language, number: number // 10 + 8 * (language == "en")},
        {"sources": lambda language, number: [f"{language}{number // 10}", f"own-{language}{number}"]},
    ],
)
def test_shared_speakers_or_sources_widen_the_interval(field):
    assert width(gap_of(task("a", **BY_SPEAKER, **field))) > 2.5 * width(gap_of(task("a", **BY_SPEAKER)))


@pytest.mark.parametrize("twins", [False, True])
def test_reusing_speaker_names_in_the_other_language_changes_nothing(twins):
    def gap(name):
        return gap_of(task("a", **{**BY_SPEAKER, "twins": twins}, speakers=name))

    assert gap(lambda _, number: [f"{number // 10}"]) == gap(lambda language, number: [f"{language}{number // 10}"])


def test_a_synthetic_voice_is_no_sampled_speaker():
    voiced = task("a", **BY_SPEAKER, speakers=["voice"], rendering={"engine": "e", "voice": "voice", "licence": "l"})
    assert width(gap_of(voiced)) == width(gap_of(task("a", **BY_SPEAKER)))


def test_tasks_on_the_same_clips_are_not_more_evidence():
    def family(names):
        clips = {"sources": lambda language, number: [f"{language}{number}"]}
        return gap_of([row for name in names for row in task(name, **BY_SPEAKER, **clips)])

    assert width(family("abcd")) == pytest.approx(width(family("a")), rel=0.05)


def test_a_source_that_only_twins_share_is_no_cluster():
    outcomes = {"en": "1" * 30 + "0" * 10, "ko": "10" * 20}
    assert gap_of(task("a", **outcomes, sources=lambda _, number: [str(number)])) == gap_of(task("a", **outcomes))


def test_a_score_for_an_item_that_was_not_asked_is_bad_input():
    run = run_of(task("a", ko="11"))
    run.benches[0].items.pop()
    with pytest.raises(BadInput, match="a-ko-1"):
        found_in(run)
