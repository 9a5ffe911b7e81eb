"""Intervals and tests on plain arrays. Nothing here knows of items or runs."""
