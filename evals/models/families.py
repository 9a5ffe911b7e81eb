"""What differs between the speech models that transformers runs: how each is loaded and how it takes a question."""

import base64
import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import transformers

from kspeech.audio.sound import Sound
from kspeech.errors import needs_extra
from kspeech.local.torch_models import load_model
from kspeech.local.weights import Weights
from kspeech.settings import Device
from kspeech.text_models import Request

type Messages = list[dict[str, Any]]


class Family:
    """Any model with a chat template that takes audio. The subclasses know their models' traps."""

    model_class: ClassVar[str] = "AutoModelForMultimodalLM"

    def __init__(self, weights: Weights, *, trust_remote_code: bool) -> None:
        self._weights, self._trust = weights, {"trust_remote_code": trust_remote_code}
        self.processor = self._load_processor()
        self.rate: int = self.processor.feature_extractor.sampling_rate

    @property
    def longest_seconds(self) -> float:
        """Past this, the processor would drop the rest of a clip without an error."""
        return float(getattr(self.processor.feature_extractor, "chunk_length", math.inf))

    def load_model(self, device: Device, *, vision: bool) -> Any:
        return load_model(getattr(transformers, self.model_class), self._weights, device, **self._trust)

    def encode(self, request: Request, sound: Sound | None, images: Sequence[Any]) -> dict[str, Any]:
        """One request's tensors, given its decoded files. `sound` is at `rate`."""
        media = [*([self._audio_part(sound)] if sound else []), *({"type": "image", "image": one} for one in images)]
        return dict(self._apply_template(request.messages(media), sound))

    def _load_processor(self) -> Any:
        return transformers.AutoProcessor.from_pretrained(self._weights.folder, **self._trust)

    def _audio_part(self, sound: Sound) -> dict[str, Any]:
        return {"type": "audio", "audio": sound.samples}

    def _audio_settings(self, sound: Sound) -> dict[str, Any]:
        return {}

    def _apply_template(self, messages: Messages, sound: Sound | None) -> Any:
        return self.processor.apply_chat_template(
            messages,
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
            sanitize_control_tokens=True,
            processor_kwargs={"audio_kwargs": self._audio_settings(sound)} if sound else {},
        )


class Qwen2Audio(Family):
    model_class = "Qwen2AudioForConditionalGeneration"

    def load_model(self, device: Device, *, vision: bool) -> Any:
        model = super().load_model(device, vision=vision)
        for module in model.modules():
            if type(module).__name__ == "Qwen2AudioEncoderLayer":
                module.register_forward_pre_hook(_without_padding)
        return model


def _without_padding(layer: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """The encoder pads each clip to 30 s, and then neither attends to the padding nor passes it on."""
    states, mask, *others = arguments
    if mask is None or mask.is_floating_point():
        return arguments
    heard = int(mask[:, 0, 0].sum(dim=-1).max())
    return states[:, :heard], mask[:, :, :heard, :heard], *others


class AudioFlamingo3(Family):
    model_class = "AudioFlamingo3ForConditionalGeneration"

    @property
    def longest_seconds(self) -> float:
        return float(self.processor.max_audio_len)


class Qwen25Omni(Family):
    """The Thinker alone: the full class would also make speech, and has a reply budget of its own."""

    model_class = "Qwen2_5OmniThinkerForConditionalGeneration"
    processor_class: ClassVar[str] = "Qwen2_5OmniProcessor"
    longest_seconds = math.inf

    def _load_processor(self) -> Any:
        class WithoutVideo(getattr(transformers, self.processor_class)):  # type: ignore[misc]
            """The video processor needs torchvision, and no item has video."""

            def check_argument_for_proper_class(self, name: str, argument: object) -> Any:
                return None if name == "video_processor" else super().check_argument_for_proper_class(name, argument)

        return WithoutVideo.from_pretrained(self._weights.folder, video_processor="unused", **self._trust)

    def _audio_settings(self, sound: Sound) -> dict[str, Any]:
        """By default every clip is padded, or cut, to 300 seconds."""
        return {"max_length": (math.ceil(sound.seconds) + 1) * self.rate}


class Qwen3Omni(Qwen25Omni):
    model_class = "Qwen3OmniMoeThinkerForConditionalGeneration"
    processor_class = "Qwen3OmniMoeProcessor"

    def _audio_settings(self, sound: Sound) -> dict[str, Any]:
        return {"truncation": False}

    def _audio_part(self, sound: Sound) -> dict[str, Any]:
        """The encoder reads a clip of under a second differently when a longer one is in its batch."""
        return {"type": "audio", "audio": np.pad(sound.samples, (0, max(self.rate - len(sound.samples), 0)))}


class Voxtral(Family):
    model_class = "VoxtralForConditionalGeneration"
    longest_seconds = math.inf

    def _load_processor(self) -> Any:
        with needs_extra("gpu", "Voxtral"):
            import mistral_common  # noqa: F401
        # AutoProcessor may choose a tokenizer that knows nothing of audio.
        folder = self._weights.folder
        features = transformers.WhisperFeatureExtractor.from_pretrained(folder)
        return transformers.VoxtralProcessor(features, transformers.MistralCommonBackend.from_pretrained(folder))

    def _audio_part(self, sound: Sound) -> dict[str, Any]:
        return {"type": "audio", "base64": base64.b64encode(sound.encoded()).decode()}

    def _apply_template(self, messages: Messages, sound: Sound | None) -> Any:
        return self.processor.apply_chat_template(messages)


class _NoVisionConfig(transformers.Gemma3nVisionConfig):  # type: ignore[misc]
    model_type = "kspeech_no_vision"


class _NoVision(transformers.PreTrainedModel):  # type: ignore[misc]
    config_class = _NoVisionConfig


transformers.AutoModel.register(_NoVisionConfig, _NoVision)


class Gemma3n(Family):
    model_class = "Gemma3nForConditionalGeneration"
    longest_seconds = 30.0

    def load_model(self, device: Device, *, vision: bool) -> Any:
        """Its vision tower needs timm and torchvision, so it is built only for a run with images."""
        if vision:
            with needs_extra("gpu", "Showing images to Gemma 3n"):
                import timm  # noqa: F401
            return super().load_model(device, vision=vision)
        config = transformers.AutoConfig.from_pretrained(self._weights.folder, **self._trust)
        sizes = ("hidden_size", "vocab_size", "vocab_offset", "rms_norm_eps")
        config.vision_config = _NoVisionConfig(**{name: getattr(config.vision_config, name) for name in sizes})
        return load_model(getattr(transformers, self.model_class), self._weights, device, config=config)


FAMILIES: dict[str, type[Family]] = {
    "qwen2_audio": Qwen2Audio,
    "qwen2_5_omni": Qwen25Omni,
    "qwen2_5_omni_thinker": Qwen25Omni,
    "qwen3_omni_moe": Qwen3Omni,
    "qwen3_omni_moe_thinker": Qwen3Omni,
    "audioflamingo3": AudioFlamingo3,
    "voxtral": Voxtral,
    "gemma3n": Gemma3n,
}
"""By the `model_type` in a checkpoint's config.json."""
