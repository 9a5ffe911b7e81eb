backend: transformers
model: Qwen/Qwen3-Omni-30B-A3B-Instruct
vision: true
notes: >-
  Korean is a listed speech input language. Its longest clip is not known. The weights take about 60 GB, and its
  authors recommend vLLM, since the mixture of experts is slow in transformers.
