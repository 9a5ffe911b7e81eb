"""What runs in each Ray actor: engines, opened once each, and the jobs that are sent to them."""

import os
import pickle
import socket
import threading
from pathlib import Path
from typing import Any

from kspeech import __version__
from kspeech.errors import BadInput
from kspeech.workers import parcels


class Worker:
    def __init__(self) -> None:
        self._engines: dict[bytes, tuple[Any, threading.Semaphore]] = {}
        self._opening = threading.Lock()

    def introduce(self) -> tuple[str, str]:
        return socket.gethostname(), __version__

    def settle(self, folder: Path, environment: dict[str, str]) -> None:
        os.environ.update(environment)
        # A profile may name its files by relative paths.
        if folder.is_dir():
            os.chdir(folder)

    def run(self, recipe: bytes, parcel: bytes) -> bytes:
        def on_engine(job: Any) -> Any:
            engine, places = self._engine(recipe)
            with places:
                return job(engine)

        return parcels.carried_out(parcel, on_engine)

    def _engine(self, recipe: bytes) -> tuple[Any, threading.Semaphore]:
        with self._opening:
            if recipe not in self._engines:
                open_engine, identity = pickle.loads(recipe)
                if (engine := open_engine()).identity != identity:
                    raise BadInput(
                        f"The worker on {socket.gethostname()} has {engine.identity}, where this machine has "
                        f"{identity}. Their results would differ: give both the same files."
                    )
                self._engines[recipe] = engine, threading.Semaphore(engine.concurrency)
            return self._engines[recipe]
