"""How much variance shared speakers and clips add, by a jackknife that leaves out one cluster at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kspeech.evals.statistics.samples import Flags, Floats, Indices, Sample

ASSUMED_CORRELATION = 0.2
"""Between outcomes of one cluster, where the data cannot say."""
_LEAST_FREEDOM = 1.4
"""Of three or more clusters, however unequal. The smaller ones still say something of how clusters differ."""


@dataclass(frozen=True, slots=True)
class Clustering:
    excess: float
    """Estimated variance beyond that of independent outcomes. Chance can make it negative."""
    exposure: Floats
    """Per sample: its design effect is `1 + correlation * exposure`."""
    lone_exposure: Floats
    """The same for a cluster that holds a whole sample, whose effect cannot be estimated."""
    freedom: float
    """Degrees of freedom of the variance."""


def measure_clustering(samples: Sequence[Sample], spreads: Floats) -> Clustering | None:
    """None when no two outcomes share a cluster. `spreads` are the samples' standard deviations, none of them 0."""
    if not any(len(sample.links.rows) for sample in samples):
        return None
    sizes = np.array([len(sample.values) for sample in samples])
    weights = np.array([sample.weight for sample in samples])
    sample_of = np.repeat(np.arange(len(samples)), sizes)
    rows, clusters = _all_links(samples, sizes)

    whole = _holds_whole_sample(sample_of[rows], clusters, sizes)
    lone = np.bincount(sample_of[rows[whole]], minlength=len(samples)) > 0
    lone_weight = np.where(weights > 0, weights[lone & (weights > 0)].sum(), weights[lone & (weights < 0)].sum())
    lone_exposure = np.where(lone, sizes * lone_weight / weights - 1, 0.0)
    rows, clusters = _informative(rows[~whole], clusters[~whole])
    if not len(rows):
        return Clustering(0.0, np.zeros(len(samples)), lone_exposure, np.inf) if lone.any() else None

    cells = _Cells(sample_of, rows, clusters, sizes)
    scale = np.abs(weights) * spreads / sizes
    loads = np.bincount(cells.cluster, scale[cells.sample] * cells.count).astype(float)
    neighbours = np.bincount(cells.sample, cells.count * (loads[cells.cluster] - scale[cells.sample]), len(samples))
    exposure = neighbours / (scale * sizes)
    return Clustering(_excess(samples, weights, cells), exposure, lone_exposure, _freedom(cells, scale, loads))


class _Cells:
    """The outcomes that a cluster has in a sample."""

    def __init__(self, sample_of: Indices, rows: Indices, clusters: Indices, sizes: Indices) -> None:
        codes, self.of_link, self.count = np.unique(
            clusters * len(sizes) + sample_of[rows], return_inverse=True, return_counts=True
        )
        self.rows, self.sizes = rows, sizes
        self.cluster, self.sample = np.divmod(codes, len(sizes))
        self.memberships = np.bincount(rows, minlength=len(sample_of))
        self.unlinked = np.bincount(sample_of[self.memberships == 0], minlength=len(sizes))


def _all_links(samples: Sequence[Sample], sizes: Indices) -> tuple[Indices, Indices]:
    """Each link once, with rows numbered across the samples."""
    starts = np.cumsum(sizes) - sizes
    rows = np.concatenate([sample.links.rows + start for sample, start in zip(samples, starts, strict=True)])
    clusters = np.concatenate([sample.links.clusters for sample in samples])
    clusters, rows = np.divmod(np.unique(clusters * sizes.sum() + rows), sizes.sum())
    return rows, clusters


def _holds_whole_sample(samples: Indices, clusters: Indices, sizes: Indices) -> Flags:
    _, cell, counts = np.unique(clusters * len(sizes) + samples, return_inverse=True, return_counts=True)
    whole: Flags = counts[cell] == sizes[samples]
    return whole


def _informative(rows: Indices, clusters: Indices) -> tuple[Indices, Indices]:
    """Without clusters of one outcome, nor those inside another: a speaker already covers that speaker's clips."""
    rows, clusters = _only(rows, clusters, np.bincount(clusters) > 1)
    if not len(rows) or np.bincount(rows).max() == 1:
        return rows, clusters
    from scipy.sparse import csr_array

    members = csr_array((np.ones(len(rows), np.int32), (clusters, rows)))
    shared, sizes = (members @ members.T).tocoo(), np.bincount(clusters)
    inner, outer = shared.coords
    inside = (shared.data == sizes[inner]) & ((sizes[inner] < sizes[outer]) | (inner > outer))
    return _only(rows, clusters, np.bincount(inner[inside], minlength=len(sizes)) == 0)


def _only(rows: Indices, clusters: Indices, wanted: Flags) -> tuple[Indices, Indices]:
    """The links of the wanted clusters, which are numbered anew."""
    kept = wanted[clusters]
    return rows[kept], (np.cumsum(wanted) - 1)[clusters[kept]]


def _excess(samples: Sequence[Sample], weights: Floats, cells: _Cells) -> float:
    """The jackknife's variance, less what it would come to among independent outcomes."""
    residuals = [sample.values - sample.values.mean() for sample in samples]
    variances = np.array([part @ part / max(len(part) - 1, 1) for part in residuals])
    size, weight = cells.sizes[cells.sample], weights[cells.sample]

    # The jackknife overstates the variance. With G equal clusters this factor is the usual (G - 1) / G.
    share = np.bincount(cells.of_link, 1 / cells.memberships[cells.rows]) / size
    concentration = np.bincount(cells.sample, share**2, len(samples)) + cells.unlinked / cells.sizes**2
    factor = 1 / (1 + (concentration[cells.sample] - share**2) / (1 - share) ** 2)

    sums = np.bincount(cells.of_link, np.concatenate(residuals)[cells.rows])
    shifts = np.bincount(cells.cluster, np.sqrt(factor) * weight * sums / (size - cells.count))
    by_chance = factor * weight**2 * variances[cells.sample] * cells.count / (size * (size - cells.count))
    return float(shifts @ shifts - by_chance.sum())


def _freedom(cells: _Cells, scale: Floats, loads: Floats) -> float:
    """Satterthwaite's approximation, from each cluster's expected share of the variance."""
    own = np.bincount(cells.cluster, scale[cells.sample] ** 2 * cells.count)
    expected = ASSUMED_CORRELATION * loads**2 + (1 - ASSUMED_CORRELATION) * own
    total = expected.sum() + cells.unlinked @ scale**2
    clusters = total**2 / (expected @ expected + cells.unlinked @ scale**4)
    return max(float(clusters) - 1, _LEAST_FREEDOM if len(loads) + cells.unlinked.sum() > 2 else 1)
