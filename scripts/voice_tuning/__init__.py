"""The parts of scripts/tune_voices.py."""
