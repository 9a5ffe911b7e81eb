"""Models, the runner, scorers, statistics and reports."""
