import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks.intervals import scenarios, simulate
from kspeech.evals.statistics import intervals
from kspeech.evals.statistics.intervals import Z, estimate, items_needed
from kspeech.evals.statistics.rankings import holm, kendall_tau, ranks
from kspeech.evals.statistics.samples import Links, Sample


def scores(right, size, weight=1.0):
    return Sample((np.arange(size) < right).astype(float), weight=weight)


def pairs(lost, won, size):
    return Sample(np.repeat([1.0, -1.0, 0.0], [lost, won, size - lost - won]), paired=True)


def linked(values, *labelings):
    rows = np.tile(np.arange(len(values)), len(labelings))
    return Sample(np.array(values, float), Links(rows, np.concatenate(labelings)))


def width(*samples):
    found = estimate(samples)
    return found.high - found.low


def test_a_score_gets_agresti_and_coulls_interval():
    centre = 17 / 24
    margin = Z * math.sqrt(centre * (1 - centre) / 24 * 22 / 20)
    found = estimate([scores(15, 20)])
    assert (found.value, found.low, found.high) == pytest.approx((75, 100 * (centre - margin), 100 * (centre + margin)))


def test_two_groups_get_agresti_and_caffos_interval():
    en, ko = 17 / 22, 10 / 22
    margin = Z * math.sqrt((en * (1 - en) + ko * (1 - ko)) / 20)
    found = estimate([scores(16, 20), scores(9, 20, -1)])
    assert (found.low, found.high) == pytest.approx((100 * (en - ko - margin), 100 * (en - ko + margin)))


def test_pairs_get_bonett_and_prices_interval():
    lost, won = 9 / 52, 3 / 52
    margin = Z * math.sqrt((lost + won - (lost - won) ** 2) / 50)
    found = estimate([pairs(8, 2, 50)])
    assert (found.low, found.high) == pytest.approx((100 * (lost - won - margin), 100 * (lost - won + margin)))


def test_exact_coverage_of_a_score_of_twenty_items():
    found = [estimate([scores(right, 20)]) for right in range(21)]
    for truth in np.linspace(0, 100, 101):
        holds = [one.low <= truth <= one.high for one in found]
        assert stats.binom.pmf(range(21), 20, truth / 100) @ holds >= 0.93, truth


def test_exact_coverage_of_two_groups_of_twenty():
    found = [[estimate([scores(en, 20), scores(ko, 20, -1)]) for ko in range(21)] for en in range(21)]
    lows, highs = (np.array([[getattr(one, end) for one in row] for row in found]) for end in ("low", "high"))
    chances = stats.binom.pmf(np.arange(21), 20, np.arange(101)[:, None] / 100)
    for en in range(101):
        for ko in range(101):
            assert chances[en] @ ((lows <= en - ko) & (en - ko <= highs)) @ chances[ko] >= 0.93, (en, ko)


def test_exact_coverage_of_twenty_twins():
    tables = [(lost, won, 20 - lost - won) for lost in range(21) for won in range(21 - lost)]
    found = [estimate([pairs(lost, won, 20)]) for lost, won, _ in tables]
    for lost in range(0, 101, 4):
        for won in range(0, min(lost, 100 - lost) + 1, 4):
            chances = stats.multinomial.pmf(tables, 20, np.array([lost, won, 100 - lost - won]) / 100)
            assert chances @ [one.low <= lost - won <= one.high for one in found] >= 0.93, (lost, won)


@pytest.mark.parametrize(
    ("group", "name"),
    [
        ("Ratings", "20 twins, 4 or 5, rarely 1"),
        ("4 unequal speakers", "gap, 70% and 50%, correlation 0.4"),
        ("6 speakers, 120 items", "score, 60%, correlation 1.0"),
        ("Family, speakers shared by tasks", "correlation 0.4"),
        ("Several speakers in an item", "6 people, correlation 0.4"),
    ],
)
def test_simulated_coverage_and_width(group, name):
    (scenario,) = (one for one in scenarios() if (one.group, one.name) == (group, name))
    coverage, mean_width, oracle = simulate(scenario, 400)
    assert coverage >= 0.93
    assert mean_width < 1.6 * oracle


