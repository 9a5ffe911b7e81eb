from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kspeech.errors import BadInput
from kspeech.files.tables import Row
from kspeech.sources.options import Gold, gold_readings, list_of, split_options, with_options, without_labels

FRUIT = ["사과", "배", "귤", "감"]


@pytest.mark.parametrize(
    "options",
    [
        "\nA. 사과\nB. 배\nC. 귤\nD. 감",
        "\nA. 사과\nB. 배\nC. 귤\nD. 감\n\nA, B, C, D 중 하나를 고르세요.",
        " A. 사과 B. 배 C. 귤 D. 감 위 문제의 정답은 무엇입니까? A, B, C, D.",
        "\n선택지:\n(A) 사과\n(B) 배\n(C) 귤\n(D) 감",
        " A) 사과, B) 배, C) 귤, D) 감",
        " A: 사과 B: 배 C: 귤 D: 감",
        "①사과 ②배 ③귤 ④감",
        "\n① 사과 ② 배\n③ 귤 ④ 감",
        "\n1. 사과\n2. 배\n3. 귤\n4. 감",
        " 1번, 사과 2번, 배 3번, 귤 4번, 감",
        " 일 번, 사과, 이 번, 배, 삼 번, 귤, 사 번, 감",
        " 가. 사과 나. 배 다. 귤 라. 감",
        " 에이, 사과 비, 배 씨, 귤 디, 감 에이, 비, 씨, 디 중에서 고르세요.",
        " 선택지: 사과, 배, 귤, 감",
        "\n보기:\n- 사과\n- 배\n- 귤\n- 감",
    ],
)
def test_options_are_found_under_any_labels(options):
    found = split_options(f"무엇인가요?{options}")
    assert (found.stem, found.choices) == ("무엇인가요?", FRUIT)


def test_labels_in_the_question_and_in_options_are_not_options():
    stem = "J. B. Kim lists:\n1. rain\n2. snow\n3. hail\nVitamin A. is one. Which are cold?"
    choices = ["(1) and (2)", "plan B. only", "3.5 of them", "(1), (2) and (3)"]
    found = split_options(with_options(stem, choices))
    assert (found.stem, found.choices) == (stem, choices)
    assert split_options("Who was John A. Smith?") is None


words = st.text("abc 가나12", min_size=1, max_size=12).map(str.strip).filter(bool)


@given(words, st.lists(words, min_size=2, max_size=10))
def test_a_question_read_aloud_comes_apart_again(stem, choices):
    found = split_options(with_options(stem, choices))
    assert (found.stem, found.choices, found.after) == (stem, choices, "")


def test_labels_come_off_only_when_every_option_has_its_own():
    assert without_labels(["(A) x", "(B) y"]) == ["x", "y"]
    assert without_labels(["A. Lincoln", "G. Washington"]) == ["A. Lincoln", "G. Washington"]
    assert without_labels(["1.5", "2.5"]) == ["1.5", "2.5"]


def positions(answers, choices=FRUIT):
    found = gold_readings([Gold(Row(Path("a.csv"), line, {}), text, choices) for line, text in enumerate(answers, 2)])
    for error in (each for each in found if isinstance(each, BadInput)):
        raise error
    return found


@pytest.mark.parametrize("answer", ["귤", "C", "c", "(C)", "C.", "3", "3번", "③", "(3)", "C. 귤", "(C) 귤", "다", "씨"])
def test_the_answer_may_be_text_label_or_number(answer):
    assert positions([answer]) == [2]


def test_the_whole_file_settles_how_answers_are_written():
    assert positions(["0", "3", "1"]) == [0, 3, 1]
    assert positions(["4", "3", "1"]) == [3, 2, 0]
    assert positions(["3", "5"], ["2", "3", "4", "5"]) == [1, 3]
    assert positions(["3", "1"], ["2", "3", "4", "5"]) == [2, 0]


@pytest.mark.parametrize(
    ("answers", "choices", "said"),
    [
        (["3"], ["2", "3", "4", "5"], "line 2: the answer '3' could mean option B"),
        (["A"], ["O", "A", "B"], "could mean"),
        (["0", "4"], FRUIT, "is not the text"),
        (["배", "E"], FRUIT, "line 3"),
    ],
)
def test_an_unclear_answer_is_refused(answers, choices, said):
    with pytest.raises(BadInput, match=said):
        positions(answers, choices)


@pytest.mark.parametrize("cell", [["a", "b c"], '["a", "b c"]', "['a', 'b c']", "['a' 'b c']", "a | b c"])
def test_lists_are_read_however_they_are_packed(cell):
    assert list_of(cell, "|") == ["a", "b c"]


def test_a_literal_is_never_run(tmp_path):
    cell = f"[open({str(tmp_path / 'made')!r}, 'w')]"
    assert list_of(cell) == [cell]
    assert not (tmp_path / "made").exists()
