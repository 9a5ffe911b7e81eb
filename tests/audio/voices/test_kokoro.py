import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kspeech.audio.attributes.measure import median_pitch, relative_rate
from kspeech.audio.voices import Delivery, Unsayable, open_synthesizer
from kspeech.audio.voices.kokoro.english import english_symbols, without_abbreviation_points
from kspeech.audio.voices.kokoro.graphs import MAX_SYMBOLS
from kspeech.audio.voices.kokoro.korean import respelled
from kspeech.audio.voices.kokoro.lexicon import guessed
from kspeech.audio.voices.kokoro.reading import Reading, phones_of
from kspeech.audio.voices.kokoro.tuning import read_tuning
from kspeech.audio.voices.pieces import sayable
from kspeech.settings import load_profile
from kspeech.text.korean.hangul import FINALS, INITIALS, join_syllable, split_syllable

TUNING = read_tuning()
ENGLISH_SYMBOLS = set("AIOWYTbdfhijklmnpstuvwzæðŋɐɑɔəɛɜɡɪɹʃʊʌʒʤʧˈˌθᵊᵻ ,.?!")


def sounds(text):
    return [slot.removesuffix("/0") for slot in phones_of(text, "ko", TUNING).slots[1:-1] if slot.endswith("/0")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("고기.", "^ㄱ ㅗ ㄱ ㅣ ."),
        ("같이 학교?", "^ㄱ ㅏ ㅊ ㅣ gap ^ㅎ ㅏ -ㄱ ㄲ y ㅗ ?"),
        ("신라, 아빠.", "ㅅㅣ ㅣ -ㄹ ㄹㄹ ㅏ , ㅏ ㅏㅃ ㅏ ."),
        ("몇 월.", "ㅁ y ㅓ ㄷ w ㅓ -ㄹ ."),
        ("한국 여행.", "^ㅎ ㅏ -ㄴ ㄱ ㅜ -ㄱ gap y ㅓ ㅎ ㅔ -ㅇ ."),
    ],
)
def test_korean_sounds_follow_their_place(text, expected):
    assert sounds(text) == expected.split()


def test_readings_that_depend_on_grammar():
    said = respelled("우리의 회의, 신을 신고, 먹을 것, 십육, 맛없다")
    assert said == "우리에 훼이, 시늘 신꼬, 머글 껃, 심뉵, 마덥따"


def test_every_final_before_every_initial_has_a_pronunciation():
    words = [
        join_syllable("ㄷ", "ㅏ", final) + join_syllable(initial, "ㅏ") for final in FINALS for initial in INITIALS
    ]
    for word, said in zip(words, respelled(", ".join(words)).split(", "), strict=True):
        assert len(said) == 2 and split_syllable(said[0])[2] in "ㄱㄴㄷㄹㅁㅂㅇ", word


@settings(max_examples=30)
@given(st.lists(st.text(st.characters(min_codepoint=0xAC00, max_codepoint=0xD7A3), min_size=1, max_size=5), min_size=1))
def test_no_syllable_is_lost(words):
    assert len(phones_of(" ".join(words) + ".", "ko", TUNING).tones) == len("".join(words))


def test_a_phrase_starts_high_after_an_aspirate_and_a_question_rises():
    def tones(text):
        return list(phones_of(text, "ko", TUNING).tones.values())

    assert tones("탈이다.")[0] > tones("달이다.")[0] + 3
    assert tones("가요?")[-1] > tones("가요.")[-1] + 5


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("A. A dog.", "ˈA. ɐ dˈɔɡ."),
        ("Is A red?", "ɪz ˈA ɹˈɛd?"),
        ("the apple, the pear.", "ði ˈæpᵊl, ðə pˈɛɹ."),
        ("to record a record.", "tə ɹɪkˈɔɹd ɐ ɹˈɛkəɹd."),
        ("we live, our lives.", "wi lˈɪv, ˌWəɹ lˈIvz."),
        ("the US, GPUs.", "ðə jˌuˈɛs, ʤˌipˌijˈuz."),
        ("water.", "wˈɔTəɹ."),
    ],
)
def test_english(text, symbols):
    assert english_symbols(text) == symbols


