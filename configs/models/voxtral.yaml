backend: transformers
model: mistralai/Voxtral-Mini-3B-2507
max_seconds: 2400
notes: >-
  Korean is not among its eight listed languages, and it takes no system prompt. For the larger model, add
  --weights mistralai/Voxtral-Small-24B-2507.
