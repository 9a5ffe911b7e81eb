import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.spoken_form import korean, nemo_cases, nemo_convention
from kspeech.spoken import sound_alike, spoken_form
from kspeech.spoken.korean.units import UNITS

LINES = Path(__file__).with_name("korean_cases.txt").read_text("utf-8").splitlines()
PIECES = (
    "0 1 3 12 1,000 3.5 007 2024 x A m kg km/h TV H2O 개 번 대 월 만 이 을 제 ( ) [ < > = + - ~ / : . , % ° $ "
    "· ] V Ω 톱 119 씨 △ √ ² ^ × * | ! ① ㉠ ㄱ 韓 π ≤ → @ _ ½ ₂ ㎡ ٣ é ſ 😀"
)
MIXED = st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n"]), max_size=8).map("".join)


@pytest.mark.parametrize(
    ("written", "spoken"), [line.split(" => ") for line in LINES if " => " in line and line[0] != "#"]
)
def test_korean(written, spoken):
    assert spoken_form(written, "ko") == (spoken, ())


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("$1,200.50 or $3 million", "one thousand two hundred dollars and fifty cents or three million dollars"),
        ("On March 3, 2021 at 10:05", "On March third, twenty twenty-one at ten oh five"),
        ("in 1984, 1984 people", "in nineteen eighty-four, one thousand nine hundred and eighty-four people"),
        ("the 1990s, the 2nd", "the nineteen nineties, the second"),
        ("1 kg, -5°C, 20%", "one kilogram, minus five degrees Celsius, twenty percent"),
        ("3/4 of x^2 + 1", "three quarters of x squared plus one"),
        ("a 20mm bolt, a 5-kg bag, a $5 bill", "a twenty millimeter bolt, a five kilogram bag, a five dollar bill"),
        ("the 5 kg of rice is 20mm deep", "the five kilograms of rice is twenty millimeters deep"),
        ("A. 3 apples\nB. a well-known pear", "A. three apples\nB. a well-known pear"),
    ],
)
def test_english(written, spoken):
    assert spoken_form(written, "en") == (spoken, ())


@pytest.mark.parametrize(
    ("written", "spoken", "flag"),
    [
        ("3번을 골랐다", "삼 번을 골랐다", "3번 → 삼 번 (or 세 번?)"),
        ("좋다 😀", "좋다 😀", "😀 (no reading is known)"),
        ("こんにちは", "こんにちは", "こんにちは (no reading is known)"),
        ("xqz", "엑스큐제트", "xqz → 엑스큐제트 (an unknown word, spelled out)"),
        ("boat", "보트", "boat → 보트 (from its English pronunciation)"),
        ("20분께 인사했다", "이십 분께 인사했다", "20분 → 이십 분 (or 스무 분?)"),
        ("아이언맨3를 봤다", "아이언맨 쓰리를 봤다", "아이언맨3 → 쓰리 (or 삼?)"),
        ("토지 1권을 읽었다", "토지 한 권을 읽었다", "1권 → 한 권 (or 일 권?)"),
        ("『토지』 2권의 주인공", "『토지』 이 권의 주인공", "2권 → 이 권 (or 두 권?)"),
        ("용량은 5F이다", "용량은 오 에프이다", "F → 에프 (letters or a unit?)"),
        ("부피(V)", "부피(브이)", "V (read as a letter: or the unit 볼트?)"),
        ("구독자 20K", "구독자 이십 켈빈", "20K → 이십 켈빈 (kelvins or thousands?)"),
        ("그때 119가 왔다", "그때 백십구가 왔다", "119 (read as an amount: or a number to call?)"),
        ("질량/부피", "질량, 부피", "질량/부피 (read as a pause: a list, a date, a rate or a division?)"),
        ("배율 10×", "배율 십 곱하기", "배율 10× → 곱하기 (times, a magnification or a cross?)"),
        ("나이(年歲)가", "나이가", "나이(年歲) (left out as a gloss, though it does not spell the word)"),
        ("ㅇㅇ시", "땡땡시", "○○ → 땡땡 (a name that is left out)"),
        (
            "5×10-3",
            "오 곱하기 십의 마이너스 삼 제곱",
            "10-3 → 십의 마이너스 삼 제곱 (a power that lost its superscript?)",
        ),
        ("K팝스타 3에", "케이팝스타 쓰리에", "K팝스타 3 → 쓰리 (or 삼?)"),
        ("IVE는", "아이브이이는", "IVE → 아이브이이 (letters or a word?)"),
        ("[-남성]", "[마이너스 남성]", "[-남성] → 마이너스 (a feature, or an ending?)"),
        ("00월", "공공월", "00 → 공공 (zero, or something that is left out?)"),
        ("짓고 ~ 지어", "짓고에서 지어", "~ (read as a range: or between forms of a word?)"),
        ("o 파생어인 경우", "파생어인 경우", "o (not read: a bullet or a letter?)"),
        ("樂", "낙", "樂 → 낙 (it has other readings)"),
        ("3/4/2024", "이천이십사 년 삼월 사 일", "3/4/2024 → 이천이십사 년 삼월 사 일 (month first or day first?)"),
    ],
)
def test_a_doubtful_reading_is_flagged(written, spoken, flag):
    assert spoken_form(written, "ko") == (spoken, (flag,))


