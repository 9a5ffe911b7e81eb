backend: served
model: FunAudioLLM/Fun-Audio-Chat-8B
serve: 'With vllm[audio] installed: vllm serve FunAudioLLM/Fun-Audio-Chat-8B'
notes: Needs about 24 GB of GPU memory. Its longest clip is not known.
