import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kspeech.audio.attributes.measure import median_pitch, relative_rate, syllables_in
from kspeech.audio.effects import with_noise
from kspeech.audio.sound import Sound, read_sound
from kspeech.audio.voices.casting import delivery_for, outcomes, ranked_voices
from kspeech.files.tables import read_rows
from kspeech.records import Attributes
from tests.support.voices import RATE, VOICES, hum

PITCH_AND_RATE = frozenset({"pitch", "rate"})


@pytest.mark.parametrize("pitch", [75, 120, 210, 330])
def test_pitch_is_found_through_noise(pitch):
    assert median_pitch(with_noise(hum(pitch), 15, seed=0)) == pytest.approx(pitch, rel=0.02)


def test_silence_and_noise_have_no_pitch():
    noise = np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32)
    assert median_pitch(Sound(noise, RATE)) is None
    assert median_pitch(hum(level=0)) is None and relative_rate(hum(level=0), "가", "ko") is None


def test_real_speakers_sort_by_pitch(real_data):
    folder = real_data("librispeech_en")
    clips = {row.values["speaker"]: row.values for row in read_rows(folder / "metadata.csv")}
    pitches = {"female": [], "male": []}
    for clip in clips.values():
        pitches[clip["gender"]].append(median_pitch(read_sound(folder / clip["file_name"])))
    assert 80 < np.median(pitches["male"]) < 150 < np.median(pitches["female"]) < 260


def test_rate_is_relative_to_its_language_and_leaves_pauses_out():
    paused = Sound(np.concatenate([hum(seconds=2.5, silence=1).samples] * 2), RATE)
    assert relative_rate(paused, "가" * 30, "ko") == pytest.approx(1, abs=0.03)
    assert relative_rate(paused, "cat " * 22, "en") == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize(
    ("word", "count"),
    [("the", 1), ("make", 1), ("table", 2), ("walked", 1), ("wanted", 2), ("radio", 3), ("going", 2), ("nation", 2)],
)
def test_english_syllables(word, count):
    assert syllables_in(word, "en") == count


@given(st.sampled_from(["female", "male"]), st.floats(50, 500), st.text(max_size=5))
def test_gender_outranks_pitch(gender, pitch, draw):
    assert {voice.gender for voice in ranked_voices(VOICES, Attributes(gender=gender, pitch=pitch), draw)} == {gender}


def found(wanted, measured=None, controls=PITCH_AND_RATE, voices=VOICES, language="ko"):
    delivery = delivery_for(ranked_voices(voices, wanted, "")[0], wanted, controls, 0)
    return outcomes(wanted, delivery, measured or Attributes(), voices, language)


def test_measured_attributes_are_judged_by_the_clip():
    wanted = Attributes(pitch=200, rate=1.2)
    assert found(wanted, Attributes(pitch=210, rate=1.15)) == {"pitch": "kept", "rate": "kept"}
    assert found(wanted, Attributes(pitch=160, rate=1.0)) == {"pitch": "changed", "rate": "changed"}
    extreme = Attributes(gender="male", pitch=300, rate=2)
    assert found(extreme, Attributes(pitch=164, rate=1.35)) == {
        "gender": "kept",
        "pitch": "beyond-engine",
        "rate": "beyond-engine",
    }


def test_labels_that_no_voice_has_are_beyond_the_engine():
    assert found(Attributes(age="50s")) == {"age": "kept"}
    assert found(Attributes(age="teens")) == found(Attributes(age="elderly")) == {"age": "beyond-engine"}
    assert found(Attributes(gender="male"), voices=VOICES[:2]) == {"gender": "beyond-engine"}


def test_emotion_and_accent_are_at_best_unverified():
    wanted = Attributes(emotion="angry", accent="US")
    assert found(wanted) == {"emotion": "beyond-engine", "accent": "beyond-engine"}
    assert found(wanted, language="en")["accent"] == "unverified"
    assert set(found(wanted, controls=frozenset({"emotion", "accent"})).values()) == {"unverified"}
