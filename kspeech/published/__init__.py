"""Readers of the published benchmarks, for the builder and the evaluator alike."""

from kspeech.published.sources import Sources, korean_ifeval, read_sources
from kspeech.published.suite import PUBLISHED, RECOVERED_CONSTRAINTS, open_published

__all__ = ["PUBLISHED", "RECOVERED_CONSTRAINTS", "Sources", "korean_ifeval", "open_published", "read_sources"]
