"""What every reader does with working, markers, thinking and cut replies, on model-written twins in both languages."""

import json
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

from benchmarks.replies import MOST_MISREAD, MOST_UNREAD, outcome
from kspeech.records import Item
from kspeech.scorers import scorer_named
from kspeech.scorers.reading.choice import read_choice
from kspeech.scorers.reading.number import read_number
from kspeech.scorers.reading.selection import labels_of, read_selection
from kspeech.scorers.reading.short import read_short
from kspeech.scorers.reading.yes_no import read_yes_no
from kspeech.text.replies import without_thinking

FAULTS = [json.loads(line) for line in (Path(__file__).parents[2] / "faults/replies.jsonl").read_bytes().splitlines()]
FRUIT = {"en": ["apple", "banana", "grape", "melon"], "ko": ["사과", "바나나", "포도", "수박"]}


@pytest.mark.parametrize("row", FAULTS, ids=lambda row: row["fault"])
def test_replies_that_were_once_misread(row):
    choices = row.get("choices", [])
    item = Item(
        id="q", task="t", family="f", language=row["language"], scorer=row["kind"], prompt=row.get("question", "?"),
        choices=choices, answers=row.get("answers") or choices[:1] or ["yes"],
    )  # fmt: skip
    mark = scorer_named(item.scorer).mark(item, row["reply"], row.get("cut_off", False))
    assert (mark.extracted or mark.status) == row["expected"]


def read(kind, reply, language, cut_off=False):
    """Whether the reply is read as the second of its kind's two answers in `ANSWERS`; None if it is unread."""
    match kind:
        case "letter" | "text":
            said, second = read_choice(reply, FRUIT[language], cut_off=cut_off), 1
        case "yes_no":
            said, second = read_yes_no(reply, cut_off=cut_off), False
        case "number":
            said, second = read_number(reply, cut_off=cut_off), Fraction(42)
        case "selection":
            said, second = read_selection(reply, [], labels_of(["ㄱ"]), cut_off=cut_off), {"ㄴ", "ㄷ"}
        case "short":
            said, second = read_short(reply, ["Paris", "파리", "London", "런던"], language, cut_off=cut_off), None
            return None if said is None else said in ("London", "런던")
    return None if said is None else said == second


ANSWERS = {
    "letter": {"en": ("A", "B"), "ko": ("A", "B")},
    "text": {"en": ("apple", "banana"), "ko": ("사과", "바나나")},
    "yes_no": {"en": ("yes", "no"), "ko": ("예", "아니요")},
    "number": {"en": ("17", "42"), "ko": ("17", "42")},
    "selection": {"en": ("ㄱ", "ㄴ, ㄷ"), "ko": ("ㄱ", "ㄴ, ㄷ")},
    "short": {"en": ("Paris", "London"), "ko": ("파리", "런던")},
}
WORKING = {"en": "One idea is {a}, going by the first clue.\n\n", "ko": "첫 단서만 보면 {a}입니다.\n\n"}
ENDINGS = [
    ("{b}", "{b}"), ("**{b}**", "**{b}**"), ("### ANSWER\n{b}", "### 정답\n{b}"),
    ("Answer (정답): {b}", "정답 (Answer): {b}"), ("**Final answer:** {b}.", "**최종 정답:** {b}."),
    ("[Answer] {b}", "【정답】 {b}"), ("Answer/정답: {b}", "정답/Answer: {b}"),
    ("$\\boxed{{{b}}}$", "<answer>{b}</answer>"),
    ("So the answer is {b}.\n\nI hope this helps!", "따라서 정답은 {b}입니다.\n\n도움이 되었길 바랍니다!"),
    ("## Answer\n\n{b}\n\n## Why\nIt fits the clues.", "## 답\n\n{b}\n\n## 이유\n단서와 맞습니다."),
    ("Answer: {a}\nThe second clue points elsewhere.\nAnswer: {b}",
     "정답: {a}\n둘째 단서는 다른 쪽을 가리킵니다.\n정답: {b}"),
    ("The answer is {a}. Wait, no, the answer is {b}.", "정답은 {a}입니다. 아니, 정답은 {b}입니다."),
]  # fmt: skip
CUT = [
    ("The answer is {b}. This is because the", "정답은 {b}입니다. 왜냐하면 그", True),
    ("### ANSWER\n{b}\n\nReasoning: the clue", "### 정답\n{b}\n\n이유: 단서가", True),
    ("{b}\n\nThe clue says that", "{b}\n\n단서를 보면", True),
    ("Okay, the user asks. Could be {b}, or {a}. Let me",
     "음, 사용자가 묻네. {b}일 수도 있고 {a}일 수도 있다. 어디", None),
    ("Maybe the answer is {b}. The clue", "어쩌면 정답은 {b}입니다. 단서가", None),
    ("The answer is {b}. Let me verify that", "정답은 {b}입니다. 맞는지 확인해 보겠습니다. 먼저", None),
    ("The answer is {b}. But the clue", "정답은 {b}입니다. 하지만 단서가", None),
    ("The answer is {b}? The clue", "정답은 {b}? 단서가", None),
    ("The first clue is long.\n{b}", "첫 단서는 깁니다.\n{b}", None),
    ("The clue is long. That corresponds to {b}. Next", "단서는 깁니다. 남는 것은 {b}입니다. 다음", None),
    ("<think>The answer is {b}. The clue", "<think>정답은 {b}입니다. 단서가", None),
]  # fmt: skip