def test_an_abbreviation_does_not_end_the_sentence():
    text = without_abbreviation_points("Dr. Kim of the U.S. came at five a.m., Mrs. Lee said.")
    assert sayable(text, "en") == "doctor Kim of the U S came at five A M, missus Lee said."
    assert "fˈIv ˈA ˈɛm," in english_symbols(sayable(text, "en"))


def test_unlisted_words_are_read_by_analogy():
    assert guessed("blicks") == ("B", "L", "IH1", "K", "S")
    assert guessed("snarping") == ("S", "N", "AA1", "R", "P", "IH0", "NG")


@settings(max_examples=30)
@given(st.lists(st.from_regex(r"[A-Za-z]{1,7}('s|'[a-z])?[,?]?", fullmatch=True), min_size=1, max_size=3))
def test_every_english_word_gets_known_symbols(words):
    symbols = english_symbols(sayable(" ".join(words), "en"))
    assert set(symbols) <= ENGLISH_SYMBOLS and len(symbols.split()) == len(words)


def test_the_shipped_voices_differ_and_each_has_one_timbre():
    voices = TUNING.settings.voices
    assert sorted(voice.gender for voice in voices) == ["female", "female", "male", "male"]
    timbres = [[TUNING.style(voice.name, language, 50)[:128] for language in ("ko", "en")] for voice in voices]
    assert all(np.array_equal(korean, english) for korean, english in timbres)
    assert all(np.linalg.norm(one[0] - other[0]) > 0.8 for one, other in itertools.combinations(timbres, 2))


def test_every_sound_of_the_table_is_tuned():
    tuned = {slot.partition("/")[0] for slot in TUNING.offsets}
    assert tuned == TUNING.settings.phonemes.keys() - set(",.?!")


@pytest.fixture(scope="module")
def kokoro():
    return open_synthesizer(load_profile("cpu-kokoro").voice)


def test_an_unsayable_character_is_an_error(kokoro):
    with pytest.raises(Unsayable, match="☆"):
        kokoro.speak("별 ☆", "ko", Delivery(kokoro.voices[0]))


def test_the_same_request_gives_the_same_bytes_and_follows_pitch_and_rate(kokoro):
    text, delivery = "오늘은 날이 맑아요", Delivery(kokoro.voices[-1], pitch=130, rate=1.15)
    sound = kokoro.speak(text, "ko", delivery)
    assert sound.encoded() == kokoro.speak(text, "ko", delivery).encoded()
    lower = kokoro.speak(text, "ko", replace(delivery, pitch=100))
    assert median_pitch(sound) / median_pitch(lower) == pytest.approx(1.3, rel=0.07)
    assert relative_rate(sound, text, "ko") == pytest.approx(1.15, rel=0.12)


def test_a_lone_word_does_not_end_in_a_hiss(kokoro):
    sound = kokoro.speak("에이", "ko", Delivery(kokoro.voices[0]))
    frames = sound.samples[: len(sound.samples) // 480 * 480].reshape(-1, 480)
    power = np.abs(np.fft.rfft(frames * np.hanning(480))) ** 2
    hissing = power[:, 100:].sum(axis=1) > power[:, :100].sum(axis=1)
    assert power[hissing].sum() < 1e-4 * power.sum()


def test_text_is_split_below_the_models_limit_and_between_english_options(kokoro, monkeypatch):
    said = []
    monkeypatch.setattr(Reading, "samples", lambda reading, graphs: said.append(reading.phones.symbols) or np.ones(9))
    kokoro.speak("WXW " * 28, "en", Delivery(kokoro.voices[0]))
    assert len(said) > 1 and max(map(len, said)) <= MAX_SYMBOLS
    assert "".join(said).count("ks") == 28
    said.clear()
    kokoro.speak("A. spring\nB. summer", "en", Delivery(kokoro.voices[0]))
    assert len(said) == 4


def test_short_korean_options_share_a_piece_and_keep_their_pauses(kokoro, monkeypatch):
    read, sounds = [], kokoro._sounds
    monkeypatch.setattr(kokoro, "_sounds", lambda text, *rest: read.append(text) or sounds(text, *rest))
    sound = kokoro.speak("에이, 소\n비, 말\n씨, 양", "ko", Delivery(kokoro.voices[0]))
    gaps = np.diff(np.flatnonzero(sound.samples)) / sound.rate
    assert (len(read), np.count_nonzero(gaps > 0.2)) == (1, 2)
