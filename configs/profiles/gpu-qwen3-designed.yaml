# The voice of `gpu`, with no fallback.
extends: gpu
voice:
  engine: qwen3-tts
  model: Qwen/Qwen3-TTS-12Hz-1.7B-Base
  options:
    designer: Qwen/Qwen3-TTS-12Hz-1.7B-VoiceDesign
