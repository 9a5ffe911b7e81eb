"""The reviewers' web app."""
