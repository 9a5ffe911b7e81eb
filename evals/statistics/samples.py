"""What the statistics take: the outcomes of one task, and the speakers and clips that they share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Indices = NDArray[np.intp]
type Flags = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Links:
    """Outcome `rows[i]` belongs to cluster `clusters[i]`. An outcome may belong to several clusters, or to none."""

    rows: Indices
    clusters: Indices


NO_LINKS = Links(np.empty(0, np.intp), np.empty(0, np.intp))


@dataclass(frozen=True, slots=True)
class Sample:
    """At least one outcome, whose mean enters an estimate times `weight`."""

    values: Floats
    links: Links = NO_LINKS
    weight: float = 1.0
    paired: bool = False
    """The values are differences between scores. Otherwise they are scores, 0 to 1."""


def averaged(samples: Sequence[Sample], weight: float = 1.0) -> list[Sample]:
    """The samples as terms of their unweighted mean."""
    return [replace(sample, weight=sample.weight * weight / len(samples)) for sample in samples]
