"""Korean text: syllables, particles, morphemes, numerals and speech levels."""
