"""Checks in code. Each returns what is wrong, in words meant for an agent and a reviewer alike, or None."""
