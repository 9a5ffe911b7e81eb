"""Corpus readers, question generators, bench recipes and export."""
