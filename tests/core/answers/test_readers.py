"""The readers other than `choice`, each on the same model-written cases in English and Korean."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kspeech.scorers.reading.number import number_of, read_number
from kspeech.scorers.reading.selection import labels_of, read_selection
from kspeech.scorers.reading.short import find_alias, read_short
from kspeech.scorers.reading.yes_no import read_yes_no
from kspeech.text.korean.numerals import sino
from kspeech.text.reply_language import in_wrong_language

YES_NO = [
    ("Yes", "네", True), ("no.", "아니요.", False), ("**Yes**, it is.", "**예**, 그렇습니다.", True),
    ("Nope!", "아뇨", False),
    ("True", "맞습니다", True), ("That's not correct.", "그렇지 않습니다.", False), ("It is not.", "아닙니다.", False),
    ("False.", "거짓입니다.", False), ("Yes it does", "네 맞아요", True),
    ("No you do not", "아니요 돌아오지 않아요", False),
    ("There is no turn. So the answer is yes.", "회전은 없습니다. 따라서 정답은 '예'입니다.", True),
    ("Yes, let me work it out. You end 4 steps away. Answer: no",
     "네, 풀어 보겠습니다. 네 걸음 떨어집니다. 답: 아니오", False),
    ("You walk away and back.\n\nYes", "갔다가 옵니다.\n\n네.", True),
    ("The answer is not yes, it is no.", "답은 예가 아니라 아니요입니다.", False),
    ("Yes. Wait, actually no.", "네. 아, 정정합니다. 아니요.", False),
    ("No, because yes would need a turn.", "아니요, 네 걸음이 남습니다.", False),
    ("Yes or no", "네 또는 아니요", None), ("Yes and no.", "예, 아니요로 답할 수 없습니다.", None), ("", "", None),
    ("I have no idea.", "잘 모르겠습니다.", None), ("Nobody knows.", "예를 들어 네 명이 있습니다.", None),
    ("Yes, I can help with that.", "네, 알겠습니다.", None), ("<think>yes</think>No", "<think>네</think>아니요", False),
    ("The sentence is not plausible.", "그 문장은 그럴듯하지 않습니다.", False),
    ("It is plausible.", "그럴듯한 문장입니다.", True),
    ("This is implausible.", "그럴듯하지 않아요.", False),
    ("I am not sure it is plausible.", "그럴듯한지 모르겠습니다.", None),
    ("The shop is open.", "가게는 열려 있습니다.", True), ("The shop isn't open.", "가게는 열려 있지 않습니다.", False),
    ("It is not a holiday, so the shop is open.", "휴일이 아니므로 가게는 열려 있습니다.", True),
    ("Yes, the shop is not open.", "네, 가게는 열려 있지 않습니다.", None),
    ("The shop may be open.", "가게는 열려 있을 수도 있습니다.", None),
    ("No, the shop is not open.", "아니요, 가게는 열려 있지 않아요.", False),
    ("The bank is not near.", "은행은 가깝지 않습니다.", None),
    ("Yes. The bank is not open, but the shop is.", "네. 은행은 닫았지만 가게는 열려 있습니다.", True),
    ("It isn't open.", "열려 있지 않습니다.", False),
    ("Of course!", "물론입니다.", True), ("Absolutely not.", "전혀 아닙니다.", False),
    ("Yes, that is wrong.", "네, 그렇지 않습니다.", None),
    ("Pardon?", "네? 다시 말씀해 주세요.", None), ("It is 'no'.", "답은 '아니요'예요.", False),
    ("yes we are", "네 돌아옵니다", True),
    ('{"answer": true}', "\\boxed{예}", True),
    ("Mina lies. That is false. Thus, yes.", "미나의 말은 거짓입니다. 따라서 네.", True),
]  # fmt: skip


@pytest.mark.parametrize(("english", "korean", "expected"), YES_NO)
def test_yes_no(english, korean, expected):
    assert read_yes_no(english, question="Is the shop open?") is expected
    assert read_yes_no(korean, question="가게는 열려 있나요?") is expected


def test_a_liar_does_not_tell_the_truth():
    assert read_yes_no("Jo tells the truth. So Mina lies.", question="Does Mina tell the truth?") is False
    assert read_yes_no("따라서 미나는 거짓말을 합니다.", question="미나는 진실을 말하나요?") is False
    assert read_yes_no("따라서 미나는 진실을 말합니다.", question="미나는 진실을 말하나요?") is True


def test_a_cut_off_argument_says_neither():
    assert read_yes_no("The shop is open on weekdays, and", question="Is the shop open?", cut_off=True) is None


SHORT = [
    (("Seoul", "서울"), "It is Seoul.", "서울입니다.", True),
    (("Seoul", "서울"), "SEOUL's centre", "수도는 서울이에요", True),
    (("India", "인도"), "Indiana", "인도네시아입니다", False), (("Paris", "파리"), "comparison", "해파리", False),
    (("New York", "뉴욕 시"), "newyork", "뉴욕시예요", True),
    (("Da Vinci", "다빈치"), "da-Vinci", "레오나르도 다 빈치가 그렸다", True),
    (("3", "3"), "three", "세 개입니다", True), (("three", "셋"), "There are 3.", "3개", True),
    (("3", "3"), "13", "열세 개", False),
    (("3", "3"), "3.5", "30", False), (("three", "삼"), "twenty-three", "삼십", False),
    (("1000", "1000"), "1,000", "천 명", True),
    (("1945", "1945년"), "In 1945.", "천구백사십오 년입니다", True), (("5 years", "5년"), "5", "5입니다.", True),
    (("5 years", "5년"), "5 days", "5일", False), (("100", "백"), "200", "이백", False),
    (("5", "5"), "-5", "-5", False),
    (("Paris", "파리"), "Not Paris but Rome.", "파리가 아니라 로마입니다.", False),
    (("Rome", "로마"), "Not Paris but Rome.", "파리가 아니라 로마입니다.", True),
    (("The Beatles", "비틀스(밴드)"), "**Beatles**", "**비틀스**요", True),
    (("Pelé", "펠레"), "Pele", "펠레라고 합니다", True),
    (("cap", "수"), "capital", "수도입니다", False), (("gold", "금"), "gold.", "금입니다", True),
    (("art", "대"), "party", "대만", False),
    (("Seoul", "서울"), "<think>Seoul?</think>Busan", "<think>서울?</think>부산", False),
    (("US", "한국"), "Tell us more.", "한 국가", False),
    (("C", "C"), "C++", "C#입니다", False),
    (("World War II", "제2차 세계 대전"), "World War I", "제1차 세계대전", False),
    (("Apollo 11", "아폴로 11호"), "Apollo eleven", "아폴로 십일 호입니다", True),
    (("France", "프랑스"), "Frances", "프랑스어", False),
    (("Seoul", "서울"), "Seoul City", "서울특별시입니다", True),
    (("1", "1"), "First, I need more.", "첫 번째로 말하면", False),
    (("50%", "50%"), "fifty percent", "오십 퍼센트", True),
    (("Yi", "이순신"), "Admiral Yi.", "이순신 장군께서", True), (("2", "2"), "the one", "이 사람입니다", False),
    (("1", "1"), "No one knows.", "모르는 일입니다", False),
]  # fmt: skip


@pytest.mark.parametrize(("aliases", "english", "korean", "expected"), SHORT)
def test_short(aliases, english, korean, expected):
    assert read_short(english, ["other", aliases[0]], "en") == (aliases[0] if expected else None)
    assert read_short(korean, ["딴것", aliases[1]], "ko") == (aliases[1] if expected else None)


def test_a_denied_alias_is_still_found():
    assert find_alias("파리가 아닌 곳은?", ["파리"], "ko") == "파리"


@given(st.integers(10, 99_999), st.integers(10, 99_999))
def test_a_number_matches_only_itself_in_either_form(gold, said):
    for reply in (f"{said:,}원입니다", f"{sino(said)} 원입니다"):
        assert (read_short(reply, [str(gold)], "ko") is not None) == (gold == said)
        assert read_short(reply, [str(said)], "ko")


NUMBERS = [
    ("42", "42입니다", 42), ("6 × 7 = 42", "6 × 7 = 42", 42), ("The answer is forty-two.", "정답은 사십이입니다.", 42),
    ("x = 3, so the value is \\boxed{9}.", "x = 3이므로 값은 \\boxed{9}입니다.", 9),
    ("**Answer: 1,200 won**", "답: 1,200원", 1200),
    ("The answer is 7. Check: 7 + 2 = 9.", "정답은 7입니다. 검산하면 7 + 2 = 9입니다.", 7),
    ("It is -2.5", "-2.5", Fraction(-5, 2)),
    ("\\boxed{\\frac{3}{4}}", "답은 4분의 3입니다.", Fraction(3, 4)),
    ("With 2 boxes of 6, there are 12.", "6개씩 2상자이므로 합은 12개입니다.", 12),
    ("The answer is 3 or 4.", "정답은 3 또는 4입니다.", None), ("The answer is 16S^2.", "정답은 2\\pi입니다.", None),
    ("The answer is 3 + \\sqrt{2}.", "정답은 \\sqrt{2}입니다.", None),
    ("I cannot read question 5.", "5번 문제를 읽을 수 없습니다.", None),
    ("The answer is 5. Wait, no, the answer is 6.", "정답은 5입니다. 아니, 정답은 6입니다.", 6),
    ("", "모르겠습니다", None),
    ("x = 5\n\nI hope this helps!", "x = 5\n\n도움이 되었길 바랍니다!", 5),
    ("The answer is 2 + 3 = 5.", "정답은 2 + 3 = 5입니다.", 5),
]  # fmt: skip


@pytest.mark.parametrize(("english", "korean", "expected"), NUMBERS)
def test_number(english, korean, expected):
    assert (read_number(english), read_number(korean)) == (expected, expected)


def test_working_that_is_cut_off_has_no_result():
    assert read_number("First, 2 + 3 = 5", cut_off=True) is None


def test_a_gold_number():
    assert [number_of(gold) for gold in ("12", "3.5 cm", "1/2", "2, 3", "x")] == [12, 3.5, 0.5, None, None]


SELECTIONS = [
    ("ㄱ", "ㄱ, ㄷ", "ㄱ,ㄷ입니다", "ㄱㄷ"), ("ㄱ", "The answer is ㉠ and ㉢.", "정답은 ㄱ과 ㄷ입니다.", "ㄱㄷ"),
    ("ㄱ", "\\boxed{\\text{ㄴㄹ}}", "니은, 리을", "ㄴㄹ"), ("ㄱ", "ㄱ or ㄴ", "ㄱ 또는 ㄴ", None),
    ("ㄱ", "No idea.", "모릅니다", None),
    ("ㄱ", "ㄱ is true. ㄴ is false. ㄷ is true.", "ㄱ은 옳습니다. ㄴ은 옳지 않습니다. ㄷ은 옳습니다.", "ㄱㄷ"),
    ("ㄱ", "ㄱ. It melts. (O)\nㄴ. It boils. (X)\nAnswer: ㄱ",
     "ㄱ. 녹는다. (O)\nㄴ. 끓는다. (X)\n따라서 옳은 것은 ㄱ이다.", "ㄱ"),
    ("①", "1, 3", "①, ③번입니다", "13"), ("2", "The answers are 2 and 4.", "정답: 2번과 4번", "24"),
    ("A", "B is wrong. Answer: A, C and D", "ACD", "ACD"), ("가", "(가), (다)", "정답은 가, 다입니다.", "가다"),
]  # fmt: skip


@pytest.mark.parametrize(("gold", "english", "korean", "expected"), SELECTIONS)
def test_selection(gold, english, korean, expected):
    for reply in (english, korean):
        assert read_selection(reply, [], labels_of([gold])) == (expected and set(expected))


def test_selection_among_options():
    assert read_selection("A와 포도입니다", ["사과", "배", "포도"], frozenset()) == {"사과", "포도"}


@pytest.mark.parametrize(
    ("reply", "in_korean_item", "in_english_item"),
    [
        ("B", False, False),
        ("1945", False, False),
        ("Leonardo da Vinci", False, False),
        ("The Lord of the Rings", False, False),
        ("이순신", False, False),
        ("The answer is B.", True, False),
        ("정답은 B입니다.", False, True),
        ("정답은 The Lord of the Rings입니다.", False, False),
        ('The word "사랑합니다" is a verb.', True, False),
        ("코드입니다.\n```\nif this is not that: do(it)\n```", False, True),
        ("答案是第二个选项。", True, True),
    ],
)
def test_wrong_language(reply, in_korean_item, in_english_item):
    assert (in_wrong_language(reply, "ko"), in_wrong_language(reply, "en")) == (in_korean_item, in_english_item)


def test_an_option_in_the_other_language_is_not_the_replys_choice_of_language():
    assert not in_wrong_language("It is raining.", "ko", ["It is raining.", "It is hot."])
