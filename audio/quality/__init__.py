"""Whether a clip says what it should: first by its signal, then by what a recognizer hears in it."""

from kspeech.audio.quality.checker import Checker, Expected

__all__ = ["Checker", "Expected"]
