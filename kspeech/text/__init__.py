"""Korean and English text."""
