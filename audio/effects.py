"""Deliberate changes to a sound, to see how a model copes."""

import numpy as np

from kspeech.audio.sound import Sound


def with_noise(sound: Sound, signal_to_noise_db: float, seed: int) -> Sound:
    """White noise, at a level set against the power of the whole sound."""
    level = np.sqrt(np.mean(np.square(sound.samples))) / 10 ** (signal_to_noise_db / 20)
    noisy = sound.samples + level * np.random.default_rng(seed).standard_normal(len(sound.samples), np.float32)
    return Sound((noisy / max(1.0, np.abs(noisy).max())).astype(np.float32), sound.rate)


def at_speed(sound: Sound, factor: float) -> Sound:
    """Faster or slower at the same pitch, so that the speaker stays the same."""
    import av.filter

    graph = av.filter.Graph()
    source = graph.add_abuffer(sample_rate=sound.rate, format="flt", layout="mono")
    graph.link_nodes(source, graph.add("atempo", str(factor)), graph.add("abuffersink")).configure()
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(sound.samples[None]), format="flt", layout="mono")
    frame.sample_rate, frame.pts = sound.rate, 0
    graph.push(frame)
    graph.push(None)
    parts = [np.zeros(0, np.float32)]
    while True:
        try:
            parts.append(graph.pull().to_ndarray()[0].astype(np.float32))
        except av.EOFError:
            return Sound(np.concatenate(parts), sound.rate)
