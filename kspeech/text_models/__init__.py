"""Text models, for the agents, the judge and the cascade."""

from functools import partial

from kspeech.settings import Device, Engine, look_up
from kspeech.text_models.chat import Completion, TextModel
from kspeech.text_models.request import Request
from kspeech.text_models.spread import SpreadTextModel
from kspeech.workers import Remote, Workers

__all__ = ["Completion", "Request", "TextModel", "open_text_model"]

ENGINES = {
    "served": "kspeech.text_models.served:ServedTextModel",
    "onnx": "kspeech.text_models.local:OnnxTextModel",
    "transformers": "kspeech.text_models.local:TransformersTextModel",
}


def open_text_model(engine: Engine, device: Device = "cpu", workers: Workers | None = None) -> TextModel:
    if workers and not engine.base_url:
        return SpreadTextModel(Remote(partial(open_text_model, engine, device), workers, device))
    model: TextModel = look_up(ENGINES, engine.engine, "text model engine")(engine, device)
    return model
