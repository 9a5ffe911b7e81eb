"""Readers of the published benchmarks, for the builder and the evaluator alike."""
