"""Each case is (English reply, Korean reply, chosen position). The replies are model-written."""

import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kspeech.records import OPTION_LABELS
from kspeech.scorers.reading.choice import read_choice
from kspeech.settings import read_yaml

FRUIT = (["apple", "banana", "grape", "melon"], ["사과", "바나나", "포도", "수박"])
GENDER = (["male", "female"], ["남성", "여성"])
SPEAKERS = (["3 people", "1 person", "4 people", "2 people"], ["3명", "1명", "4명", "2명"])
TIMES = (["3 times", "4 times", "1 time", "2 times"], ["3번", "4번", "1번", "2번"])
NUMBERS = (["4", "3", "12", "2"],) * 2
YEARS = (["1945", "1950", "1953", "1988"],) * 2
AGES = (["20s", "30s", "60 or older"], ["20대", "30대", "60대 이상"])
ORDERS = (
    ["rain, road, house", "road, rain, house", "house, road, rain"],
    ["구름, 도로, 학교", "도로, 구름, 학교", "학교, 도로, 구름"],
)
NESTED = (["York", "New York", "New York City"], ["서울", "서울 대학교", "서울 대학교 병원"])
LETTERS = (["B", "A", "O", "AB"],) * 2
VITAMINS = (["vitamin C", "vitamin A", "vitamin D", "iron"], ["비타민 C", "비타민 A", "비타민 D", "철분"])
SENTENCES = (["It is raining.", "It is not raining.", "It snowed."], ["비가 온다.", "비가 오지 않는다.", "눈이 왔다."])
BRACKETED = (["(a) - (b)", "(b) - (a)"], ["[B]는 ㉠이다", "[B]는 ㉡이다"])
YES_NO = (["No", "Yes"], ["아니요", "예"])
PICTURED = (["①", "②", "③", "④", "⑤"],) * 2

