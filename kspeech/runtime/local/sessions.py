"""ONNX Runtime sessions on the CPU."""

import atexit
import os
import threading
from pathlib import Path
from typing import Any

from kspeech.workers.threads import allowed_threads


def open_session(path: Path, *, threads: int | None = None) -> Any:
    # The official builds report usage unless this is set before they start.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # That kernel divides its work by batch size and cores, so its rounding would depend on both.
    os.environ["ORT_GQA_DISABLE_FLASH_ATTENTION"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Threads that spin while they wait slow everything down as soon as the cores are shared.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.intra_op_num_threads = threads or allowed_threads()
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class StoppedAtExit:
    """Runs a session from daemon threads. One that is still inside ONNX Runtime at exit would abort the process."""

    def __init__(self) -> None:
        import onnxruntime

        self._options, self._running = onnxruntime.RunOptions(), threading.Lock()
        atexit.register(self._stop)

    def run(self, session: Any, binding: Any) -> None:
        with self._running:
            session.run_with_iobinding(binding, self._options)

    def _stop(self) -> None:
        self._options.terminate = True
        self._running.acquire()
