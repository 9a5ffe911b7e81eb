backend: served
model: moonshotai/Kimi-Audio-7B-Instruct
max_seconds: 30
serve: >-
  vLLM 0.36 only transcribes with it: it registers no chat template, and fails on one given with --chat-template.
  Use a server that answers chats with it, or call the makers' kimia_infer from a class of your own.
notes: >-
  vLLM drops everything after 30 s without an error. The makers' code hears about 400 s and still has tokens for a
  reply, so with a server built on that, add --max-seconds 400.
