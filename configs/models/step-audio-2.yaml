backend: served
model: stepfun-ai/Step-Audio-2-mini
options:
  piece_seconds: 25
serve: >-
  Run the makers' vLLM fork, the Docker image stepfun2025/vllm, as github.com/stepfun-ai/Step-Audio2 describes.
  Pass the name that it serves with --weights if that is not the hub id.
notes: The fork fails on a piece of audio of 30 s or more, so a clip is sent in pieces of 25 s, as the makers' client does.
