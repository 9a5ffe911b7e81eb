# Non-commercial, and so are its clips. Needs the `xtts` extra and --accept-licence CPML.
extends: gpu
voice:
  engine: xtts
  model: tts-hub/XTTS-v2
