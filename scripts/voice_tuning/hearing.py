"""A cheap, differentiable ear: a stand-in for Kokoro's vocoder, and a small Whisper's loss on the true text."""

from collections.abc import Sequence
from dataclasses import dataclass

import librosa
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import WhisperForConditionalGeneration, WhisperTokenizer

from kspeech.audio.sound import SPEECH_RATE, Sound

_FILTERS = torch.tensor(librosa.filters.mel(sr=SPEECH_RATE, n_fft=400, n_mels=80))
_DECODER_STEPS_PER_MEL = 0.8
_RANGE = 7.0
_SILENCE_AFTER = 30


def log_mel(sound: Sound) -> Tensor:
    samples = torch.tensor(np.ascontiguousarray(sound.at_rate(SPEECH_RATE).samples))
    power = torch.stft(samples, 400, 160, window=torch.hann_window(400), return_complex=True).abs().square()
    mel = (_FILTERS @ power[:, :-1]).clamp(min=1e-10).log10()
    return mel.maximum(mel.max() - _RANGE)


def at_positions(values: Tensor, positions: Tensor) -> Tensor:
    """Linear interpolation along the last axis, differentiable in the positions too."""
    positions = positions.clamp(0, values.shape[-1] - 1.001)
    below = positions.detach().long()
    return torch.lerp(values[..., below], values[..., below + 1], positions - below)


@dataclass(frozen=True)
class Example:
    """What the real vocoder was given, and what it made."""

    features: Tensor
    pitch: Tensor
    timbre: Tensor
    mel: Tensor


class VocoderStandIn(nn.Module):
    """Predicts the spectrogram of the vocoder's output at a hundredth of its cost."""

    def __init__(self, width: int = 256) -> None:
        super().__init__()
        self.context = nn.Conv1d(512, width, 3, padding=1)
        self.voice = nn.Linear(128, width)
        self.harmonics = nn.Linear(80, width)
        self.hidden = nn.Linear(width, width)
        self.mel = nn.Linear(2 * width, 160)

    def forward(self, features: Tensor, pitch: Tensor, timbre: Tensor) -> Tensor:
        positions = torch.arange(int(len(pitch) / _DECODER_STEPS_PER_MEL)) * _DECODER_STEPS_PER_MEL - 0.5
        features = functional.dropout(functional.instance_norm(features[None])[0], 0.1, self.training)
        comb = _comb(at_positions(pitch, positions))
        x = at_positions(self.context(features), positions).T + self.voice(timbre) + self.harmonics(comb)
        envelope, depth = self.mel(torch.cat([x, functional.gelu(self.hidden(functional.gelu(x)))], 1)).chunk(2, 1)
        return (envelope + depth * comb - 2).T

    def fit(self, examples: Sequence[Example], epochs: int) -> float:
        """Gives the last epoch's mean error, in decibels."""
        optimizer = torch.optim.AdamW(self.requires_grad_().train().parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 2e-3, total_steps=epochs * len(examples))
        errors = []
        for _ in range(epochs):
            for place in torch.randperm(len(examples)):
                error = self.error(examples[place])
                optimizer.zero_grad()
                error.backward()
                optimizer.step()
                schedule.step()
                errors.append(error.item())
        self.requires_grad_(False).eval()
        return float(np.mean(errors[-len(examples) :]))

    def error(self, example: Example) -> Tensor:
        mel = self(example.features, example.pitch, example.timbre)
        length = min(mel.shape[1], example.mel.shape[1])
        return 10 * (mel[:, :length] - example.mel[:, :length]).abs().mean()


def _comb(pitch: Tensor) -> Tensor:
    """How far each mel band lies above or below the envelope, for a voice of this pitch."""
    hertz, spacing = torch.arange(201) * 40.0, pitch.clamp(min=50)[:, None]
    from_harmonic = hertz - (hertz / spacing).round().clamp(min=1) * spacing
    peaks = torch.exp(-0.5 * (from_harmonic / 24) ** 2) + 0.01
    bands = (peaks @ _FILTERS.T / _FILTERS.sum(1) / peaks.mean(1, keepdim=True)).log10()
    return bands * (pitch[:, None] > 50)


class Listener:
    """Hears only as much of its 30 s window as the clip fills."""

    def __init__(self, name: str) -> None:
        self._whisper = WhisperForConditionalGeneration.from_pretrained(name, dtype=torch.float32)
        self._whisper.requires_grad_(False).eval()
        self._tokenizer = WhisperTokenizer.from_pretrained(name, language="ko", task="transcribe")

    def loss(self, mel: Tensor, text: str) -> Tensor:
        """Nats per character of `text`."""
        floor = mel.max().detach() - _RANGE
        mel = torch.cat([mel.maximum(floor), floor.expand(len(mel), _SILENCE_AFTER)], dim=1)
        encoder = self._whisper.model.encoder
        x = functional.gelu(encoder.conv2(functional.gelu(encoder.conv1((mel[None] + 4) / 4)))).mT
        x = x + encoder.embed_positions.weight[: x.shape[1]]
        for layer in encoder.layers:
            x = layer(x, None)
        tokens, prompt = torch.tensor(self._tokenizer(f" {text}").input_ids[:-1]), len(self._tokenizer.prefix_tokens)
        heard = (encoder.layer_norm(x),)
        logits = self._whisper(encoder_outputs=heard, decoder_input_ids=tokens[None, :-1], use_cache=False).logits[0]
        return functional.cross_entropy(logits[prompt - 1 :], tokens[prompt:], reduction="sum") / len(text)
