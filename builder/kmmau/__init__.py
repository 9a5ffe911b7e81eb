"""KMMAU's questions: those that follow by rule from a corpus, and those that are written about its passages."""
