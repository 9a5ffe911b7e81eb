import pytest
from hypothesis import given
from hypothesis import strategies as st

from kspeech.scorers.agreement import cohens_kappa


def test_a_worked_example():
    # 35 of 50 agree, and 25 would by chance.
    first, second = "y" * 25 + "n" * 25, "y" * 20 + "n" * 5 + "y" * 10 + "n" * 15
    assert cohens_kappa(first, second) == pytest.approx(0.4)


def test_undefined_without_variation():
    assert cohens_kappa([], []) is None
    assert cohens_kappa("yy", "yy") is None


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_symmetric_and_bounded(pairs):
    first, second = zip(*pairs, strict=True)
    kappa = cohens_kappa(first, second)
    assert kappa == cohens_kappa(second, first)
    assert kappa is None or (-1 <= kappa <= 1 and (kappa == 1) == (first == second))
