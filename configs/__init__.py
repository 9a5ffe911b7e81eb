"""Bundled settings: benches, models, profiles, rulebooks and sample items."""
