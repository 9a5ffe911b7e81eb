# Supertonic with no fallback. It runs on the CPU.
extends: gpu
voice:
  engine: supertonic
  model: Supertone/supertonic-3
