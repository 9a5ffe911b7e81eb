"""Deliberate changes to a sound, to see how a model copes."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from kspeech.audio.sound import Samples, Sound, joined

_SAMPLES_AT_ONCE = 2**22


def with_noise(sound: Sound, signal_to_noise_db: float, seed: int) -> Sound:
    """White noise, at a level set against the power of the whole sound."""
    level = np.sqrt(np.mean(np.square(sound.samples))) / 10 ** (signal_to_noise_db / 20)
    # In place, since a long clip takes most of a gigabyte.
    noisy = np.random.default_rng(seed).standard_normal(len(sound.samples), np.float32)
    noisy *= level
    noisy += sound.samples
    noisy /= max(1.0, float(noisy.max()), -float(noisy.min()))
    return Sound(noisy, sound.rate)


def at_speed(sound: Sound, factor: float) -> Sound:
    """Faster or slower at the same pitch, so that the speaker stays the same."""
    return Sound(joined(_stretched(sound, factor)), sound.rate)


def _stretched(sound: Sound, factor: float) -> Iterator[Samples]:
    import av.filter

    graph = av.filter.Graph()
    source = graph.add_abuffer(sample_rate=sound.rate, format="flt", layout="mono")
    graph.link_nodes(source, graph.add("atempo", str(factor)), graph.add("abuffersink")).configure()
    for start in [*range(0, len(sound.samples), _SAMPLES_AT_ONCE), None]:
        frame = None
        if start is not None:
            block = np.ascontiguousarray(sound.samples[None, start : start + _SAMPLES_AT_ONCE])
            frame = av.AudioFrame.from_ndarray(block, format="flt", layout="mono")
            frame.sample_rate, frame.pts = sound.rate, start
        graph.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield graph.pull().to_ndarray()[0].astype(np.float32)
