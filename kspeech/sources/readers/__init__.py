"""The readers and loaders that the bundled benchmark files name."""
