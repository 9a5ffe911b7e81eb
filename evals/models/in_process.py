"""What the back ends that load a speech model's weights share."""

from typing import Any, Literal

from kspeech.errors import BadInput
from kspeech.evals.models.interface import ModelEntry, ModelOptions
from kspeech.runtime.local.weights import MODEL_FILES, Weights


class InProcessModel:
    order: Literal["by-length"] = "by-length"
    concurrency = 1

    def __init__(self, entry: ModelEntry, model_options: ModelOptions) -> None:
        if not entry.model:
            raise BadInput(f"The model '{entry.name}' needs `model`: a hub id or a folder.")
        if entry.remote_code and not model_options.trust_remote_code:
            raise BadInput(
                f"The model '{entry.name}' runs Python code from {entry.model}. "
                "Read that code, then add --trust-remote-code."
            )
        files = (*MODEL_FILES, "*.py") if model_options.trust_remote_code else MODEL_FILES
        self._entry, self._model_options, self._device = entry, model_options, model_options.device
        self._weights = Weights(entry.model, entry.revision, files)

    @property
    def identity(self) -> dict[str, Any]:
        return {"weights": self._weights.version, "device": self._device}