def test_identical_outcomes_still_have_a_margin():
    perfect, agreeing = estimate([scores(20, 20)]), estimate([pairs(0, 0, 20)])
    assert (perfect.value, perfect.high) == (100, 100)
    assert 75 < perfect.low < 87
    assert agreeing.low == -agreeing.high < -10


def test_copies_of_a_speakers_answer_add_almost_nothing():
    speakers = np.arange(200) // 20
    copied = linked(speakers % 2, speakers)
    assert width(copied) > 3.5 * width(scores(100, 200))
    assert width(copied) == pytest.approx(width(scores(5, 10)))


def test_clips_inside_speakers_are_not_counted_twice():
    values, speakers = (
        np.random.default_rng(0).random(120) < np.repeat(np.linspace(0.4, 0.8, 12), 10),
        np.arange(120) // 10,
    )
    alone = estimate([linked(values, speakers)])
    assert estimate([linked(values, speakers, 12 + np.arange(120) // 2)]) == alone
    assert estimate([linked(values, speakers, speakers + 50)]) == alone


def test_a_cluster_for_each_item_changes_nothing():
    assert estimate([linked(np.arange(30) < 20, np.arange(30))]) == estimate([scores(20, 30)])


def test_one_speaker_is_neither_independent_nor_hopeless():
    assert 3 * width(scores(60, 100)) < width(linked(np.arange(100) < 60, np.zeros(100, int))) < 80


@st.composite
def samples(draw):
    paired = draw(st.booleans())
    values = draw(st.lists(st.sampled_from([0, 0.25, 1, *([-1, 2] * paired)]), min_size=1, max_size=12))
    links = draw(st.lists(st.tuples(st.integers(0, len(values) - 1), st.integers(0, 4)), max_size=20))
    rows, clusters = np.array(links, np.intp).reshape(-1, 2).T
    return Sample(np.array(values, float), Links(rows, clusters), draw(st.sampled_from([1, -1, 0.5])), paired)


@pytest.mark.filterwarnings("error")
@settings(max_examples=150)
@given(st.lists(samples(), min_size=1, max_size=3))
def test_any_samples_give_a_sound_interval(drawn):
    found, p = intervals.tested(drawn)
    assert found.low <= found.value <= found.high
    assert found.low < found.high
    assert 0 <= p <= 1
    assert p < 0.05 or not found.resolved
    mirrored = estimate([Sample(one.values, one.links, -one.weight, one.paired) for one in drawn[::-1]]).negated()
    assert (mirrored.low, mirrored.high) == pytest.approx((found.low, found.high), abs=1e-6)


def test_items_needed_gives_about_eighty_percent_power():
    needed = items_needed(estimate([pairs(20, 12, 100)]), 100)
    draws = np.random.default_rng(0).multinomial(needed, [0.2, 0.12, 0.68], 400)
    assert 0.74 < np.mean([estimate([pairs(lost, won, needed)]).resolved for lost, won, _ in draws]) < 0.88


def test_no_items_are_needed_for_a_resolved_or_absent_gap():
    assert items_needed(estimate([pairs(40, 2, 100)]), 100) is None
    assert items_needed(estimate([pairs(5, 5, 100)]), 100) is None


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


def test_ties_share_a_rank():
    assert ranks({"a": 5, "b": 7, "c": 5, "d": 1}) == {"a": 2, "b": 1, "c": 2, "d": 4}


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=3, max_size=8))
def test_kendall_tau_matches_scipy(rows):
    first, second = zip(*rows, strict=True)
    expected = stats.kendalltau(first, second).statistic
    assert kendall_tau(first, second) == (None if math.isnan(expected) else pytest.approx(expected))
