import random

import pytest

from kspeech.evals.report import write_report
from tests.support.runs import found_in, run_of, task


def runs_of(*sides, names="abcdefgh", **fields):
    return [run_of(task("t", en=en, ko=ko, **fields), name=name) for (en, ko), name in zip(sides, names, strict=False)]


def suspects_in(*runs):
    return {one.ko_id: (one.wrong_in, one.agreeing, one.models) for one in found_in(*runs).comparison.suspects}


def test_both_directions_are_found_and_the_headline_stays():
    report = found_in(*runs_of(("110111", "001100"), ("110111", "001110"), ("110111", "001101")))
    found = [(one.en_id, one.wrong_in) for one in report.comparison.suspects]
    assert found == [("t-en-0", "ko"), ("t-en-1", "ko"), ("t-en-2", "en")]
    first = report.comparison.suspect_gaps[0]
    assert (first.gap.value, first.gap.n) == (report.gaps[0].gap, 6) == (pytest.approx(50), 6)
    assert (first.without.value, first.without.n) == (pytest.approx(200 / 3), 3)
    assert (first.wrong_in_ko, first.wrong_in_en) == (2, 1)


@pytest.mark.parametrize(
    ("korean", "expected"),
    [
        ("00", None),
        ("000", 3),
        ("0001", None),
        ("00001", 4),
        ("000011", None),
        ("0uq", 3),
        ("00g", None),
        ("00c", None),
        ("00f", None),
    ],
)
def test_how_many_models_it_takes(korean, expected):
    found = suspects_in(*runs_of(*(("11", f"{outcome}1") for outcome in korean)))
    assert found == ({"t-ko-0": ("ko", expected, len(korean))} if expected else {})


def test_a_model_that_is_run_again_counts_once():
    assert suspects_in(*runs_of(*[("11", "01")] * 3, names="aab")) == {}


def test_items_without_twins_are_never_suspect():
    assert suspects_in(*runs_of(*[("11", "01")] * 3, twins=False)) == {}


def test_runs_may_hold_the_twins_in_other_places_and_numbers():
    longer = run_of(task("other", en="1", ko="1") + task("t", en="111", ko="011")[::-1], name="c")
    report = found_in(*runs_of(*[("11", "01")] * 2), longer)
    last = report.comparison.suspect_gaps[-1]
    assert (last.run, last.gap.n, last.without.n, last.without.value) == ("c", 4, 3, 0)


@pytest.mark.parametrize("seed", range(5))
def test_swapping_the_languages_only_changes_the_sign(seed):
    rng = random.Random(seed)
    sides = [["".join(rng.choices("01", k=300)) for _ in "ek"] for _ in range(3)]
    one, other = (found_in(*runs_of(*each)).comparison.suspect_gaps for each in (sides, [s[::-1] for s in sides]))
    assert len(one) == 3
    for a, b in zip(one, other, strict=True):
        assert (a.without.value, a.wrong_in_ko) == (pytest.approx(-b.without.value), b.wrong_in_en)


def test_a_rejected_pair_leaves_the_gap_and_stays_in_the_official_score(tmp_path):
    run = run_of(task("mmsu", en="11", ko="01"), manifest={"recipe": "kvoicebench"})
    rejected = {("bench1", "mmsu-en-0"), ("bench1", "mmsu-ko-0")}
    report = write_report([run], tmp_path, rejected=lambda _: rejected)
    assert (report.gaps[0].gap, report.gaps[0].n_pairs, report.gaps[0].partial) == (0, 1, False)
    assert report.official == found_in(run).official != []
    assert {caveat.kind: caveat.facts for caveat in report.caveats}["rejected_twins"] == {"items": 2}


def test_every_pair_may_be_rejected_or_suspect(tmp_path):
    runs = runs_of(*[("1", "0")] * 3)
    assert write_report(runs, tmp_path).comparison.suspect_gaps[0].without is None
    assert write_report(runs, tmp_path, rejected=lambda _: {("bench1", "t-en-0"), ("bench1", "t-ko-0")}).gaps == []
