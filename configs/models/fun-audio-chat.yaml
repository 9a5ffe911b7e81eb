backend: served
model: FunAudioLLM/Fun-Audio-Chat-8B
max_seconds: 299
serve: >-
  With vllm[audio] installed: VLLM_MAX_AUDIO_CLIP_FILESIZE_MB=100 vllm serve FunAudioLLM/Fun-Audio-Chat-8B
notes: >-
  Needs about 24 GB of GPU memory. vLLM refuses a clip over 300 s, and without flash-attn it fails from 299.84 s.
