# Supertonic with no fallback. It runs on the CPU.
extends: cpu
voice:
  engine: supertonic
  model: Supertone/supertonic-3
