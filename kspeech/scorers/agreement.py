"""How far two raters agree beyond chance."""

from collections import Counter
from collections.abc import Hashable, Sequence


def cohens_kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """Unweighted κ of two raters' labels for the same items.

    None where it is undefined: there are no items, or both raters gave one and the same label throughout.
    """
    agreed = sum(ours == theirs for ours, theirs in zip(first, second, strict=True))
    second_counts = Counter(second)
    by_chance = sum(count * second_counts[label] for label, count in Counter(first).items())
    pairs = len(first) ** 2
    return None if by_chance == pairs else (agreed * len(first) - by_chance) / (pairs - by_chance)
