"""The workers that the user asked for, and an engine's copies on them. Ray is imported only when it is needed."""

import importlib.util
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from kspeech.errors import BadInput, ModelUnavailable, needs_extra

if TYPE_CHECKING:
    from kspeech.records import Device
    from kspeech.workers.cluster import Cluster
    from kspeech.workers.pool import Pool

MAX_WORKERS = 1024


class RemoteEngine(Protocol):
    @property
    def identity(self) -> object:
        """A worker whose copy has another identity is refused, since its results would differ."""

    @property
    def concurrency(self) -> int:
        """How many calls one copy takes at once."""


class Workers:
    """None starts until the first call, so repeating finished work starts none."""

    def __init__(self, count: int | None, address: str | None) -> None:
        self.address, self._count = address, count
        self._lock = threading.RLock()
        self._cluster: Cluster | None = None
        self._pool: Pool | None = None
        self._closed = False

    def count(self, device: Device) -> int:
        """By default one for each of the cluster's GPUs, or on the CPU for each of its machines."""
        return self._count or (self.cluster.gpus if device == "cuda" else len(self.cluster.cores)) or 1

    @property
    def cluster(self) -> Cluster:
        from kspeech.workers.cluster import Cluster

        with self._lock:
            self._cluster = self._cluster or Cluster(self.address)
            return self._cluster

    def pool(self, device: Device) -> Pool:
        from kspeech.workers.pool import Pool

        with self._lock:
            if self._closed:
                raise ModelUnavailable("The workers have been stopped.")
            # A served model's workers hold no GPU, and the judge that follows it may need them to.
            if self._pool and self._pool.device != device:
                self._pool.close()
                self._pool = None
            self._pool = self._pool or Pool(self.cluster, self.count(device), device)
            return self._pool

    def close(self) -> None:
        self._closed = True
        with self._lock:
            if self._pool:
                self._pool.close()
            if self._cluster:
                self._cluster.close()


@contextmanager
def using_workers(count: int | None, address: str | None) -> Iterator[Workers | None]:
    """None when the work stays in this process."""
    if count is not None and not 1 <= count <= MAX_WORKERS:
        raise BadInput(f"--workers must be 1 to {MAX_WORKERS}.")
    if not address and count in (None, 1):
        yield None
        return
    with needs_extra("ray", "Working with --workers or --ray"):
        if not importlib.util.find_spec("ray"):
            raise ModuleNotFoundError(name="ray")
    workers = Workers(count, address)
    try:
        yield workers
    finally:
        workers.close()


class Remote[E: RemoteEngine]:
    """One copy of an engine on each worker. `open_engine` must pickle, and must load no weights by itself."""

    def __init__(self, open_engine: Callable[[], E], workers: Workers, device: Device) -> None:
        self.local = open_engine()
        """A copy to describe the engine with. It is never asked to work."""
        self.copies = workers.count(device)
        self._open_engine, self._workers, self._device = open_engine, workers, device

    def call[Result](self, job: Callable[[E], Result]) -> Result:
        """Run `job` on the least busy copy. Any file that it names by a Path travels with it."""
        result: Result = self._workers.pool(self._device).call(self._recipe, job)
        return result

    @cached_property
    def _recipe(self) -> bytes:
        return pickle.dumps((self._open_engine, self.local.identity))
