"""Build Korean speech benchmarks and measure a speech model's English-Korean gap."""

__version__ = "0.1.0"
