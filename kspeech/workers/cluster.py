"""Joining the user's Ray cluster, or starting one that only this process can use."""

import logging
import os
import secrets
import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import urllib3

from kspeech.errors import BadInput, ModelUnavailable
from kspeech.workers.threads import allowed_threads

_CONNECT_SECONDS = 10
_QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DEDUP_LOGS": "0", "RAY_DISABLE_EXPORT_METRICS": "1"}


class Cluster:
    def __init__(self, address: str | None) -> None:
        os.environ.update(_QUIET)
        import ray

        self._ending = ExitStack()
        if not ray.is_initialized():
            # Ray's processes end with the thread that started them, and the caller's may be short-lived.
            keeper = self._ending.enter_context(ThreadPoolExecutor(1))
            self._ending.callback(lambda: keeper.submit(ray.shutdown).result())
            try:
                keeper.submit(lambda: _join(address) if address else self._start()).result()
            except BaseException:
                self.close()
                raise
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        self.cores = [int(node["CPU"]) for node in nodes if node.get("CPU", 0) >= 1]
        """Of each machine that takes work."""
        self.gpus = int(sum(node.get("GPU", 0) for node in nodes))

    def close(self) -> None:
        self._ending.close()

    def _start(self) -> None:
        import ray

        # Whoever can reach a Ray without a token can run code as this user.
        self._ending.enter_context(patch.dict(os.environ, RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32)))
        try:
            with kept_to_this_machine():
                ray.init("local", num_cpus=allowed_threads() or None, logging_level=logging.ERROR)
        except Exception as error:
            raise ModelUnavailable(f"Ray could not start: {error}") from error


@contextmanager
def kept_to_this_machine() -> Iterator[None]:
    """A Ray that is started in here listens on loopback only, and contacts no other host."""
    with (
        patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with usage reporting and the dashboard off, this server asks the clouds' metadata addresses where it is.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


def _join(address: str) -> None:
    import ray

    try:
        if address != "auto":
            _require_listener(address)
        ray.init(address, logging_level=logging.ERROR)
    except Exception as error:
        raise BadInput(
            f"The Ray cluster at {address} cannot be joined: {' '.join(str(error).split()).rstrip('.')}. "
            "--ray takes the HOST:PORT that `ray start --head` printed, or `auto`, on one of the cluster's machines."
        ) from error


def _require_listener(address: str) -> None:
    """Ray itself goes on trying a wrong address for minutes."""
    url = urllib3.util.parse_url(address)
    if url.scheme or not (url.host and url.port):
        raise ValueError("that is no HOST:PORT")
    socket.create_connection((url.host.strip("[]"), url.port), _CONNECT_SECONDS).close()
