# First: python -m venv .venv-qwen && .venv-qwen/bin/pip install qwen-tts
extends: gpu
voice:
  engine: qwen3-tts
  model: Qwen/Qwen3-TTS-12Hz-1.7B-CustomVoice
  options:
    python: .venv-qwen/bin/python
