"""Decoding, voices, recognition, quality checks and speaker attributes."""
