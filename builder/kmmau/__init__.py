"""KMMAU's questions that follow by rule from a corpus's labels and transcripts."""
