"""A set of Ray actors. Each call goes to the least busy, and to another if that one dies."""

import math
import os
import socket
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import OutOfMemoryError, RayActorError, RayError

from kspeech import __version__
from kspeech.errors import BadInput, CallFailed, KspeechError, ModelUnavailable
from kspeech.progress import say
from kspeech.records import Device
from kspeech.workers import parcels
from kspeech.workers.cluster import Cluster
from kspeech.workers.threads import MAX_CONCURRENCY
from kspeech.workers.worker import Worker

_TRIES = 3
_GATHERING_SECONDS = 30
_PATIENCE_SECONDS = 600
_OWN_VARIABLES = ("KSPEECH_", "HF_", "OPENAI_API_KEY")


class Pool:
    def __init__(self, cluster: Cluster, count: int, device: Device) -> None:
        if device == "cuda" and count > cluster.gpus:
            raise BadInput(
                f"Each worker needs a GPU of its own, and Ray has {cluster.gpus} for {count}. "
                "Lower --workers, or use --profile cpu."
            )
        if not cluster.cores:
            raise BadInput("No machine of the Ray cluster offers a CPU.")
        self.device, cores = device, sum(cluster.cores)
        self._threads = max(1, min(cores // count, *cluster.cores))
        self._actor_class: Any = ray.remote(
            num_cpus=math.floor(1000 / math.ceil(count / cores)) / 1000,
            num_gpus=int(device == "cuda"),
            max_concurrency=MAX_CONCURRENCY,
            scheduling_strategy="SPREAD",
        )(Worker)
        self._changed = threading.Condition()
        self._actors: list[Any] = []
        self._calls: Counter[Any] = Counter()
        """Those under way, for each actor that is ready."""
        self._reserved: set[Any] = set()
        self._stopped: KspeechError | None = None
        say(f"Starting {count} worker{'s' * (count > 1)}.")
        for _ in range(count):
            self._add()
        with self._changed:
            # Otherwise the first to be ready would be given all of the first calls.
            if not self._changed.wait_for(lambda: len(self._calls) == count or self._stopped, _GATHERING_SECONDS):
                say(f"{len(self._calls)} of {count} workers are ready. The others join when the cluster has room.")

    def call(self, recipe: bytes, job: Callable[[Any], Any]) -> Any:
        parcel = parcels.packed(job)
        for attempt in range(1, _TRIES + 1):
            # Otherwise a call that kills its worker would take the calls beside it along every time.
            with self._turn(alone=attempt == _TRIES) as actor:
                try:
                    return parcels.outcome_of(ray.get(actor.run.remote(recipe, parcel)))
                except RayActorError, OutOfMemoryError:
                    self._replace(actor)
        raise CallFailed(f"{_TRIES} workers in a row died during this call. They may have run out of memory.")

    def close(self) -> None:
        self._stop(ModelUnavailable("The workers have been stopped."))
        for actor in self._actors:
            ray.kill(actor)

    @contextmanager
    def _turn(self, *, alone: bool) -> Iterator[Any]:
        with self._changed:
            actor = self._least_busy()
            while alone and not self._reserve(actor):
                actor = self._least_busy()
            self._calls[actor] += 1
        try:
            yield actor
        finally:
            with self._changed:
                if actor in self._calls:
                    self._calls[actor] -= 1
                if alone:
                    self._reserved.discard(actor)
                self._changed.notify_all()

    def _least_busy(self) -> Any:
        while not (self._stopped or (free := self._calls.keys() - self._reserved)):
            if not (self._changed.wait(_PATIENCE_SECONDS) or self._calls):
                raise ModelUnavailable(f"The Ray cluster has had no room for a worker for {_PATIENCE_SECONDS} s.")
        if self._stopped:
            raise self._stopped
        return min(free, key=self._calls.__getitem__)

    def _reserve(self, actor: Any) -> bool:
        """Wait for its other calls to end. False if it died meanwhile."""
        self._reserved.add(actor)
        self._changed.wait_for(lambda: not self._calls[actor] or self._stopped)
        return actor in self._calls and not self._stopped

    def _replace(self, actor: Any) -> None:
        with self._changed:
            if self._calls.pop(actor, None) is None or self._stopped:
                return
            say("A worker was lost. Its work is being done again, and another is starting.")
            ray.kill(actor)
            self._add()

    def _add(self, tries: int = _TRIES) -> None:
        with self._changed:
            if not self._stopped:
                self._actors.append(actor := self._actor_class.remote())
                threading.Thread(target=self._admit, args=(actor, tries), daemon=True).start()

    def _admit(self, actor: Any, tries: int) -> None:
        try:
            host, version = ray.get(actor.introduce.remote())
            if version != __version__:
                return self._stop(BadInput(f"{host} has kspeech {version}, and this machine has {__version__}."))
            ray.get(actor.settle.remote(Path.cwd(), self._environment_for(host)))
        except RayError as error:
            if tries > 1:
                return self._add(tries - 1)
            cause = str(error).strip().rpartition("\n")[2]
            return self._stop(ModelUnavailable(f"A worker could not start. Is kspeech on every machine? {cause}"))
        with self._changed:
            self._calls[actor] = 0
            return self._changed.notify_all()

    def _environment_for(self, host: str) -> dict[str, str]:
        """Keys do not leave this machine: a worker elsewhere has its own, and its own cache."""
        own = {name: value for name, value in os.environ.items() if name.startswith(_OWN_VARIABLES)}
        return {"OMP_NUM_THREADS": str(self._threads)} | (own if host == socket.gethostname() else {})

    def _stop(self, reason: KspeechError) -> None:
        with self._changed:
            self._stopped = self._stopped or reason
            self._changed.notify_all()
