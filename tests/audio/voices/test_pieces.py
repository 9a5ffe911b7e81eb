import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kspeech.audio.voices import Unsayable
from kspeech.audio.voices.pieces import joined, pieces, sayable
from tests.support.voices import hum


@pytest.mark.parametrize(
    ("text", "language", "plain"),
    [
        ("“어디 가니?” 하고 물었다", "ko", "어디 가니? 하고 물었다."),
        ("고르시오:\n에이. 물 (액체)\n\n비. 돌", "ko", "고르시오. 에이. 물, 액체. 비. 돌."),
        (unicodedata.normalize("NFD", "한글…"), "ko", "한글."),
        ("# A *bold* yes/no", "en", "A bold yes no."),
        ("It’s a 'well-known' café; naïve", "en", "It's a well known cafe, naive."),
    ],
)
def test_marks_become_pauses(text, language, plain):
    assert sayable(text, language) == plain


@pytest.mark.parametrize(
    ("text", "language", "named"),
    [
        ("사과 3개", "ko", "3"),
        ("漢字 ㅋ", "ko", "漢字, ㅋ"),
        ("Seoul 서울", "en", "서울"),
        ("a + b 😀", "en", r"\+, 😀"),
    ],
)
def test_what_would_be_skipped_is_named(text, language, named):
    with pytest.raises(Unsayable, match=named):
        sayable(text, language)


@given(st.text("가나a .,?\n", max_size=400), st.integers(5, 90))
def test_pieces_fit_and_lose_nothing(text, limit):
    found = pieces(text, limit)
    assert all(0 < len(piece) <= limit for piece in found)
    assert "".join("".join(found).split()) == "".join(text.split())


def test_a_sentence_end_is_the_first_choice():
    assert pieces("하나 둘 셋. 넷 다섯, 여섯 일곱 여덟.", 18) == ["하나 둘 셋.", "넷 다섯, 여섯 일곱 여덟."]


def test_pauses_do_not_depend_on_the_silence_that_an_engine_left():
    assert joined([hum(silence=2), hum(silence=0.3)]).seconds == pytest.approx(joined([hum()] * 2).seconds, abs=0.01)
