backend: transformers
model: Qwen/Qwen2-Audio-7B-Instruct
max_seconds: 30
# Without these, its template would put the English one before Korean questions too.
system:
  en: You are a helpful assistant.
  ko: 당신은 유용한 도우미입니다.
