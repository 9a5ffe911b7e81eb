backend: transformers
model: Qwen/Qwen2.5-Omni-7B
max_seconds: 300
vision: true
system:
  en: You are a helpful assistant.
  ko: 당신은 유용한 도우미입니다.
notes: >-
  300 s is its processor's default limit; with a higher --max-seconds, longer clips are heard whole. Its persona system
  prompt is meant for speech output and is not used. For the smaller model, add --weights Qwen/Qwen2.5-Omni-3B.
