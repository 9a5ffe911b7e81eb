"""The loss of a tuning on a sentence, and gradient descent on it."""

import itertools
import math
import os
import random
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kspeech.audio.sound import Sound
from kspeech.audio.voices import Delivery, Voice
from kspeech.audio.voices.kokoro.graphs import SAMPLE_RATE, Graphs
from kspeech.audio.voices.kokoro.reading import Reading, phones_of, plan_reading
from kspeech.audio.voices.kokoro.tuning import Tuning
from voice_tuning.decoder import Decoder
from voice_tuning.hearing import Example, Listener, VocoderStandIn, at_positions, log_mel

_SOUND_LEADS_BY_MELS = 5
_SILENCES = ("edge", ",", ".", "?", "!")
_STRETCH_RATE = 0.3
_PULL_BACK = 0.1
_WIDEST_STRETCH = 0.5


@dataclass(frozen=True)
class Sentence:
    written: str
    spoken: str

    @property
    def target(self) -> str:
        """Without the marks that a listener could not hear. The last mark makes a stray sound at the end cost."""
        return re.sub(r"[\"'“”‘’]", "", self.written).strip(" .?!") + ("?" if self.spoken.endswith("?") else ".")


class Studio:
    def __init__(self, graphs: Graphs, listener: Listener) -> None:
        self.graphs, self.listener = graphs, listener
        self.decoder = Decoder(graphs.folder / "sound.onnx")
        self.stand_in = VocoderStandIn().requires_grad_(False).eval()

    def reading(self, sentence: Sentence, voice: Voice, tuning: Tuning, speed: float = 1.0) -> Reading:
        phones = phones_of(sentence.spoken, "ko", tuning)
        return plan_reading(sentence.spoken, phones, "ko", Delivery(voice, speed=speed), tuning, self.graphs)

    def example(self, reading: Reading, samples: np.ndarray) -> Example:
        inputs = self._vocoder_inputs(reading, torch.tensor(reading.offsets))
        return Example(*inputs, log_mel(Sound(samples, SAMPLE_RATE)))

    def mel(self, reading: Reading, offsets: Tensor | None = None) -> Tensor:
        return self.stand_in(
            *self._vocoder_inputs(reading, torch.tensor(reading.offsets) if offsets is None else offsets)
        )

    def _vocoder_inputs(self, reading: Reading, offsets: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        prosody = reading.prosody
        frames, pitch, energy, timbre = map(
            torch.tensor, (prosody.frames, prosody.pitch, prosody.energy, reading.style[:128])
        )
        embedded = self.decoder.embeddings[self.graphs.ids(reading.phones.symbols)[0]] + offsets
        return self.decoder(embedded, frames, pitch, energy, timbre), pitch, timbre

    def gradients(self, sentence: Sentence, reading: Reading) -> tuple[float, Tensor, Tensor]:
        """The loss, and its slope for each symbol's embedding and for the logarithm of its duration."""
        offsets = torch.tensor(reading.offsets, requires_grad=True)
        stretches = torch.zeros(len(offsets), requires_grad=True)
        mel = _restretched(self.mel(reading, offsets), torch.tensor(reading.prosody.frames), stretches)
        # Noise and a changing level keep the descent from cues that only one listener would find.
        loss = self.listener.loss(mel + 0.15 * torch.randn_like(mel) + random.uniform(-0.4, 0.4), sentence.target)
        return loss.item(), *torch.autograd.grad(loss, [offsets, stretches])


def _restretched(mel: Tensor, frames: Tensor, stretches: Tensor) -> Tensor:
    """`mel` as it is, with the slope that it would have if symbols took time from each other."""
    each = functional.pad(stretches.repeat_interleave(frames * 5)[::2], (0, _SOUND_LEADS_BY_MELS))
    each = each[_SOUND_LEADS_BY_MELS:][: mel.shape[1]]
    delay = (each - each.mean()).cumsum(0)
    steps = torch.arange(mel.shape[1])
    slope = (at_positions(mel, steps + 1.0) - at_positions(mel, steps - 1.0)).detach() / 2
    return mel - slope * delay


class _Steps:
    """Adam, with one scale for each slot, so that a step keeps the direction of the slope."""

    def __init__(self) -> None:
        self._state: dict[str, tuple[Tensor, float, int]] = {}

    def __call__(self, slot: str, slope: Tensor) -> Tensor:
        mean, square, count = self._state.get(slot, (0 * slope, 0.0, 0))
        mean, square, count = 0.7 * mean + 0.3 * slope, 0.98 * square + 0.02 * slope.square().sum().item(), count + 1
        self._state[slot] = mean, square, count
        return -mean / (math.sqrt(square / (1 - 0.98**count)) + 1e-12)


def on_all_cores[T](function: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
    """A sentence to a core is faster than the cores sharing each."""
    with ThreadPoolExecutor(os.process_cpu_count(), initializer=torch.set_num_threads, initargs=[1]) as pool:
        return list(pool.map(function, *arguments))


def descend(
    studio: Studio, tuning: Tuning, sentences: Sequence[Sentence], count: int, rates: tuple[float, float]
) -> None:
    """Move each slot's embedding, among the blends of Kokoro's own symbols, and its duration."""
    symbols = studio.decoder.embeddings[studio.graphs.ids(studio.graphs.symbols)[0]]
    symbols = symbols - symbols.mean(0)
    blend_step, stretch_step = _Steps(), _Steps()
    losses: list[float] = []
    updating = threading.Lock()

    def step(sentence: Sentence, voice: Voice, rate: float) -> None:
        reading = studio.reading(sentence, voice, tuning, random.uniform(0.95, 1.1))
        loss, of_offsets, of_stretches = studio.gradients(sentence, reading)
        # One sentence that the listener cannot follow must not outweigh the rest.
        of_blends, of_stretches = (slope / slope.norm() for slope in (of_offsets @ symbols.T, of_stretches))
        slots, kept = np.array(reading.phones.slots), 1 - rate * _PULL_BACK
        with updating:
            for slot in dict.fromkeys(reading.phones.slots):
                if slot.partition("/")[0] in _SILENCES:
                    continue
                own = torch.tensor(slots == slot)
                move = rate * (blend_step(slot, of_blends[own].sum(0)) @ symbols).numpy()
                longer = _STRETCH_RATE * rate * stretch_step(slot, of_stretches[own].sum()).item()
                stretch = kept * tuning.stretches.get(slot, 0.0) + longer
                tuning.offsets[slot] = kept * tuning.offsets.get(slot, 0 * move) + move
                tuning.stretches[slot] = max(-_WIDEST_STRETCH, min(stretch, _WIDEST_STRETCH))
            losses.append(loss)
            if len(losses) % 50 == 0:
                print(f"{len(losses)} sentences: loss {np.mean(losses[-50:]):.3f}", flush=True)

    shuffled = itertools.cycle(random.sample(sentences, len(sentences)))
    on_all_cores(step, shuffled, itertools.cycle(tuning.settings.voices), np.linspace(*rates, count).tolist())
