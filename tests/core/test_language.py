import pytest

from kspeech.text.language import language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("창문을 열어 주세요.", "ko"),
        ("ㅋㅋ", "ko"),
        ("Let It Be를 들려줘", "ko"),
        ("The word 김치 names a dish that many people like.", "en"),
        ("Open the window.", "en"),
        ("3.14", None),
        ("窓を開けて", None),
    ],
)
def test_a_texts_own_words_decide(text, language):
    assert language_of(text) == language
