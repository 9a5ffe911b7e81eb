"""95% intervals for a weighted sum of task means, in closed form.

Among independent right-or-wrong outcomes the interval is Agresti and Coull's for a score, Agresti and Caffo's for
two groups, and Bonett and Price's for pairs, each with its variance raised by (n + 2) / n. Clusters shrink each
sample to its effective size first.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from kspeech.evals.statistics.clustering import ASSUMED_CORRELATION, Clustering, measure_clustering
from kspeech.evals.statistics.samples import Floats, Sample

Z = NormalDist().inv_cdf(0.975)
_POWER_Z = NormalDist().inv_cdf(0.8)
_POINTS = 100
_CORRELATION_UNSEEN = 2 / 3
"""Within clusters, when every outcome is the same."""
_GRADED_RELIEF = 0.6
"""Ratings between the ends of the scale vary more smoothly than right and wrong, and need less padding."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """In points, 100 to a score of 1."""

    value: float
    low: float
    high: float
    n: int
    """Items, or pairs of them."""

    @property
    def resolved(self) -> bool:
        return self.low > 0 or self.high < 0

    def negated(self) -> Estimate:
        return Estimate(0.0 - self.value, 0.0 - self.high, 0.0 - self.low, self.n)


def estimate(samples: Sequence[Sample]) -> Estimate:
    return tested(samples)[0]


def tested(samples: Sequence[Sample]) -> tuple[Estimate, float]:
    """With the two-sided p-value against 0, which is under 0.05 just when the interval leaves 0 out."""
    moments = _Moments(samples)
    sizes, measured_sizes, freedom = moments.sizes, moments.sizes, math.inf
    _, spreads = moments.padded(sizes)
    if clustering := measure_clustering(samples, spreads):
        measured, cautious = _correlations(moments, clustering)
        alone = 1 + ASSUMED_CORRELATION * clustering.lone_exposure
        sizes, measured_sizes = (sizes / (alone + value * clustering.exposure) for value in (cautious, measured))
        freedom = clustering.freedom
    means, spreads = moments.padded(sizes)
    # Without the second factor, coverage of 20 items dips to 91% at some true scores.
    divisors = (sizes + moments.padding(sizes)) * measured_sizes / (measured_sizes + 2)
    centre, error = float(moments.weights @ means), math.sqrt(moments.weights**2 @ (spreads**2 / divisors))

    value = float(moments.weights @ moments.means)
    ends = moments.weights * np.array([moments.lowest, moments.highest])
    low = min(max(centre - Z * error, ends.min(axis=0).sum()), value)
    high = max(min(centre + Z * error, ends.max(axis=0).sum()), value)
    p = _two_sided(abs(centre) / error, freedom)
    return Estimate(_points(value), _points(low), _points(high), int(moments.sizes.sum())), p


def items_needed(found: Estimate, items: int) -> int | None:
    """How many items like these `items` would show a difference of the size found, four times in five."""
    if found.resolved or not found.value:
        return None
    error = (found.high - found.low) / (2 * Z)
    return max(math.ceil(items * ((Z + _POWER_Z) * error / found.value) ** 2), items + 1)


class _Moments:
    def __init__(self, samples: Sequence[Sample]) -> None:
        columns = np.array([_summary(sample) for sample in samples]).T
        self.weights, self.sizes, self.means, self.squares, self.graded, self.lowest, self.highest = columns
        self.paired = self.lowest < 0

    def padding(self, sizes: Floats) -> Floats:
        """Made-up outcomes per sample, half at each end of the scale: 4 in all among scores, 2 among pairs."""
        influence = np.abs(self.weights) / sizes
        full = np.where(self.paired, 2.0, 4.0) * (1 - _GRADED_RELIEF * self.graded)
        added: Floats = full * influence / influence.sum()
        return added

    def padded(self, sizes: Floats) -> tuple[Floats, Floats]:
        """Means and standard deviations with the made-up outcomes, so that a perfect score still has a margin."""
        added = self.padding(sizes)
        share = added / (sizes + added)
        means = (1 - share) * self.means + share * np.where(self.paired, 0.0, 0.5)
        squares = (1 - share) * self.squares + share * np.where(self.paired, 1.0, 0.5)
        return means, np.sqrt(squares - means**2)


def _summary(sample: Sample) -> tuple[float, ...]:
    values, size = sample.values, len(sample.values)
    graded = np.count_nonzero(values != np.rint(values)) / size
    # A difference of two differences can pass 1.
    reach = math.ceil(max(np.abs(values).max(), 1))
    mean, square = values.sum() / size, float(values @ values) / size
    return sample.weight, size, mean, square, graded, -reach * sample.paired, reach


def _correlations(moments: _Moments, clustering: Clustering) -> tuple[float, float]:
    """The correlation within clusters that gives the jackknife's variance, and the one that also widens z to t."""
    variances = np.maximum(moments.squares - moments.means**2, 0)
    independent = moments.weights**2 * variances / np.maximum(moments.sizes - 1, 1)
    measured = cautious = 0.0
    if exposed := independent @ clustering.exposure:
        widened = (independent.sum() + clustering.excess) * (_student(clustering.freedom) / Z) ** 2
        measured, cautious = clustering.excess / exposed, (widened - independent.sum()) / exposed
    # A few speakers who all score 100 show no correlation, yet the next speaker may fail throughout.
    surprises = (variances * moments.sizes) @ clustering.exposure / (clustering.exposure.sum() or 1)
    return min(max(measured, 0), 1), min(max(cautious, _CORRELATION_UNSEEN / (1 + surprises)), 1)


def _student(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


def _two_sided(z: float, freedom: float) -> float:
    if math.isinf(freedom):
        return math.erfc(z / math.sqrt(2))
    from scipy.special import stdtr

    return float(2 * stdtr(freedom, -z * _student(freedom) / Z))


def _points(score: float) -> float:
    # Rounding clears the last bits of a sum, and adding 0.0 the sign of a zero.
    return round(float(score) * _POINTS, 10) + 0.0