@given(MIXED)
def test_korean_is_all_hangul_unless_flagged_and_keeps_its_lines(text):
    spoken = spoken_form(text, "ko")
    assert spoken.flags or not re.search(r"[^\W가-힣]", spoken.text)
    assert spoken.text.count("\n") == text.count("\n")
    assert ("😀" in text) == ("😀" in spoken.text)


@given(MIXED)
def test_english_has_no_digits_unless_flagged(text):
    spoken = spoken_form(text, "en")
    assert spoken.flags or not re.search(r"\d", spoken.text)


@pytest.mark.parametrize("language", ["ko", "en"])
def test_a_number_of_any_length_is_read(language):
    assert len(spoken_form("7" * 6000, language).text) >= 6000


@given(st.lists(st.sampled_from([*UNITS, "m2", "s^2", "cm³"]), min_size=1, max_size=3), st.sampled_from("/·."))
def test_any_compound_of_units_is_read(units, joint):
    for text in (f"25{joint.join(units)}이다", f"몇 {joint.join(units)}인가"):
        assert not re.search(r"[^\W가-힣]", korean(text))


def test_decomposed_hangul_and_full_width_digits_read_alike():
    assert korean(unicodedata.normalize("NFD", "사과 ３개\u200b를")) == "사과 세 개를"


def test_readings_override_whole_words_and_refit_the_particle():
    readings = {"SQL": "시퀄", "3번": "세 번"}
    assert spoken_form("SQL는 SQLX와 3번, 13번", "ko", readings=readings).text == "시퀄은 에스큐엘엑스와 세 번, 십삼 번"


@pytest.mark.parametrize(
    ("options", "language", "pairs"),
    [
        (["같이", "가치", "가시"], "ko", [("같이", "가치")]),
        (["낫", "낮", "낯", "날"], "ko", [("낫", "낮"), ("낫", "낯"), ("낮", "낯")]),
        (["값어치", "가버치", "갑서치"], "ko", [("값어치", "가버치")]),
        (["겉옷", "거돋", "거톧"], "ko", [("겉옷", "거돋")]),
        (["꽃잎", "꼰닙", "맛없다", "마덥따"], "ko", [("꽃잎", "꼰닙"), ("맛없다", "마덥따")]),
        (["옷이", "오디", "오시", "색연필", "생년필"], "ko", [("옷이", "오시"), ("색연필", "생년필")]),
        (["3개", "세 개", "네 개"], "ko", [("3개", "세 개")]),
        (["2", "E"], "ko", [("2", "E")]),
        (["-3", "3", "1.5", "15"], "ko", []),
        (["Polish", "polish.", "3", "Three", "-3"], "en", [("Polish", "polish."), ("3", "Three")]),
    ],
)
def test_options_that_sound_alike(options, language, pairs):
    assert sound_alike(options, language) == pairs


def test_cases_written_by_others(real_data):
    cases = [case for case in nemo_cases(real_data("ko-tn") / "nemo-tn") if not nemo_convention(*case)]
    wrong = [written for written, spoken in cases if korean(written).replace(" ", "") != spoken.replace(" ", "")]
    assert cases
    assert not wrong
