"""The real package, on tiny graphs."""

import unicodedata

import numpy as np
import pytest
from supertonic.core import UnicodeProcessor

from kspeech.audio.render import Renderer, Script
from kspeech.audio.voices import Delivery, Unsayable, open_synthesizer
from kspeech.errors import BadInput
from kspeech.runtime.calls import in_parallel
from tests.support.supertonic import tiny_supertonic
from tests.support.voices import with_voice


@pytest.fixture
def folder(tmp_path):
    return tiny_supertonic(tmp_path / "model")


def opened(folder):
    return open_synthesizer(with_voice("supertonic", str(folder)).voice)


def say(engine, text="안녕하세요", language="ko", **delivery):
    return engine.speak(text, language, Delivery(engine.voices[0], **delivery)).samples


def test_a_seed_gives_its_own_sound_on_any_thread_and_leaves_numpy_alone(folder):
    engine, state = opened(folder), np.random.get_state()[1].copy()
    alone = {seed: say(engine, seed=seed).tobytes() for seed in range(-1, 23)}
    assert dict(in_parallel(lambda seed: say(engine, seed=seed).tobytes(), list(alone), 8)) == alone
    assert len(set(alone.values())) == len(alone)
    assert np.array_equal(state, np.random.get_state()[1])


def test_a_long_sentence_reaches_the_model_whole_in_short_pieces(folder, monkeypatch):
    given, prepare = [], UnicodeProcessor._add_language_token
    monkeypatch.setattr(UnicodeProcessor, "_add_language_token", lambda *all: given.append(all[1:]) or prepare(*all))
    say(opened(folder), text := "가나다라 마바사 " * 50)
    said = [unicodedata.normalize("NFC", piece).rstrip(".") for piece, _ in given]
    assert " ".join(said) == text.strip() and max(map(len, said)) <= 120
    assert {language for _, language in given} == {"ko"}


@pytest.mark.parametrize("character", ["😀", "#", "/", "♥", "→", "|", "_", "漢", "q"])
def test_a_character_that_would_go_unsaid_is_named(folder, character):
    with pytest.raises(Unsayable, match=f"cannot say: [{character}]"):
        say(opened(folder), f"하나 {character} 둘")


def test_a_slash_between_two_words_is_a_space(folder):
    assert np.array_equal(say(opened(folder), "Tea and/or milk", "en"), say(opened(folder), "Tea and or milk", "en"))


def test_a_faster_take_stays_below_the_speed_at_which_words_are_skipped(folder):
    lengths = [len(say(opened(folder), speed=speed)) for speed in (1, 1.2, 2)]
    assert lengths[0] > lengths[1] == lengths[2]


def test_an_incomplete_folder_is_named_and_left_as_it_is(folder):
    whole = opened(folder).identity
    (folder / "onnx/vocoder.onnx").unlink()
    with pytest.raises(BadInput, match=r"lacks onnx/vocoder\.onnx"):
        say(opened(folder))
    assert (folder / "onnx/tts.json").exists() and opened(folder).identity != whole


def test_twins_share_a_voice_that_is_native_in_both_languages(folder):
    twins = [Script("Three apples.", "en", voice_key="1"), Script("사과 3개.", "ko", voice_key="1")]
    english, korean = Renderer(with_voice("supertonic", str(folder)), check=False).render(twins)
    assert english.rendering == korean.rendering
    assert (korean.rendering.accented, korean.rendering.licence) == (False, "OpenRAIL-M")
