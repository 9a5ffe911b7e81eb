device: cpu
voice:
  engine: supertonic
  model: Supertone/supertonic-3
  fallback:
    engine: supertonic
    model: supertone-oss-archive/supertonic-3
    fallback:
      engine: kokoro
      model: onnx-community/Kokoro-82M-v1.0-ONNX
recognizer:
  engine: onnx
  model: openai/whisper-large-v3-turbo
text_model:
  engine: onnx
  model: ibm-granite/granite-3.3-2b-instruct
