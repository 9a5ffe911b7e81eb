"""A clip that is sent back returns as another take, also from a voice that draws nothing at random."""

from dataclasses import replace

import numpy as np
import pytest

from kspeech.audio.recognition import Heard
from kspeech.audio.voices import Voice
from tests.support.agents import ScriptedRecognizer, ScriptedVoice

speak = ScriptedVoice.speak


def by_speed_alone(self, text, language, delivery):
    sound = speak(self, text, language, replace(delivery, seed=0))
    # As a model that counts in frames does, it gives one sound for speeds that are close.
    return replace(sound, samples=np.resize(sound.samples, round(len(sound.samples) / round(25 * delivery.speed) * 25)))


@pytest.mark.parametrize("language", ["ko", "en"])
@pytest.mark.parametrize("voice", [by_speed_alone, speak])
def test_each_return_gives_a_take_that_was_not_heard_and_a_repeat_keeps_it(shop, monkeypatch, voice, language):
    monkeypatch.setattr(ScriptedVoice, "speak", voice)
    monkeypatch.setattr(ScriptedVoice, "voices", (Voice(name="ara"),))
    monkeypatch.setattr(ScriptedRecognizer, "transcribe", lambda self, clips: (Heard("음") for _ in clips))
    name, sounds, seeds = f"clip:{language}:commoneval-tea", set(), set()

    def take():
        shop.build(review="none")
        return (shop.out / shop.draft(name).clips[0].path).read_bytes()

    shop.write("tea")
    for _ in range(5):
        sounds.add(sound := take())
        assert take() == sound
        seeds |= {
            item.rendering.seed for item in shop.desk.store.rendered("commoneval-tea") if item.language == language
        }
        shop.decide("send_back", name, comment="")
    assert (len(sounds), len(seeds)) == (5, 5)


def test_a_return_tries_none_of_the_seeds_that_failed(shop, monkeypatch):
    seeds = []

    def noting(self, text, language, delivery):
        seeds.extend([delivery.seed] * (language == "ko"))
        return speak(self, text, language, delivery)

    monkeypatch.setattr(ScriptedVoice, "speak", noting)
    monkeypatch.setattr(ScriptedVoice, "voices", (Voice(name="ara"),))
    ScriptedVoice.mumbles.add("녹차")
    shop.write("tea").build(review="none")
    shop.decide("send_back", "clip:ko:commoneval-tea", comment="")
    shop.build(review="none")
    assert sorted(seeds) == list(range(8))
