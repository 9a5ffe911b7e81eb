"""The commands as Python functions, one module each. Import them from `kspeech`."""
