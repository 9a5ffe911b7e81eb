backend: cascade
notes: Whisper, then a text model, both named by the profile. It reads a transcript, so it cannot hear speaker traits.
