backend: served
model: openbmb/MiniCPM-o-4_5
vision: true
serve: 'With vllm[audio] installed: vllm serve openbmb/MiniCPM-o-4_5 --trust-remote-code'
notes: Its makers advertise speech in English and Chinese only. Its longest clip is not known.
