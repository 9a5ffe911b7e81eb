"""OpenAI's own implementation of Whisper, on the same weights, as the reference for the faster engines."""

from collections.abc import Sequence

import torch

from kspeech.audio.recognition.decoding import token_budget
from kspeech.audio.recognition.speech import Heard, Speech
from kspeech.errors import needs_extra
from kspeech.records import Device
from kspeech.runtime.local.checkpoint import Checkpoint
from kspeech.runtime.local.weights import Weights

with needs_extra("reference", "The recognizer engine 'openai-whisper'"):
    import whisper

_OPENAI_NAMES = {
    "model.": "",
    "layers.": "blocks.",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "final_layer_norm": "mlp_ln",
    "_layer_norm": "_ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
}
_DIMENSIONS = {
    "n_mels": "num_mel_bins",
    "n_vocab": "vocab_size",
    "n_audio_ctx": "max_source_positions",
    "n_audio_state": "d_model",
    "n_audio_head": "encoder_attention_heads",
    "n_audio_layer": "encoder_layers",
    "n_text_ctx": "max_target_positions",
    "n_text_state": "d_model",
    "n_text_head": "decoder_attention_heads",
    "n_text_layer": "decoder_layers",
}


class ReferenceWhisper:
    def __init__(self, weights: Weights, device: Device) -> None:
        dimensions = whisper.ModelDimensions(**{name: weights.config[key] for name, key in _DIMENSIONS.items()})
        tensors = Checkpoint(weights.folder)
        state = {
            _openai_name(name): torch.tensor(tensors.floats(name)) for name in tensors if name.startswith("model.")
        }
        self._model = whisper.Whisper(dimensions)
        self._model.load_state_dict(state, assign=True)
        self._model.to(device)
        self._device = device

    def listen(self, windows: Sequence[Speech]) -> list[Heard]:
        return [self._hear(window) for window in windows]

    def _hear(self, window: Speech) -> Heard:
        samples, budget = whisper.pad_or_trim(window.sound.samples), token_budget(window.sound.seconds)
        features = whisper.log_mel_spectrogram(samples, self._model.dims.n_mels, device=self._device)
        options = whisper.DecodingOptions(
            language=window.language, without_timestamps=True, sample_len=budget, fp16=self._device == "cuda"
        )
        result = whisper.decode(self._model, features, options)
        return Heard(result.text, len(result.tokens) >= budget, result.avg_logprob, result.no_speech_prob)


def _openai_name(name: str) -> str:
    for ours, theirs in _OPENAI_NAMES.items():
        name = name.replace(ours, theirs)
    return name
