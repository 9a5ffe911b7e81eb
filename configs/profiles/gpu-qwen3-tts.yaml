# Presets that take an emotion or accent. Only one of them is Korean.
extends: gpu
voice:
  engine: qwen3-tts
  model: Qwen/Qwen3-TTS-12Hz-1.7B-CustomVoice
