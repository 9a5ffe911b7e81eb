"""What this machine and installation can run."""

import importlib.metadata
import os
import platform
import shutil
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement

from kspeech import __version__
from kspeech.evals.models import read_entry
from kspeech.evals.models.interface import ModelEntry
from kspeech.runtime.cache import cache_folder
from kspeech.settings import Profile, bundled_names, has_cuda, load_profile

_EXTRAS_FOR_DEVELOPERS = ("dev", "bench")


@dataclass(frozen=True)
class Diagnosis:
    machine: dict[str, str]
    profile: Profile
    missing: dict[str, list[str]]
    """For each extra, its packages that are not installed."""
    models: dict[str, str]
    """For each bundled model, whether it can run here, or what it needs."""


def doctor(*, profile: str | Path | None = None) -> Diagnosis:
    """`kspeech doctor`. It loads no model and sends nothing."""
    chosen, missing, gpus = load_profile(profile), _missing_by_extra(), _gpus()
    machine = {
        "kspeech": __version__,
        "Python": f"{platform.python_version()} on {platform.system()} {platform.machine()}",
        "CPU": f"{os.process_cpu_count()} cores",
        "GPU": ", ".join(gpus) or "no CUDA device",
        "Cache": f"{cache_folder()} ({shutil.disk_usage(cache_folder()).free / 2**30:.0f} GiB free)",
    }
    extra = "gpu" if chosen.device == "cuda" else "cpu"
    models = {name: _readiness(read_entry(name), extra, missing, bool(gpus)) for name in bundled_names("models")}
    return Diagnosis(machine, chosen, missing, models)


def _gpus() -> list[str]:
    if not has_cuda():
        return []
    import torch

    cards = map(torch.cuda.get_device_properties, range(torch.cuda.device_count()))
    return [f"{card.name} ({card.total_memory / 2**30:.0f} GiB)" for card in cards]


def _missing_by_extra() -> dict[str, list[str]]:
    package = importlib.metadata.distribution("kspeech")
    optional = [(each, each.marker) for each in map(Requirement, package.requires or ()) if each.marker]

    def missing(extra: str) -> list[str]:
        names = []
        for requirement, marker in optional:
            if marker.evaluate({"extra": extra}) and not marker.evaluate({"extra": ""}):
                if requirement.name == "kspeech":
                    names += [name for included in requirement.extras for name in missing(included)]
                elif not any(importlib.metadata.distributions(name=requirement.name)):
                    names.append(requirement.name)
        return names

    extras = package.metadata.get_all("Provides-Extra") or []
    return {extra: missing(extra) for extra in extras if extra not in _EXTRAS_FOR_DEVELOPERS}


def _readiness(entry: ModelEntry, extra: str, missing: dict[str, list[str]], has_gpu: bool) -> str:
    if entry.backend == "served":
        return "needs its server: --base-url"
    extra = entry.backend if entry.backend in missing else extra
    if missing.get(extra):
        return f"needs the '{extra}' extra" + ("" if entry.backend == "cascade" else ", or a server: --base-url")
    return "ready" if has_gpu or entry.backend == "cascade" else "very slow without a GPU; or serve it: --base-url"