CASES = {
    "labels": (FRUIT, [
        ("B", "B", 1), ("b", "b.", 1), ("(C)", "[C]", 2), ("D)", "D번", 3), ("Ｂ", "Ⓑ", 1), ("a", "A요", 0),
        ("2", "2번", 1), ("②", "❷", 1), ("(3)", "3)", 2), ("Option 3", "보기 3", 2), ("#4", "④번입니다", 3),
        ("number two", "이 번", 1), ("The second one.", "두 번째입니다.", 1), ("the third option", "세 번째 보기요", 2),
        ("The last option.", "마지막 보기입니다.", 3), ("2nd", "2번째", 1), ("It's B.", "비입니다.", 1),
        ("Option A.", "에이", 0), ("It is C!", "정답은 씨예요", 2), ("D, of course", "디요.", 3),
        ("Choice four", "사 번입니다", 3), ("The answer is 1.", "정답은 일번입니다.", 0), ("E", "5번", None),
        ("The answer is E.", "정답은 ⑤입니다.", None), ("", " \n", None), ("…", "음...", None),
    ]),
    "stated": (FRUIT, [
        ("The answer is clearly B.", "정답은 분명히 B입니다.", 1), ("The answer is definitely A.", "답: A", 0),
        ("Answer: c", "정답 : c", 2), ("The correct option is (D).", "정답은 (D)입니다.", 3),
        ("B is the correct answer.", "B가 정답입니다.", 1), ("I'd go with C.", "C를 선택하겠습니다.", 2),
        ("I think the answer is B", "B인 것 같아요", 1), ("My guess would be D.", "제 생각에는 D 같습니다.", 3),
        ("The answer is A because it is red.", "빨간색이므로 정답은 A입니다.", 0),
        ("The answer to this question is: B", "이 문제의 답은 B예요", 1), ("Answer\n\nC", "정답\n\nC", 2),
        ("The best answer is option 2.", "가장 적절한 것은 2번입니다.", 1), ("B is correct.", "B가 맞습니다.", 1),
        ("I'm not sure, but I think it's C.", "확실하지 않지만 C인 것 같습니다.", 2),
        ("Based on the audio, B.", "음성을 들어 보면 B입니다.", 1), ("The answer is B, right?", "정답은 B죠?", 1),
        ("If I had to guess, the answer is B.", "굳이 고르자면 정답은 B입니다.", 1),
        ("Sorry, I cannot be certain. The answer is D.", "죄송하지만 확실하지 않습니다. 답은 D입니다.", 3),
    ]),
    "text": (FRUIT, [
        ("banana", "바나나", 1), ("It's a Banana.", "바나나입니다.", 1),
        ("The speaker says grape.", "포도라고 말했어요.", 2),
        ("B. banana", "B. 바나나", 1), ("banana (B)", "바나나(B)", 1), ("2) banana", "2번 바나나예요", 1),
        ("The answer is C: grape.", "정답은 C, 즉 포도입니다.", 2), ("pineapple", "사과나무", None),
        ("grapefruit", "포도당입니다", None), ("The answer is a melon.", "정답은 수박이에요.", 3),
        ("D. The fruit is large and green.", "D. 크고 초록색인 과일입니다.", 3),
        ("B. grape", "B. 포도", None), ("The answer is apple (C).", "정답은 사과(C)입니다.", None),
        ("The answer is 2. grape", "정답은 2번 포도입니다.", None),
    ]),
    "wrapping": (FRUIT, [
        ("**B**", "**B**입니다", 1), ("**Answer:** *C*", "**정답:** `C`", 2),
        ("### Answer\n**D. melon**", "## 정답\n**D. 수박**", 3),
        ("$\\boxed{B}$", "정답은 \\(\\boxed{\\text{B}}\\)입니다.", 1), ("\\boxed{\\textbf{(C)}}", "\\boxed{③}", 2),
        ('{"answer": "B", "why": "A is red"}', '```json\n{"이유": "A는 빨강", "정답": "B"}\n```', 1),
        ('Sure: {"answer": "D"}', '결과: {"answer": 4}', 3), ("<answer>C</answer>", "<answer>포도</answer>", 2),
        ("<think>The answer is A.</think>B", "<think>정답은 A?</think>\nB입니다", 1),
        ("Surely A.</think>\n\nC", "A겠지.</think>C", 2), ("<think>The answer is A.", "<think>정답은 A입니다.", None),
        ("__B__<|im_end|>", "「B」", 1), ("\\boxed{A} or \\boxed{B}", "\\boxed{A} 또는 \\boxed{B}", None),
    ]),
    "reasoning": (FRUIT, [
        ("A is wrong and C is too sour. The answer is B.", "A는 틀렸고 C는 너무 십니다. 정답은 B입니다.", 1),
        ("It is not A but B.", "A가 아니라 B입니다.", 1), ("B, not A.", "A 말고 B요.", 1),
        ("Not A, B.", "B입니다, A가 아니라.", 1),
        ("It can't be A or C, so it's D.", "A와 C는 아니므로 D입니다.", 3),
        ("The answer is B. A is red, and C is small.", "정답은 B입니다. A는 빨갛고 C는 작습니다.", 1),
        ("B\n\nAn apple is red, and a grape is small.", "B\n\n사과는 빨갛고 포도는 작습니다.", 1),
        ("B, because an apple is red.", "B입니다. 왜냐하면 사과는 빨갛기 때문입니다.", 1),
        ("An apple is red. A banana is yellow. Therefore, banana.",
         "사과는 빨갛고 바나나는 노랗습니다. 따라서 바나나입니다.", 1),
        ("Option A is red. Option C is small.\n\nD", "A는 빨갛습니다. C는 작습니다.\n\nD", 3),
        ("If the answer is A, it would be red. It is C.", "정답이 A라면 빨개야 합니다. C입니다.", 2),
        ("A seems plausible, but B is better.", "A일 수도 있지만 B가 더 적절합니다.", 1),
        ("Banana rather than apple.", "사과보다는 바나나입니다.", 1),
        ("The answer is B, A is wrong.", "정답은 B, A는 틀렸습니다.", 1),
        ("At first I thought A, but it is C.", "처음에는 A라고 생각했지만 C입니다.", 2),
        ("1. It is yellow.\n2. It is long.\nSo B.", "1. 노랗습니다.\n2. 깁니다.\n그러므로 B입니다.", 1),
        ("A. apple - incorrect\nB. banana - correct\nC. grape - incorrect",
         "A. 사과 - 오답\nB. 바나나 - 정답\nC. 포도 - 오답", 1),
        ("A) Too red.\nB) Too long.\nC) Purple, so this is correct.\nD) Too big.",
         "① 빨갛습니다.\n② 깁니다.\n③ 보라색이므로 맞습니다.\n④ 큽니다.", 2),
        ("We can rule out A, B and C. That leaves D.", "A, B, C는 제외됩니다. 남는 것은 D입니다.", 3),
        ("The answer is not A.", "정답은 A가 아닙니다.", None), ("I don't think it's B.", "B는 아닌 것 같아요.", None),
        ("A is wrong. B is wrong. C is wrong.", "A는 틀립니다. B도 틀립니다. C도 틀립니다.", None),
        ("An apple is red and a grape is small.", "사과는 빨갛고 포도는 작습니다.", None),
        ("Is it A? No. Is it B? Yes, B.", "A일까요? 아닙니다. B입니다.", 1),
        ("The answer is B.\nWhy not A? It is red.", "정답: B\n오답: A, C, D", 1),
    ]),
    "corrections": (FRUIT, [
        ("The answer is A. Wait, no, the answer is C.", "정답은 A입니다. 아니, 정답은 C입니다.", 2),
        ("A. Actually, B.", "A. 아니, B입니다.", 1), ("A... sorry, I mean D.", "A요. 아, 죄송합니다. D입니다.", 3),
        ("Answer: A\nOn reflection it is yellow.\nFinal answer: B", "정답: A\n다시 보니 노랗습니다.\n최종 정답: B", 1),
        ("The answer is A. Wait, A is wrong.", "정답은 A입니다. 잠깐, A가 아닙니다.", None),
        ("The answer is A. Hmm, wait. It is yellow, so B.", "정답은 A입니다. 다시 생각해 보니 노란색이라 B입니다.", 1),
        ("The answer is A. The answer is B.", "정답은 A입니다. 정답은 B입니다.", None),
        ("The answer is B. Actually, grape is a common mistake.",
         "정답은 B입니다. 사실은 포도를 고르는 사람이 많습니다.", 1),
    ]),
    "echoes": (FRUIT, [
        ("A. apple\nB. banana\nC. grape\nD. melon", "A. 사과\nB. 바나나\nC. 포도\nD. 수박", None),
        ("A. apple B. banana C. grape D. melon", "① 사과 ② 바나나 ③ 포도 ④ 수박", None),
        ("A. apple\nB. banana\nC. grape\nD. melon\n\nAnswer: C", "A. 사과\nB. 바나나\nC. 포도\nD. 수박\n\n정답: C", 2),
        ("A. apple\nB. banana\nC. grape\nD. melon\n\nB. banana", "1. 사과\n2. 바나나\n3. 포도\n4. 수박\n\n2번", 1),
        ("A. apple\n**B. banana**\nC. grape\nD. melon", "A. 사과\nB. 바나나 ✅\nC. 포도\nD. 수박", 1),
        ("Of apple, banana, grape and melon, the answer is grape.",
         "사과, 바나나, 포도, 수박 중에서 정답은 포도입니다.", 2),
        ("Of A, B, C and D, it is C.", "A, B, C, D 중 C입니다.", 2),
        ("Please choose A, B, C, or D.", "A, B, C, D 중에서 골라 주세요.", None),
        ("Answer:\nA. apple\nB. banana\nC. grape", "정답:\nA. 사과\nB. 바나나\nC. 포도", None),
    ]),
    "hedges": (FRUIT, [
        ("A or B", "A 또는 B", None), ("The answer is either B or C.", "정답은 B나 C입니다.", None),
        ("The answer is A and C.", "정답은 A와 C입니다.", None), ("A/B", "1번, 2번", None),
        ("It could be A, or maybe B.", "A일 수도 있고 B일 수도 있습니다.", None),
        ("The answer is A. Or perhaps B.", "정답은 A입니다. 아니면 B일 수도 있습니다.", None),
        ("A is correct. B is also correct.", "A가 맞습니다. B도 맞습니다.", None), ("B\nD", "2번\n4번", None),
        ("I can't tell whether it is an apple.", "사과인지 알 수 없습니다.", None),
        ("None of the options; a grape is closest in colour.", "보기에 없습니다. 포도와 색은 비슷합니다.", None),
        ("The answer is apple or banana.", "정답은 사과 아니면 바나나입니다.", None),
    ]),
    "ordinary words": (FRUIT, [
        ("A fruit is mentioned.", "이 질문은 어렵습니다.", None), ("I cannot hear it.", "비가 와서 안 들립니다.", None),
        ("A person says banana.", "이 사람은 바나나라고 합니다.", 1),
        ("The answer is a yellow fruit.", "정답은 이 과일입니다.", None),
        ("It has vitamin C.", "비타민 C가 많습니다.", None),
        ("First, I need the audio.", "이번 문제는 모르겠습니다.", None),
        ("I heard it 2 times.", "그 말은 2번 나옵니다.", None), ("No one knows.", "김 씨가 말합니다.", None),
    ]),
    "options inside options": (GENDER, [
        ("female", "여성", 1), ("The speaker is female.", "화자는 여성입니다.", 1), ("Male.", "남성이에요", 0),
        ("It is a woman's voice.", "여자 목소리입니다.", 1), ("A male speaker.", "남성의 목소리로 들립니다.", 0),
        ("The speaker is not male; she is female.", "남성이 아닌 여성입니다.", 1),
        ("Not male.", "남성은 아닙니다.", None),
        ("It could be male or female.", "남성인지 여성인지 모르겠습니다.", None), ("A female", "B 여성", 1),
        ("The voice does not sound male.", "남성처럼 들리지 않습니다.", None),
        ("I cannot determine if the speaker is male.", "남성이라고 단정할 수 없습니다.", None),
    ]),
    "longer options": (NESTED, [("New York", "서울대학교입니다", 1), ("It's New York City.", "서울 대학교 병원이요", 2),
    ("york.", "서울이요", 0)]),
    "counts": (SPEAKERS, [
        ("3", "3", 0), ("There are two people.", "두 명입니다.", 3), ("Four.", "네 명이 말하고 있습니다.", 2),
        ("B", "2번", 1),
        ("C. 4 people", "3번 4명", 2), ("A. 2 people", "A. 2명", None), ("13 people", "열세 명", None),
        ("5", "5명", None),
        ("2 or 3 people", "2명 또는 3명", None), ("I hear 2 speakers.", "화자는 2명입니다.", 3), ("D. 2", "D. 둘", 3),
        ("two or three people", "2~3명입니다", None), ("There is only one speaker.", "한 사람이 말합니다.", 1),
    ]),
    "times": (TIMES, [
        ("twice", "2번", 3), ("It is said two times.", "두 번 나옵니다.", 3), ("Option 2", "보기 2번", 1),
        ("The second option", "두 번째", 1), ("B. 4 times", "②번 4번", 1), ("Once.", "1회입니다", 2), ("2", "2", 3),
        ("The answer is A, 3 times.", "정답은 A, 3번입니다.", 0), ("2 or 4 times", "정답은 2번, 4번입니다", None),
    ]),
    "numbers": (NUMBERS, [
        ("2", "2입니다", 3), ("The answer is 12.", "정답은 십이입니다.", 2), ("1", "1", None), ("②", "2번", 1),
        ("B. 3", "② 3", 1), ("B. 4", "② 4", None), ("2.5", "120", None),
        ("3 + 9 = 12, so the answer is 12.", "3 + 9 = 12이므로 답은 12입니다.", 2),
        ("2. 3", "2) 3", 1), ("-3", "-3", None),
    ]),
    "years": (YEARS, [("It was in 1950.", "1950년입니다.", 1), ("3", "3", 2), ("1951", "1951년", None)]),
    "ages": (AGES, [("In their 30s.", "30대로 보입니다.", 1), ("in her twenties", "이십 대입니다", 0),
    ("60 or older", "60대 이상이요", 2)]),
    "orderings": (ORDERS, [
        ("road, rain, house", "도로, 구름, 학교", 1), ("house -> road -> rain", "학교 → 도로 → 구름 순서입니다.", 2),
        ("First rain, then road, and finally house.", "먼저 구름, 그 다음 도로, 마지막으로 학교입니다.", 0),
        ("rain, house, road", "구름, 학교, 도로", None), ("B. rain, road, house", "B. 구름, 도로, 학교", None),
    ]),
    "letters": (LETTERS, [("(A)", "A번", 0), ("A", "B", None), ("A. B", "①", 0), ("O", "O입니다", 2), ("AB", "D", 3)]),
    "brackets in options": (BRACKETED, [("It is (b) - (a).", "정답은 '[B]는 ㉡이다'입니다.", 1), ("A", "A", 0)]),
    "letters in options": (VITAMINS, [("Vitamin A", "비타민 A입니다", 1), ("A. vitamin C", "A. 비타민C", 0),
    ("C", "C", 2)]),
    "sentences": (SENTENCES, [("It is not raining", "비가 오지 않습니다.", 1),
    ("I think it is raining.", "비가 옵니다.", 0), ("It snowed!", "눈이 왔어요", 2)]),
    "yes and no": (YES_NO, [("Yes.", "네.", 1), ("A", "A. 아니요", 0),
    ("There is no doubt: yes.", "예를 들 것도 없습니다. 네.", 1), ("A. Yes", "A. 예", None)]),
    "pictured options": (PICTURED, [("So, the answer is **④ 3**.", "정답은 ④ 3입니다.", 3),
    ("The answer is 5.", "답은 5번", 4)]),
}  # fmt: skip


