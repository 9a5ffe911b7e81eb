"""Spoken QA transfer: an English item is audited, then adapted into its Korean twin."""
