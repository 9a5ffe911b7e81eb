backend: served
model: moonshotai/Kimi-Audio-7B-Instruct
max_seconds: 400
serve: 'With vllm[audio] installed: vllm serve moonshotai/Kimi-Audio-7B-Instruct --trust-remote-code'
notes: >-
  Audio costs 12.5 tokens a second of a 7,500-token budget, so 400 s leaves room for a prompt and a reply.
  That vLLM serves it for more than transcription is not confirmed.
