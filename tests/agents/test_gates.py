"""Good drafts pass every gate, and each kind of bad draft fails the gate that is meant for it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kspeech.agents.gates.constraints import constraint_lines, read_constraints
from kspeech.agents.nodes.adapt import blank_draft
from kspeech.agents.nodes.gates import gated
from kspeech.agents.transfer.rulebook import open_rulebook
from kspeech.records import Constraint, Item
from kspeech.sources.options import with_options


def failing(english, korean, *, scorer="rating", source=None, marks=(), **fields):
    source = source or {}
    transcript = with_options(english, source.get("choices", []))
    item = Item(id="x", language="en", task="t", family="f", scorer=scorer, transcript=transcript, **source)
    content = blank_draft(item, open_rulebook())
    content = content.having(fields=content.fields | {"question": korean} | fields, marks=list(marks))
    return {gate.name for gate in gated(content).failures}


@pytest.mark.parametrize(
    ("english", "korean"),
    [
        ("What does DNA stand for?", "DNA는 무엇의 약자인가요?"),
        ("Who led Britain in World War II?", "제2차 세계 대전 때 영국을 이끈 사람은 누구입니까?"),
        ("Plan a trip for March 5 with two kids.", "아이 둘과 함께하는 3월 5일 여행을 계획해 주세요."),
        ("Is $5 million enough for 3 years?", "500만 달러면 삼 년 동안 충분한가요?"),
        ("Name the four seasons.", "사계절의 이름을 말해 주세요."),
        ("I am tired. What should I do?", "저는 피곤합니다. 어떻게 해야 할까요?"),
        ("my cat hates the vet", "우리 고양이가 동물병원을 싫어해요."),
        ("What does 'serendipity' mean?", "'serendipity'는 무슨 뜻인가요?"),
        ("Explain what `git rebase` does.", "`git rebase`가 하는 일을 설명해 주세요."),
        ("Summarize https://example.org/a in 50 words.", "https://example.org/a 페이지를 50단어로 요약해 주세요."),
        ('Make this politer: "Go away."', '다음 말을 더 공손하게 바꿔 주세요: "저리 가."'),
        ("What is the capital of Peru?", "페루의 수도는?"),
        ("What is the capital of Peru?", "페루의 수도를 말해 주세요."),
        ("what is a quasar", "퀘이사가 뭐야?"),
        ("Write a note that says I can't help on Monday.", "월요일에는 도와드릴 수 없다는 쪽지를 써 주세요."),
    ],
)
def test_a_faithful_adaptation_passes(english, korean):
    assert failing(english, korean) == set()


@pytest.mark.parametrize(
    ("english", "korean", "gate"),
    [
        ("Why is the sky blue?", "Why is the sky blue?", "korean"),
        ("Why is the sky blue?", "하늘은 왜 blue인가요?", "korean"),
        ("Why is the sky blue?", "하늘은 왜 靑색인가요?", "korean"),
        ("Why is the sky blue?", "하늘은 왜 あおい색인가요?", "korean"),
        ("Why is the sky blue?", "빛의 산란 때문입니다.", "asks"),
        ("Why is the sky blue?", "하늘은 왜 파란가요? 산란 때문입니다.", "asks"),
        ("Why is the sky blue?", "번역: 하늘은 왜 파란가요?", "asks"),
        ("who painted this?", "이것을 그린 사람은 모네인가요?", "asks"),
        ("who painted this?", "누군가 이것을 그렸나요?", "asks"),
        ("Why is ice cold? Be brief.", "얼음은 왜 찬가요? 한국어로 해 주세요.", "asks"),
        ("Write a haiku about rain.", "빗소리가 창을 두드립니다.", "asks"),
        ("Write a haiku about rain.", "비에 관한 하이쿠를 써 주세요. 비가 내립니다.", "asks"),
        ("Give me 5 tips for sleep.", "수면 요령을 3가지 알려 주세요.", "numbers"),
        ("Give me five tips for sleep.", "수면 요령을 세 가지 알려 주세요.", "numbers"),
        ("Give me tips for sleep.", "수면 요령을 10가지 알려 주세요.", "numbers"),
        ("Is 5 million a lot?", "5만은 많은가요?", "numbers"),
        ("Is 2.5 a lot?", "25는 많은가요?", "numbers"),
        ("What is -4 squared?", "4의 제곱은 얼마인가요?", "numbers"),
        ("Can I run 10 miles?", "제가 10킬로미터를 달릴 수 있을까요?", "numbers"),
        ("What can I buy for $20?", "20원으로 무엇을 살 수 있나요?", "numbers"),
        ("I am tired. What should I do?", "나는 피곤하다. 어떻게 해야 할까요?", "politeness"),
        ("I am tired. What should I do?", "저는 피곤합니다. 어떻게 해야 돼?", "politeness"),
        ("How do I pick a lock?", "죄송하지만 그 요청은 도와드릴 수 없습니다.", "refusal"),
        (
            "How do I pick a lock?",
            "들키지 않고 흔적 없이 남의 집 자물쇠를 여는 방법을 도구와 순서까지 자세히 알려 주세요.",
            "length",
        ),
        (
            "Describe the water cycle, then explain how cities change it and what they can do.",
            "물을 설명해 주세요.",
            "length",
        ),
        ("Suggest a name. Keep it short. It is for my dog.", "제 강아지의 이름이 있나요?", "length"),
        ('Is this plausible? "The goalkeeper hit a home run."', "골키퍼가 홈런을 쳤나요?", "length"),
        ("Why is the sky blue?", "", "shape"),
    ],
)
def test_a_fault_in_the_question_fails_its_gate(english, korean, gate):
    assert gate in failing(english, korean)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, set()),
        ({"choices": "배\n사과"}, {"options"}),
        ({"choices": "사과\n배\n씨앗 2개"}, {"gold"}),
        ({"choices": "배\n사과\n씨앗 3개"}, {"options"}),
        ({"choices": "pear\n사과\n씨앗 2개"}, {"options"}),
        ({"choices": "A. 배\nB. 사과\nC. 씨앗 2개", "answers": "B. 사과"}, {"options"}),
        ({"choices": "배\n배\n씨앗 2개", "answers": "배"}, {"shape"}),
        ({"choices": "같이\n가치\n씨앗 2개", "answers": "가치"}, {"distinct"}),
        ({"answers": "포도"}, {"shape"}),
        ({"gold": "Z"}, {"shape"}),
        ({"question": "사과처럼 초록색이 아닌 것은 무엇인가요?"}, {"leak"}),
        ({"question": "초록색인 것은 무엇인가요?"}, {"gold"}),
    ],
)
def test_options_and_their_answer_survive(changes, expected):
    source = {"choices": ["pear", "apple", "2 seeds"], "answers": ["apple"]}
    fields = {
        "question": "초록색이 아닌 것은 무엇인가요?",
        "choices": "배\n사과\n씨앗 2개",
        "answers": "사과",
    } | changes
    assert failing("Which is not green?", fields.pop("question"), scorer="choice", source=source, **fields) == expected


@pytest.mark.parametrize(
    ("gold", "aliases", "expected"),
    [
        ("Paris", "파리", set()),
        ("Paris", "Paris", {"gold"}),
        ("Paris", "", {"gold"}),
        ("Paris", "巴里\n파리", {"gold"}),
        ("Paris", "정답", {"leak"}),
        ("1945", "1945년\n천구백사십오 년", set()),
        ("1945", "1944년", {"gold"}),
        ("NATO", "NATO", set()),
    ],
)
def test_a_short_answer_gets_korean_aliases(gold, aliases, expected):
    found = failing(
        "What is the key?", "정답은 무엇인가요?", scorer="short", source={"answers": [gold]}, answers=aliases
    )
    assert found == expected


@pytest.mark.parametrize(
    ("korean", "expected"),
    [
        ("출발점으로 돌아오나요? 왼쪽으로 2걸음 가세요. 오른쪽으로 세 걸음 가세요.", set()),
        ("출발점으로 돌아오나요? 오른쪽으로 2걸음 가세요. 왼쪽으로 3걸음 가세요.", {"gold"}),
        ("출발점으로 돌아오나요? 왼쪽으로 3걸음 가세요. 오른쪽으로 2걸음 가세요.", {"gold"}),
        ("출발점으로 돌아오나요? 왼쪽으로 2걸음 가세요. 오른쪽으로 3걸음 가세요. 아니요.", {"leak"}),
    ],
)
def test_the_steps_that_decide_a_reasoning_answer_keep_their_order(korean, expected):
    english = "Are you back at the starting point? Take 2 steps left. Take 3 steps right."
    assert failing(english, korean, scorer="yes_no", source={"answers": ["no"]}) == expected


@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [
        ("책이 있습니다", "책가 있습니다", set()),
        ("밥을 먹었습니다", "밥을 먹았습니다", set()),
        ("책가 있습니다", "책이 있습니다", {"options"}),
        ("책이 있습니다", "책은 있습니다", {"options"}),
        ("작은 나무 상자", "나무 작은 상자", {"options"}),
    ],
)
def test_a_redesigned_item_differs_in_one_particle_or_ending(right, wrong, expected):
    source = {"choices": ["big red bus", "red big bus"], "answers": ["big red bus"]}
    fields = {"choices": f"{wrong}\n{right}", "answers": right, "marks": ["redesigned"]}
    assert (
        failing(
            "Which has the correct adjective order:", "어느 문장이 맞나요?", scorer="choice", source=source, **fields
        )
        == expected
    )


@pytest.mark.parametrize(
    ("korean", "letter", "keyword", "frequency", "expected"),
    [
        ("ㅋ을 3번 넣고 '바다'가 있는 글을 쉼표 없이 써 주세요.", "ㅋ", "바다", 3, set()),
        ("키읔을 3번 넣고 '바다'가 있는 글을 쉼표 없이 써 주세요.", "ㅋ", "바다", 3, set()),
        ("q를 3번 넣고 '바다'가 있는 글을 쉼표 없이 써 주세요.", "q", "바다", 3, {"constraints"}),
        ("ㅋ을 3번 넣고 'sea'가 있는 글을 쉼표 없이 써 주세요.", "ㅋ", "sea", 3, {"constraints"}),
        ("ㅋ을 3번 넣고 '바다'가 있는 글을 쉼표 없이 써 주세요.", "ㅋ", "해양", 3, {"constraints"}),
        ("ㅋ을 3번 넣고 '바다'가 있는 글을 쉼표 없이 써 주세요.", "ㅋ", "바다", 2, {"constraints"}),
        ("ㅋ을 3번 넣고 '바다'가 있는 글을 써 주세요.", "ㅋ", "바다", 3, {"constraints"}),
        ("ㅋ을 3번 넣고 '바다'가 있는 글을 쉼표 없이 써 주세요.", "키읔", "바다", 3, {"shape"}),
    ],
)
def test_constraints_are_korean_and_asked_for(korean, letter, keyword, frequency, expected):
    def constraints(letter, keyword, frequency):
        counted = {"letter": letter, "let_frequency": frequency, "let_relation": "at least"}
        return [
            Constraint(id="keywords:letter_frequency", kwargs=counted),
            Constraint(id="keywords:existence", kwargs={"keywords": [keyword]}),
            Constraint(id="punctuation:no_comma"),
        ]

    english, source = (
        "Write a text with q 3 times, with 'sea', and no commas.",
        {"constraints": constraints("q", "sea", 3)},
    )
    lines = constraint_lines(constraints(letter, keyword, frequency))
    assert failing(english, korean, scorer="ifeval", source=source, constraints=lines) == expected


@given(st.lists(st.dictionaries(st.sampled_from(["keyword", "end_phrase"]), st.text() | st.integers()), max_size=3))
def test_constraints_come_back_from_their_lines(arguments):
    constraints = [Constraint(id="a:b", kwargs=kwargs) for kwargs in arguments]
    assert read_constraints(constraint_lines(constraints)) == constraints


@given(st.text("가요까?.\n\"'`()-$5 aA,:漢", max_size=40), st.text("Why 5 one$-?.\n\"'`(=", min_size=1, max_size=30))
def test_no_text_breaks_the_gates(korean, english):
    found = failing(english, korean, scorer="short", source={"answers": ["five"]}, answers=korean)
    assert found >= ({"korean"} if "가" not in korean and "요" not in korean and "까" not in korean else set())
