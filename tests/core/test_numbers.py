from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kspeech.numbers import numbers_in
from kspeech.spoken import spoken_form
from kspeech.text.korean import numerals


def values(text, language):
    return [number.value for number in numbers_in(text, language)]


@pytest.mark.parametrize(
    ("text", "language", "found"),
    [
        ("삼천오백 원과 3천5백", "ko", {"삼천오백": "3500", "3천5백": "3500"}),
        ("세 개, 스물한 살, 하나를, 이틀", "ko", {"세": "3", "스물한": "21", "하나": "1", "이틀": "2"}),
        ("1억 2천만, 2만 3만", "ko", {"1억 2천만": "120000000", "2만": "20000", "3만": "30000"}),
        ("사분의 삼, 4분의 1, 1과 1/2", "ko", {"사분의 삼": "3/4", "4분의 1": "1/4", "1과 1/2": "3/2"}),
        ("영하 오 도, 삼 점 일사", "ko", {"영하 오": "-5", "삼 점 일사": "3.14"}),
        ("이십이다, 십일월, 삼십 일 동안", "ko", {"이십": "20", "십일": "11", "삼십": "30"}),
        ("이천 이십 사 년", "ko", {"이천 이십 사": "2024"}),
        ("이 더하기 삼은 오", "ko", {"이": "2", "삼": "3", "오": "5"}),
        ("오입니다.", "ko", {"오": "5"}),
        ("제3조, 만 원, ３개", "ko", {"3": "3", "만": "10000", "３": "3"}),
        ("1,200.5, 3/4, 10-20, -4", "en", {"1,200.5": "1200.5", "3/4": "3/4", "10": "10", "20": "20", "-4": "-4"}),
        ("Twenty-one, 1.5 million", "en", {"Twenty-one": "21", "1.5 million": "1500000"}),
        ("three quarters, two and a half", "en", {"three quarters": "3/4", "two and a half": "5/2"}),
        ("nineteen eighty-four, twelve hundred", "en", {"nineteen eighty-four": "1984", "twelve hundred": "1200"}),
        ("five minus three is minus two", "en", {"five": "5", "three": "3", "minus two": "-2"}),
    ],
)
def test_values_and_places(text, language, found):
    numbers = numbers_in(text, language)
    assert {text[n.start : n.end]: n.value for n in numbers} == {word: Fraction(value) for word, value in found.items()}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("이 사람은 일을 한 사람이다", "ko"),
        ("사과만 한국 만일 천사 이번 사회 오늘 구조 세상 한편 십자가 사이 이사 오이 천천히 하나님", "ko"),
        ("열이 난다, 네 말, 이 분은, 일이 많다, 둘 수 있다, 제일 위에, 제한되는, 일만 해도", "ko"),
        ("which one, no one, someone, one of them, a second, tension, often", "en"),
    ],
)
def test_ordinary_words_are_not_numbers(text, language):
    assert numbers_in(text, language) == []


def test_ordinals_are_marked():
    assert [n.ordinal for n in numbers_in("첫 번째, 3번째, 둘째, 세 개", "ko")] == [True, True, True, False]
    assert [n.ordinal for n in numbers_in("twenty-first, 3rd, three", "en")] == [True, True, False]


@given(st.integers(0, 10**15))
def test_a_spelled_number_reads_back(number):
    assert values(f"가격은 {numerals.sino(number)} 원이다", "ko") == [number]
    assert values(spoken_form(f"It has {number:,} parts", "en").text, "en") == [number]


@given(st.integers(1, 99))
def test_a_native_numeral_reads_back(number):
    assert values(spoken_form(f"사과 {number}개를", "ko").text, "ko") == [number]


def test_an_endless_run_of_digits_is_passed_over():
    assert values("7" * 6000 + "만, 3개", "ko") == [3]
