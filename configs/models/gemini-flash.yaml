backend: served
model: gemini-3.8-flash
vision: true
serve: Use --base-url https://generativelanguage.googleapis.com/v1beta/openai, with the key in KSPEECH_API_KEY.
notes: Its thinking cannot be switched off, and counts towards the reply budget. Choose another Gemini model with --weights.
