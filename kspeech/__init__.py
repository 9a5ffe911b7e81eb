"""Build Korean speech benchmarks and measure a speech model's English-Korean gap.

Each command is a function here. They are imported on first use, which keeps the command line quick to start.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kspeech.api.benches import benches as benches
    from kspeech.api.build import build as build
    from kspeech.api.check import check as check
    from kspeech.api.choices import Completion as Completion
    from kspeech.api.choices import Judge as Judge
    from kspeech.api.choices import Model as Model
    from kspeech.api.demo import demo as demo
    from kspeech.api.doctor import doctor as doctor
    from kspeech.api.evaluate import evaluate as evaluate
    from kspeech.api.export import export as export
    from kspeech.api.filter import filter_items as filter_items
    from kspeech.api.normalize import normalize as normalize
    from kspeech.api.plant import plant as plant
    from kspeech.api.report import report as report
    from kspeech.api.review import decisions_from_sheet as decisions_from_sheet
    from kspeech.api.review import drafts_to_sheet as drafts_to_sheet
    from kspeech.api.review import review as review
    from kspeech.api.score import score as score
    from kspeech.api.speak import speak as speak
    from kspeech.api.status import status as status
    from kspeech.api.suspects import suspects as suspects
    from kspeech.api.tag import tag as tag
    from kspeech.api.voice_share import voice_share as voice_share

__version__ = "0.2.0"

_MODULES = {
    "Completion": "choices",
    "Judge": "choices",
    "Model": "choices",
    "benches": "benches",
    "build": "build",
    "check": "check",
    "decisions_from_sheet": "review",
    "demo": "demo",
    "doctor": "doctor",
    "drafts_to_sheet": "review",
    "evaluate": "evaluate",
    "export": "export",
    "filter_items": "filter",
    "normalize": "normalize",
    "plant": "plant",
    "report": "report",
    "review": "review",
    "score": "score",
    "speak": "speak",
    "status": "status",
    "suspects": "suspects",
    "tag": "tag",
    "voice_share": "voice_share",
}


def __dir__() -> list[str]:
    return [*_MODULES, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'kspeech' has no attribute {name!r}")
        return getattr(importlib.import_module(f"kspeech.api.{_MODULES[name]}"), name)
