# Its Korean has a foreign accent.
extends: cpu
voice:
  engine: kokoro
  model: onnx-community/Kokoro-82M-v1.0-ONNX
