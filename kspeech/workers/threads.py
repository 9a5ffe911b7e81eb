"""How much of this machine one process may use."""

import os

MAX_CONCURRENCY = 1024
"""Calls at once, to a server or to one worker."""


def allowed_threads() -> int:
    """What a scheduler or a worker pool allows this process; 0 leaves the choice to ONNX Runtime."""
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return int(limit)
    allowed = os.process_cpu_count() or 0
    return 0 if allowed == os.cpu_count() else allowed
