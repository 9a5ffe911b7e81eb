"""An environment for `qwen-tts`, which pins a transformers too old for the other models."""

import importlib.metadata
import os
import subprocess
import sys
from pathlib import Path

import filelock

from kspeech.errors import ModelUnavailable, needs_extra
from kspeech.progress import say
from kspeech.runtime.cache import cache_folder, content_key


def requirements() -> list[str]:
    """With the release of torch that already works on this machine."""
    return ["qwen-tts==0.1.1", f"torch=={importlib.metadata.version('torch').partition('+')[0]}"]


def qwen_python() -> Path:
    """The interpreter of the environment, which is made on first use and kept in the cache."""
    with needs_extra("gpu", "Making an environment for Qwen3-TTS"):
        from uv import find_uv_bin

        wanted = requirements()
    folder = cache_folder("environments") / f"qwen-tts-{content_key(wanted, sys.version)[:12]}"
    python, finished = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), folder / "finished"
    with filelock.FileLock(f"{folder}.lock"):
        if not (finished.exists() and python.exists()):
            say(f"Installing {', '.join(wanted)} in {folder}. This happens once, and takes several gigabytes.")
            create = ["venv", "--no-project", "--clear", "--python", sys.executable, str(folder)]
            for arguments in (create, ["pip", "install", "--python", str(python), *wanted]):
                done = subprocess.run([find_uv_bin(), "--quiet", *arguments], cwd=folder.parent, check=False)
                if done.returncode:
                    raise ModelUnavailable(
                        "The environment for Qwen3-TTS could not be made; uv's own message is above. Repeat the "
                        "command, or set the voice's option `python` to an environment that has qwen-tts."
                    )
            finished.touch()
    return python
