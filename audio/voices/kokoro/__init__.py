"""The embedded voice: Kokoro through ONNX Runtime, with a Korean front end."""
