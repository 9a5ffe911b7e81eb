device: cuda
voice:
  engine: qwen3-tts
  model: Qwen/Qwen3-TTS-12Hz-1.7B-Base
  options:
    designer: Qwen/Qwen3-TTS-12Hz-1.7B-VoiceDesign
  fallback:
    engine: kokoro
    model: onnx-community/Kokoro-82M-v1.0-ONNX
recognizer:
  engine: transformers
  model: openai/whisper-large-v3-turbo
text_model:
  engine: transformers
  model: ibm-granite/granite-3.3-2b-instruct
