# Needs no server and no licence to accept. For a native Korean voice, see gpu-qwen3-tts and gpu-xtts.
device: cuda
voice:
  engine: kokoro
  model: onnx-community/Kokoro-82M-v1.0-ONNX
recognizer:
  engine: transformers
  model: openai/whisper-large-v3-turbo
text_model:
  engine: transformers
  model: ibm-granite/granite-3.3-2b-instruct
