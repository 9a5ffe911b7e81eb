import unicodedata

import pytest

from kspeech.error_rates import Errors, character_errors, word_errors


@pytest.mark.parametrize(
    ("reference", "heard", "language"),
    [
        ("사과 3개", "사과 세 개.", "ko"),
        ("사과 세 개", "사과 3개", "ko"),
        ("세 번, 삼 번", "3번, 3번", "ko"),
        ("3개와 삼 개", "3개와 삼 개", "ko"),
        ("25개", "이십오 개", "ko"),
        ("스물네 시간", "24시간", "ko"),
        ("유월 십 일에 오 퍼센트", "6월 10일에 5%", "ko"),
        ("할 수 있다", "할수있다!", "ko"),
        (unicodedata.normalize("NFD", "한국어"), "한국어", "ko"),
        ("Twelve hundred in 1984", "1200 in nineteen eighty-four", "en"),
        ("$1,200", "twelve hundred dollars", "en"),
        ("five dollars", "$5", "en"),
        ("I CAN NOT, MISTER X", "I cannot, Mr. X.", "en"),
        ("don't", "don’t", "en"),
    ],
)
def test_what_sounds_the_same_has_no_errors(reference, heard, language):
    assert character_errors(reference, heard, language).edits == 0
    assert word_errors(reference, heard, language).edits == 0


@pytest.mark.parametrize(
    ("reference", "heard", "language", "characters", "words"),
    [
        ("나는 학교에 간다", "나는 학원에 간다", "ko", Errors(1, 7), Errors(1, 3)),
        ("3개", "4개", "ko", Errors(1, 2), Errors(1, 2)),
        ("3개", "삼 개", "ko", Errors(1, 2), Errors(1, 2)),
        ("the cat sat", "the bat sat down", "en", Errors(5, 9), Errors(2, 3)),
        ("a cat", "", "en", Errors(4, 4), Errors(2, 2)),
        ("", "네", "ko", Errors(1, 0), Errors(1, 0)),
    ],
)
def test_errors_are_counted(reference, heard, language, characters, words):
    assert character_errors(reference, heard, language) == characters
    assert word_errors(reference, heard, language) == words


def test_errors_pool():
    assert (Errors(1, 2) + Errors(0, 8)).rate == 0.1


@pytest.mark.parametrize(
    ("reference", "heard", "edits"),
    [
        ("a twenty millimeter bolt", "a 20mm bolt", 0),
        ("twenty millimetre bolts", "20mm bolts", 0),
        ("two 6 ft poles", "two six foot poles", 0),
        ("twelve hundred kilowatt hours", "1200 kWh", 0),
        ("five dollar bills", "$5 bills", 0),
        ("a twenty centimeter bolt", "a 20mm bolt", 1),
        ("twenty millimeters", "20 millimeter", 1),
    ],
)
def test_an_abbreviated_unit_is_singular_or_plural(reference, heard, edits):
    assert word_errors(reference, heard, "en").edits == edits
