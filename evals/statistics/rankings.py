"""Correction for many tests, and how alike two rankings are."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values, in the order given."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for smaller, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min((len(p_values) - smaller) * p_values[place], 1.0))
        adjusted[place] = highest
    return adjusted


def ranks(scores: Mapping[str, float]) -> dict[str, int]:
    """1 for the highest score. Equal scores share the better rank."""
    return {name: 1 + sum(other > score for other in scores.values()) for name, score in scores.items()}


def kendall_tau(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Tau-b. None when either side is all ties."""
    pairs = list(combinations(range(len(first)), 2))
    a, b = ([(side[i] > side[j]) - (side[i] < side[j]) for i, j in pairs] for side in (first, second))
    untied = sum(map(abs, a)) * sum(map(abs, b))
    return sum(x * y for x, y in zip(a, b, strict=True)) / math.sqrt(untied) if untied else None
