backend: served
model: gpt-audio-1.5
decoding:
  modalities: [text]
serve: Use --base-url https://api.openai.com/v1, with the key in OPENAI_API_KEY.
notes: The endpoint may refuse a request without audio, as --input text sends.
