backend: served
model: track_b_model
vision: true
decoding:
  chat_template_kwargs: {skip_reasoning: true}
serve: >-
  Start OmniServe (github.com/NAVER-Cloud-HyperCLOVA-X/OmniServe) with naver-hyperclovax/HyperCLOVAX-SEED-Omni-8B;
  in full it takes about 48 GB over three GPUs.
notes: >-
  The makers' example sends an encoded URL as the audio. Whether the server also reads the audio's own bytes, which
  kspeech sends, is not confirmed.
