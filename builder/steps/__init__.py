"""The steps of a build. Each takes the `Work` and changes it."""
