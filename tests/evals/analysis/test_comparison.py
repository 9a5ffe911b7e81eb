from pathlib import Path

import pytest

from tests.support.runs import caveats_in, found_in, run_of, task

GOOD, POOR = "1111111110" * 6, "1110000000" * 6


def overall(*runs):
    return {row.run: row for row in found_in(*runs).comparison.leaderboard if row.scope == "all"}


def test_the_leaderboard_is_over_the_items_that_all_runs_answered():
    board = overall(
        run_of(task("a", en="11100", ko="11100"), name="x"), run_of(task("a", en="f110", ko="1100"), name="y")
    )
    assert [(row.run, row.ko.n, row.rank_en, row.rank_ko) for row in board.values()] == [("x", 3, 1, 1), ("y", 3, 1, 2)]
    assert board["y"].gap.value == pytest.approx(100 / 3)


def test_both_languages_are_ranked_on_the_same_families():
    rows = task("a", en="11", ko="10") + task("b", ko="00", family="exam")
    runs = run_of(rows, name="x"), run_of(rows, name="y")
    assert overall(*runs)["x"].ko.value == 50
    assert {row.ko.value for row in found_in(*runs).comparison.leaderboard if row.scope == "one-language"} == {0}


def test_a_ranking_that_turns_over_between_the_languages():
    runs = run_of(task("a", en=GOOD, ko=POOR), name="x"), run_of(task("a", en=POOR, ko=GOOD), name="y")
    comparison = found_in(*runs).comparison
    (change,) = comparison.ranking_changes
    assert (change.first, change.second, change.tau) == (["x", "y"], ["y", "x"], -1)
    assert change.significant_swaps == [("x", "y")]
    assert [(test.language, test.better, test.difference.value) for test in comparison.tests] == [
        ("en", "x", 60),
        ("ko", "y", 60),
    ]
    assert all(test.p < test.p_holm < 0.001 for test in comparison.tests)


def test_a_ranking_that_turns_over_between_kinds_of_task():
    def run(name, questions, sounds):
        return run_of(task("a", ko=questions) + task("b", ko=sounds, family="speaker"), name=name)

    (change,) = found_in(run("x", "110", "100"), run("y", "100", "110")).comparison.ranking_changes
    assert (change.between, change.language, change.changed, change.significant_swaps) == ("kinds", "ko", True, [])


def test_ratings_of_different_judges_are_not_compared():
    rows = task("a", ko="10") + task("b", ko="gg", scorer="rating", family="open-ended")
    first = run_of(rows, name="x", judge="one")
    assert overall(first, run_of(rows, name="y", judge="one"))["x"].ko.n == 4
    assert overall(first, run_of(rows, name="y", judge="two"))["x"].ko.n == 2
    assert caveats_in(first, run_of(rows, name="y", judge="two"))["judges_differ"]["items"] == 2


def test_other_text_under_one_id_is_not_compared():
    edited = task("a", ko="111", transcript=lambda _, number: f"question a-ko-{number}" + "!" * (number == 0))
    runs = run_of(task("a", ko="011"), name="x"), run_of(edited, name="y")
    assert overall(*runs)["x"].ko.value == 100
    assert caveats_in(*runs)["content_differs"]["items"] == 1


def test_another_clip_under_one_id_is_not_compared():
    def run(name):
        return run_of(
            task("a", ko="011"), name=name, reply=lambda item, _: {"clip": name if item.id == "a-ko-0" else item.id}
        )

    assert overall(run("x"), run("y"))["x"].ko.n == 2


def test_runs_with_nothing_in_common_are_not_ranked():
    runs = run_of(task("a", ko="1"), name="x"), run_of(task("b", ko="1"), name="y")
    assert not overall(*runs)
    assert "nothing_common" in caveats_in(*runs)


def test_runs_of_one_model_get_names_of_their_own():
    runs = [run_of(task("a", ko="1"), folder=Path(folder)) for folder in ("one", "a/two", "b/two")]
    assert [gap.run for gap in found_in(*runs).gaps] == ["model (one)", "model (two) #2", "model (two) #3"]
