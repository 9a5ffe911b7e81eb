backend: served
model: gemini-2.5-flash
vision: true
decoding:
  reasoning_effort: none
serve: Use --base-url https://generativelanguage.googleapis.com/v1beta/openai, with the key in KSPEECH_API_KEY.
notes: Thinking is off, since it would spend the reply budget. Choose another Gemini model with --weights.