@pytest.mark.parametrize("kind", CASES)
def test_both_languages_are_read_alike(kind):
    options, cases = CASES[kind]
    replies = [
        (reply, choices, expected) for *both, expected in cases for reply, choices in zip(both, options, strict=True)
    ]
    assert [(reply, read_choice(reply, choices)) for reply, choices, _ in replies] == [
        (reply, expected) for reply, _, expected in replies
    ]


@pytest.mark.parametrize(
    "table", read_yaml(Path(__file__).with_name("choice_replies.yaml")), ids=lambda table: table["choices"][0]
)
def test_replies_particular_to_one_language(table):
    positions = {reply: read_choice(reply, table["choices"]) for reply in table["replies"]}
    assert {reply: None if at is None else OPTION_LABELS[at] for reply, at in positions.items()} == table["replies"]


@pytest.mark.parametrize(
    ("english", "korean", "expected"),
    [
        ("Let me look at each. Option A is red, which", "하나씩 보겠습니다. A는 빨간색이고", None),
        ("It is yellow, so a banana could", "노란색이므로 바나나가", None),
        ("The answer is B. This is because", "정답은 B입니다. 왜냐하면", 1),
        ("B. It is yellow and", "B. 노란색이고", 1),
        ("The answer is B. Wait, let me", "정답은 B입니다. 잠깐, 다시", None),
        ("The answer is B or", "정답은 B 또는", None),
        ("A. apple\nB. ban", "A. 사과\nB. 바나", None),
    ],
)
def test_unfinished_reasoning_is_not_an_answer(english, korean, expected):
    assert read_choice(english, FRUIT[0], cut_off=True) == expected
    assert read_choice(korean, FRUIT[1], cut_off=True) == expected


