"""Timing whole processes, and printing a figure beside its target."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from kspeech.runtime.cache import cache_folder

KSPEECH = (sys.executable, "-m", "kspeech")


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def timed(*command, cache=None, allowed=(0,), **environment) -> Timing:
    """From start to exit, with the peak memory. `allowed` lists the exit statuses that are no failure."""
    variables = os.environ | environment | ({"KSPEECH_CACHE": str(cache)} if cache else {})
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, env=variables)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in allowed:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()[-3000:]}")
        return Timing(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output.read())


def cache_with_only_models(folder: Path) -> Path:
    """No clip or transcript is known in it, and no model has to be converted again."""
    (cache := folder / "cache").mkdir()
    (cache / "models").symlink_to(cache_folder("models"))
    return cache


def show(work: str, figure: str, target: str, met: bool) -> None:
    print(f"{'met   ' if met else 'MISSED'} {work}: {figure} (target: {target})", flush=True)
