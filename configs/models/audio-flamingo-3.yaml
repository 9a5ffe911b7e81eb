backend: transformers
model: nvidia/audio-flamingo-3-hf
max_seconds: 600
system:
  en: You are a helpful assistant.
  ko: 당신은 유용한 도우미입니다.
notes: It hears in windows of 30 s. Read its licence before any commercial use.
