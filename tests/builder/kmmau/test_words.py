import pytest

from kspeech.builder.kmmau.wording import wording_of
from kspeech.builder.kmmau.words import WORDS


@pytest.mark.parametrize(
    ("language", "word", "text", "count"),
    [
        ("ko", "학교", "학교가 멀어서 학교까지 버스를 탄다.", 2),
        ("ko", "학교", "바다에 갔다.", 0),
        ("ko", "학교", "학교를 마치고 대학교에 갔다.", None),
        ("ko", "생각", "생각이 나서 다시 생각했다.", None),
        ("ko", "사과", "회사 과장이 사과를 먹었다.", None),
        ("ko", "친구", "친구들이 왔다.", None),
        ("en", "dog", "A dog saw another Dog.", 2),
        ("en", "dog", "A cat.", 0),
        ("en", "dog", "The dog met two dogs.", None),
        ("en", "dog", "The dog's bowl.", None),
        ("en", "mouse", "A mouse among mice.", None),
        ("en", "ran", "She ran and he runs.", None),
        ("en", "the", "The other one.", None),
        ("en", "this", "This and these.", None),
    ],
)
def test_a_word_has_a_count_only_when_every_way_of_counting_agrees(language, word, text, count):
    assert WORDS[language].count(word, text) == count


def test_only_content_words_are_asked_about():
    assert WORDS["ko"].askable("오늘 아랫 마을에서 그 친구가 책과 사과를 샀다.") == ["마을", "친구", "책", "사과"]
    assert WORDS["en"].askable("She has finally sold his red bicycle to them.") == ["sold", "red", "bicycle"]


def test_the_particle_fits_the_word():
    wording = wording_of("word_frequency_counting", "ko")
    assert "‘사람’이 " in wording.prompt_about("사람")
    assert "‘학교’가 " in wording.prompt_about("학교")


@pytest.mark.parametrize(
    ("task", "language", "text"),
    [
        ("gender", "ko", "저는 여자입니다"),
        ("gender", "ko", "우리 형이 그랬어"),
        ("gender", "en", "I am a proud mother"),
        ("age", "ko", "저 스물네 살이에요"),
        ("age", "ko", "올해 35세입니다"),
        ("age", "en", "I'M FORTY TWO"),
        ("age", "en", "I was 30 years old"),
        ("number_of_speakers", "ko", "우리 세 명이 왔어요"),
        ("word_frequency_counting", "en", "I said it twice"),
    ],
)
def test_a_clip_that_says_its_answer_is_recognized(task, language, text):
    assert not wording_of(task, language).keeps_secret(text)
    assert wording_of(task, language).keeps_secret(
        {"ko": "형광등을 켜고 살펴보세요", "en": "The manager came"}[language]
    )
