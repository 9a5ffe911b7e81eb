backend: served
model: KRAFTON/Raon-Speech-9B
serve: >-
  Install KRAFTON's fork of vLLM-Omni (github.com/krafton-ai/vllm-omni) in an environment of its own, and serve
  KRAFTON/Raon-Speech-9B as github.com/krafton-ai/Raon-Speech describes.
notes: English and Korean. Its longest clip is not known. The weights are reported to be CC BY-NC 4.0.
