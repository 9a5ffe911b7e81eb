"""A speaker's attributes: measured, turned into a voice and its settings, and checked again."""
