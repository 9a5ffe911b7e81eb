"""Text models, for the agents, the judge and the cascade."""

from functools import partial

from kspeech.records import Device
from kspeech.runtime.request import Request
from kspeech.runtime.text_models.completion import Completion, TextModel
from kspeech.runtime.text_models.remote import RemoteTextModel
from kspeech.settings import Engine, look_up
from kspeech.workers import Remote, Workers

__all__ = ["Completion", "Request", "TextModel", "open_text_model"]

ENGINES = {
    "served": "kspeech.runtime.text_models.served:ServedTextModel",
    "onnx": "kspeech.runtime.text_models.local:LocalTextModel",
    "transformers": "kspeech.runtime.text_models.local:LocalTextModel",
}


def open_text_model(engine: Engine, device: Device = "cpu", workers: Workers | None = None) -> TextModel:
    if workers and not engine.base_url:
        return RemoteTextModel(Remote(partial(open_text_model, engine, device), workers, device))
    model: TextModel = look_up(ENGINES, engine.engine, "text model engine")(engine, device)
    return model
