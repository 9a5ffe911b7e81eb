"""Benchmarks that were written in Korean: a reader for each, and the steps that they share."""