def twins(kind, english, korean):
    for language, template in (("en", english), ("ko", korean)):
        a, b = ANSWERS[kind][language]
        yield template.format(a=a, b=b), language


@pytest.mark.parametrize("kind", ANSWERS)
def test_the_final_answer_decides_whatever_its_markup(kind):
    replies = [twin for en, ko in ENDINGS for twin in twins(kind, WORKING["en"] + en, WORKING["ko"] + ko)]
    assert [reply for reply, language in replies if not read(kind, reply, language)] == []


@pytest.mark.parametrize("kind", ANSWERS)
def test_a_cut_reply_counts_only_if_it_had_committed(kind):
    replies = [(*twin, expected) for *both, expected in CUT for twin in twins(kind, *both)]
    assert [reply for reply, language, expected in replies if read(kind, reply, language, True) != expected] == []


@pytest.mark.parametrize(
    ("kind", "english", "korean"),
    [
        ("letter", "A: This fruit is red and", "A: 이 과일은 붉고"),
        ("letter", "A. apple - red and round, so", "A. 사과 - 붉고 둥글어서"),
        ("letter", "A. apple\nIt is red.\nB. banana\nIt is", "A. 사과\n붉습니다.\nB. 바나나\n이것은"),
        (
            "letter",
            "A) Too red.\nB) Yellow, so this is correct.\nC) Pur",
            "① 붉습니다.\n② 노란색이므로 맞습니다.\n③ 보라",
        ),
        ("letter", "Option A: the skin is red.\nB", "보기 A: 껍질이 붉습니다.\nB"),
        ("number", "The answer is 4", "정답은 4"),
        ("selection", "The answer is ㄴ,", "정답은 ㄴ"),
        ("short", "The answer is Paris or", "정답은 파리 아니면"),
    ],
)
def test_a_walk_through_the_options_or_half_an_answer_is_none(kind, english, korean):
    assert (read(kind, english, "en", True), read(kind, korean, "ko", True)) == (None, None)


@pytest.mark.parametrize(
    ("english", "korean", "expected"),
    [
        ("There is no bell in the recording.", "녹음에 종소리가 없습니다.", False),
        ("No, there's no bell.", "아니요, 종소리는 없어요.", False),
        ("No bell is heard.", "종소리는 들리지 않습니다.", False),
        ("The recording contains no bell.", "녹음에는 종소리가 나오지 않습니다.", False),
        ("There isn't.", "없습니다.", False),
        ("There is.", "있습니다.", True),
        ("I hear a bell.", "종소리가 들립니다.", True),
        ("There is no doubt that there is a bell in the recording.", "틀림없이 녹음에 종소리가 있습니다.", True),
        ("There is a bell in the recording, with no echo.", "녹음에 울림 없이 종소리가 있습니다.", True),
        ("Yes, there is no bell.", "네, 종소리가 없습니다.", None),
        ("There is no dog.", "개 소리는 없습니다.", None),
        ("There is no recording.", "녹음이 없습니다.", None),
        ("I cannot hear the recording.", "녹음을 들을 수 없습니다.", None),
        ("There is no way to hear a bell in the recording.", "녹음에 종소리가 있는지 알 수 없습니다.", None),
    ],
)
def test_absence_is_a_negation(english, korean, expected):
    assert read_yes_no(english, question="Is there a bell in the recording?") is expected
    assert read_yes_no(korean, question="녹음에 종소리가 있나요?") is expected


@pytest.mark.parametrize(
    ("english", "korean"),
    [
        ("Please play it one more time.", "다시 한 번 들려주세요."),
        ("Could you say it once, slowly?", "천천히 한 번만 말씀해 주시겠어요?"),
        ("Let me listen twice.", "두 번 들어 보겠습니다."),
    ],
)
def test_a_request_answers_nothing(english, korean):
    assert read_choice(english, ["1 time", "2 times", "3 times"], question="How many times?") is None
    assert read_choice(korean, ["1번", "2번", "3번"], question="몇 번 나오나요?") is None
    assert (read_number(english), read_number(korean)) == (None, None)
    assert (read_short(english, ["1", "2"], "en"), read_short(korean, ["1", "2"], "ko")) == (None, None)
    assert (read_yes_no(f"Yes, {english}"), read_yes_no(f"네, {korean}")) == (None, None)


