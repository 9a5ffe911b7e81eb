"""Engines on Ray actors. Caches, files and every decision stay with the process that the user started."""

from kspeech.workers.remote import Remote, Workers, using_workers

__all__ = ["Remote", "Workers", "using_workers"]
