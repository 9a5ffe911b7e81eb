from typing import ClassVar

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kspeech.audio.recognition import Heard, Speech, cached, listeners, onnx_whisper, open_recognizer
from kspeech.audio.recognition.cached import windows_of
from kspeech.audio.recognition.onnx_encoder import log_mel
from kspeech.audio.recognition.onnx_whisper import OnnxWhisper
from kspeech.audio.sound import Sound
from kspeech.builder.corpora import read_corpora
from kspeech.error_rates import character_errors
from kspeech.errors import BadInput
from kspeech.runtime.local.weights import Weights
from kspeech.settings import Engine

TINY = "openai/whisper-tiny"


def noise(seconds, rate=16_000, seed=0):
    return Sound(np.random.default_rng(seed).normal(0, 0.1, round(seconds * rate)).astype(np.float32), rate)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KSPEECH_CACHE", str(tmp_path_factory.mktemp("converted")))
        return OnnxWhisper(Weights(TINY), "cpu")


@pytest.fixture(scope="module")
def readings(real_data):
    utterances = read_corpora([real_data("librispeech_en")], "en").utterances
    clips = [(Speech(utterance.sound(16_000), "en"), utterance.text) for utterance in utterances]
    return [(speech, text) for speech, text in clips if 3 < speech.sound.seconds < 9]


class Counting:
    """Hears how long each window is."""

    windows: ClassVar[list] = []

    def __init__(self, weights, device):
        pass

    def listen(self, windows):
        self.windows.extend(windows)
        return [Heard(f"{w.sound.seconds:.0f}{w.language}", w.sound.seconds < 2, -w.sound.seconds) for w in windows]


@pytest.fixture
def counting(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text('{"model_type": "whisper"}')
    monkeypatch.setitem(listeners.ENGINES, "counting", "builtins:object")
    monkeypatch.setattr(listeners.pkgutil, "resolve_name", lambda _: Counting)
    monkeypatch.setattr(Counting, "windows", [])
    return lambda device="cpu": open_recognizer(Engine(engine="counting", model=str(tmp_path)), device)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_transcripts_come_in_order_and_only_new_content_is_heard(counting, device, monkeypatch):
    monkeypatch.setattr(cached, "_CLIPS_AT_ONCE_ON_CUDA", 2)
    clips = [Speech(noise(3), "ko"), Speech(noise(1, 48_000), "ko"), Speech(noise(3), "en"), Speech(noise(3), "ko")]
    assert [heard.text for heard in counting(device).transcribe(clips)] == ["3ko", "1ko", "3en", "3ko"]
    assert [window.sound.rate for window in Counting.windows] == [16_000] * 3
    again = list(counting(device).transcribe([*clips, Speech(noise(3, seed=1), "ko")]))
    assert len(Counting.windows) == 4
    assert again[1] == Heard("1ko", looped=True, confidence=-1.0)


def test_a_long_clip_is_cut_in_its_pause_and_heard_whole(counting):
    sound = noise(41, 24_000)
    sound.samples[int(21.8 * 24_000) : int(22.3 * 24_000)] = 0
    [heard] = counting().transcribe([Speech(sound, "ko")])
    assert heard.text == "22ko 19ko"
    assert heard.confidence == pytest.approx(-22, abs=0.2)


@pytest.mark.parametrize("samples", [0, 40 * 16_000])
def test_digital_silence_has_no_words(counting, samples):
    [heard] = counting().transcribe([Speech(Sound(np.zeros(samples, np.float32), 16_000), "ko")])
    assert (heard, Counting.windows) == (Heard("", no_speech=1.0), [])


@settings(max_examples=15)
@given(st.integers(1, 130 * 16_000) | st.integers(480_000 - 2, 480_000 + 200))
def test_windows_hold_every_sample_once(length):
    sound = noise(length / 16_000)
    windows = list(windows_of(sound))
    assert np.array_equal(np.concatenate([window.samples for window in windows]), sound.samples)
    assert all(min(5, sound.seconds) <= window.seconds <= 30 for window in windows)


def test_the_wrong_engine_or_kind_of_model_is_bad_input(tmp_path):
    with pytest.raises(BadInput, match="Did you mean 'onnx'"):
        open_recognizer(Engine(engine="onx", model=TINY))
    (tmp_path / "config.json").write_text('{"model_type": "llama"}')
    with pytest.raises(BadInput, match="not a Whisper model"):
        list(open_recognizer(Engine(engine="onnx", model=str(tmp_path))).transcribe([Speech(noise(1), "ko")]))


def test_the_features_are_whispers(tiny):
    from transformers import WhisperFeatureExtractor

    samples = noise(2.013).samples
    expected = WhisperFeatureExtractor()(samples, sampling_rate=16_000).input_features[0]
    assert np.allclose(log_mel(samples, 40_000, tiny._encoder._filters), expected[:, :250], atol=1e-4)


@pytest.mark.parametrize("samples", [1, 80_000, 476_159, 476_160, 480_000])
def test_stand_ins_account_for_the_whole_window(tiny, samples):
    bias = tiny._encoder.encode(noise(samples / 16_000).samples)["bias"]
    assert np.exp(bias).sum() == pytest.approx(1500)
    assert len(bias) <= samples // 320 + 132


def test_real_speech_is_heard_as_well_as_by_transformers_in_any_batch(tiny, readings):
    clips, texts = zip(*readings[:4], strict=True)
    stock = open_recognizer(Engine(engine="transformers", model=TINY))._listener
    theirs, ours = stock.listen(clips), tiny.listen(clips)
    rates = [
        character_errors(" ".join(texts), " ".join(heard.text for heard in all_heard), "en").rate
        for all_heard in (ours, theirs)
    ]
    assert rates[0] <= rates[1] + 0.02 < 0.15
    assert tiny.listen(clips[2:3]) == ours[2:3]
    assert stock.listen(clips[2:3])[0].text == theirs[2].text


def test_real_speech_of_over_30_seconds_is_heard_to_its_end(tiny, readings):
    clips, texts = zip(*readings[:8], strict=True)
    sound = Sound(np.concatenate([clip.sound.samples for clip in clips]), 16_000)
    recognizer = open_recognizer(Engine(engine="onnx", model=TINY))
    recognizer._listener._loaded = tiny
    [heard] = recognizer.transcribe([Speech(sound, "en")])
    assert sound.seconds > 35
    assert character_errors(" ".join(texts), heard.text, "en").rate < 0.1


def test_the_reference_engine_runs_the_same_weights(tiny, readings):
    pytest.importorskip("whisper", reason="openai-whisper is in the 'reference' extra")
    speech, _ = readings[0]
    [reference] = open_recognizer(Engine(engine="openai-whisper", model=TINY)).transcribe([speech])
    assert character_errors(reference.text, tiny.listen([speech])[0].text, "en").rate < 0.1


def test_a_loop_is_heard_again_with_the_full_window_and_reported(tiny, readings, monkeypatch):
    asked, encode = [], tiny._encoder.encode
    monkeypatch.setattr(tiny._encoder, "encode", lambda samples, **how: asked.append(how) or encode(samples, **how))
    monkeypatch.setattr(onnx_whisper, "token_budget", lambda seconds: 3)
    assert tiny.listen([readings[0][0]])[0].looped
    assert asked == [{}, {"full_window": True}]