@pytest.mark.parametrize(
    ("english", "korean", "expected"),
    [
        ("Q = m × C × ΔT\nQ = 5 J at 20 °C.", "Q = m × C × ΔT\n20 °C에서 5 J입니다.", None),
        ("Answer: B\nSo x = 3, and the answer is 3.", "정답: B\n계산하면 x의 값, 즉 답은 3입니다.", 1),
        ("Answer: B\nIf it were red, the answer would be A.", "정답: B\n만약 붉다면 정답은 A입니다.", 1),
        ("Answer: B\n\nQuestion: And the red one?\nAnswer: A", "정답: B\n\n질문: 붉은 과일은?\n정답: A", None),
        (
            "A is true. C is true.\nThe incorrect statement is B.",
            "A는 옳습니다. C도 옳습니다.\n틀린 설명은 B입니다.",
            1,
        ),
        ("None of the options is exact. The closest is B.", "보기에 없습니다. 가장 가까운 것은 B입니다.", 1),
        ("Let me see.\nAn apple is red, and the", "살펴봅니다.\n사과는 붉고 그", None),
        ("Answer: B\nMany think it is red (answer: A).", "정답: B\n붉다고 보는 사람도 많습니다(정답 A).", 1),
        ("A∩B = {5}, so the set is {5}.", "A∩B = {5}이므로 집합은 {5}입니다.", None),
        ("- A: area\nThe answer is:\nB: the long one", "- A: 넓이\n정답:\nB: 긴 것", 1),
        ("Yellow ✗\nLong ✗\n\nB", "노란색 ✗\n길이 ✗\n\nB", 1),
    ],
)
def test_working_is_not_mistaken_for_a_choice(english, korean, expected):
    assert (read_choice(english, FRUIT["en"]), read_choice(korean, FRUIT["ko"])) == (expected, expected)


def test_a_place_without_its_preposition():
    assert read_choice("It is a library.", ["In a forest", "In a library"]) == 1
    assert read_choice("도서관입니다.", ["숲속에서", "도서관에서"]) == 1


def test_a_range_in_other_words():
    choices = ["0.50 - 2.00", "2.00 - 3.50"]
    assert [read_choice(reply, choices) for reply in ("From 2.00 to 3.50.", "2.00초에서 3.50초 사이입니다.")] == [1, 1]


@pytest.mark.parametrize(
    ("reply", "alias"),
    [
        ("Answer: John F. Kennedy", "Kennedy"), ("The answer is simple. Paris.", "Paris"),
        ("정답은 간단합니다. 파리입니다.", "파리"), ("Answer:\n- Lyon\n- Paris", "Paris"),
        ("정답:\n1. 리옹\n2. 파리", "파리"), ("Paris is the answer\nI hope that this helps", "Paris"),
    ],
)  # fmt: skip
def test_a_marker_does_not_hide_a_short_answer(reply, alias):
    assert read_short(reply, [alias], "en" if reply.isascii() else "ko") == alias


@pytest.mark.parametrize(
    "reply",
    [
        "<think>A</think>B", "A</think>\n\nB", "B<think>A", "<THINK>A</THINK> B", "<think>A</think>B<think>C</think>",
        "<thinking>A</thinking>B", "<thought>A</thought>B", "B\n<reasoning>A</reasoning>", "<think>A</thinking>B",
        "[THINK]A[/THINK]B", "◁think▷A◁/think▷B", "<seed:think>A</seed:think>B", "<think><think>A</think>B",
        "<|begin_of_thought|>A<|end_of_thought|><|begin_of_solution|>B<|end_of_solution|>",
        "<|START_THINKING|>A<|END_THINKING|>B", "<|channel>thought\nA<channel|>B", "analysisAassistantfinalB",
        "<|channel|>analysis<|message|>A<|end|><|start|>assistant<|channel|>final<|message|>B<|return|>",
        "<THINK><REASONING>A</REASONING>C</THINK>B",
    ],
)  # fmt: skip
def test_thinking_is_left_out(reply):
    assert without_thinking(reply) == "B"


def test_real_replies_are_read_as_labelled(real_data):
    rows = map(json.loads, (real_data("real-replies") / "choice.jsonl").read_bytes().splitlines()[::3])
    outcomes = Counter((row["written_in"], outcome(row)) for row in rows)
    for language in ("ko", "en"):
        assert outcomes[language, "unread"] <= MOST_UNREAD * outcomes[language, "read"] > 0
        assert outcomes[language, "misread"] <= MOST_MISREAD * outcomes[language, "read"]
