import ast
import re
from pathlib import Path

import pytest

import kspeech.agents
from kspeech.agents.review.findings import KOREAN_FILE, finding_in
from kspeech.settings import read_yaml
from kspeech.spoken import spoken_form

AGENTS = Path(kspeech.agents.__file__).parent
GATES = ("gates/*.py", "transfer/*gates.py", "transfer/fields.py", "nodes/questions.py", "nodes/rules.py")


def sentences_in(node):
    """String literals that open like a sentence, with {} for each blank. Docstrings are not among them."""
    if isinstance(node, ast.JoinedStr | ast.Constant):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        text = "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)
        yield from [text] if re.match(r"(?:[A-Z][a-z]*|\{\}) [a-z{]\S* \S", text) else []
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from sentences_in(child)


def test_every_finding_of_a_gate_has_its_korean():
    modules = [ast.parse(path.read_text("utf-8")) for pattern in GATES for path in AGENTS.glob(pattern)]
    functions = [node for module in modules for node in module.body if isinstance(node, ast.FunctionDef)]
    said = {sentence for function in functions for sentence in sentences_in(function)}
    assert len(said) > 50
    assert said - read_yaml(KOREAN_FILE).keys() == set()


def test_each_korean_sentence_is_reached_by_its_own_english():
    for english, korean in read_yaml(KOREAN_FILE).items():
        blanks = [f"값{number}" for number in range(english.count("{}"))]
        assert finding_in("ko", english.format(*blanks)) == korean.format(*blanks)


@pytest.mark.parametrize(
    ("english", "korean"),
    [
        ("In the option for “-3”: A minus sign is missing.", "“-3”에 해당하는 선택지: 음수 부호가 빠졌습니다."),
        ("missing words: '강'; too quiet: speech is at -50 dBFS", "빠진 말: '강'; 소리가 너무 작습니다"),
        ("Write these in Hangul: {0}, %s.", "한글로 바꿔 주세요: {0}, %s"),
        ("The key is right; it is well known.", "The key is right; it is well known."),
    ],
)
def test_findings_nest_and_join_and_other_text_stays(english, korean):
    assert (finding_in("ko", english), finding_in("en", english)) == (korean, english)


def test_a_reading_in_doubt_is_explained_in_korean():
    flags = spoken_form("3-4 zqxv 3/4 ㅋㅋ", "ko").flags
    assert len(flags) > 1
    assert not any(re.search(r"\([^()]*[a-z]{3}[^()]*\)$", finding_in("ko", flag)) for flag in flags)
