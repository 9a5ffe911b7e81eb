"""How a caller of `evaluate` and `score` names a model and a judge when a name alone is not enough."""

from dataclasses import dataclass
from pathlib import Path

from kspeech.text_models import Completion as Completion


@dataclass(frozen=True)
class Model:
    name: str
    """A bundled name, a YAML file, `FILE.py:Class`, or a name that the server knows."""
    weights: str | None = None
    """A hub id or folder to use in place of the entry's."""
    max_seconds: float | None = None
    """The longest clip that the model hears whole, in place of the entry's."""
    truncate: bool = False
    """Send the start of a longer clip instead of skipping it."""
    max_tokens: int | None = None
    """A fixed reply budget in English; Korean gets three times as much. Without one, cut replies get more."""
    batch_size: int | None = None
    timeout: float = 300.0
    trust_remote_code: bool = False


@dataclass(frozen=True)
class Judge:
    name: str
    """`local` for the profile's text model, a hub id or folder, or a name that the server knows."""
    base_url: str | None = None
    """The judge's own server. Without it, the judge is on the model's server, if there is one."""
    label_errors: bool = False
    """Also have the judge say why each wrong reply is wrong."""
    verdicts: str | Path | None = None
    """People's verdicts on a sample, to measure the judge against."""
    timeout: float = 300.0
