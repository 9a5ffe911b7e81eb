backend: served
model: openbmb/MiniCPM-o-4_5
vision: true
serve: >-
  With vllm[audio] installed: VLLM_MAX_AUDIO_CLIP_FILESIZE_MB=100 VLLM_MAX_AUDIO_DECODE_DURATION_S=720
  vllm serve openbmb/MiniCPM-o-4_5 --trust-remote-code
notes: Its makers advertise speech in English and Chinese only. Its longest clip is not known.