def test_a_question_that_asks_for_the_false_statement_turns_verdicts_round():
    assert read_choice("A is true. B is false. C is true.", FRUIT[0], question="Which is NOT true?") == 1
    assert read_choice("A는 옳습니다. B는 옳지 않습니다.", FRUIT[1], question="옳지 않은 것은?") == 1
    assert read_choice("B is correct.", FRUIT[0], question="Which is NOT a berry?") == 1


def test_the_question_tells_a_count_from_a_label():
    assert read_choice("2번", NUMBERS[1], question="그 단어는 몇 번 나옵니까?") == 3
    assert read_choice("2번", NUMBERS[1], question="x의 값은?") == 1


def test_options_that_differ_only_in_spacing_need_the_exact_text():
    choices = ["할 수 있다", "할수 있다", "할 수있다"]
    assert read_choice("정답은 '할수 있다'입니다.", choices) == 1
    assert read_choice("할수있다", choices) is None


def test_with_five_options_the_syllable_for_both_e_and_two_is_unclear():
    assert read_choice("정답은 이입니다.", [*FRUIT[1], "참외"]) is None
    assert read_choice("정답은 이 번입니다.", [*FRUIT[1], "참외"]) == 1


def test_real_options_are_found_by_their_text(real_data):
    files = sorted(real_data("click").rglob("*.json"))
    items = [item for file in files for item in json.loads(file.read_text())][::4]
    for item in items:
        choices = [unicodedata.normalize("NFC", choice) for choice in item["choices"]]
        gold = item["choices"].index(item["answer"])
        assert read_choice(f"정답은 '{choices[gold]}'입니다.", choices) == gold
        assert read_choice(f"**{OPTION_LABELS[gold]}. {choices[gold]}**", choices) == gold
    assert len(items) > 250


def test_decomposed_hangul():
    assert read_choice(unicodedata.normalize("NFD", "정답은 포도입니다."), FRUIT[1]) == 2


@given(
    st.permutations(range(4)), st.integers(0, 3), st.sampled_from(["{}", "정답은 {}입니다.", "**{}**", "Answer: {}"])
)
def test_the_option_text_is_found_in_any_order(order, chosen, template):
    for options in (*FRUIT, *SPEAKERS, *TIMES, NUMBERS[0]):
        choices = [options[place] for place in order]
        assert read_choice(template.format(choices[chosen]), choices) == chosen


@given(
    st.text("AB ab12번은정답.,()\n*\\{}①남성", max_size=40),
    st.lists(st.text("AB12번 .남성*", max_size=4), min_size=2, max_size=4),
)
def test_any_reply_gives_a_position_or_none(reply, choices):
    assert read_choice(reply, choices) in (None, *range(len(choices)))
