# Its Korean has a foreign accent.
extends: gpu
voice:
  engine: kokoro
  model: onnx-community/Kokoro-82M-v1.0-ONNX
