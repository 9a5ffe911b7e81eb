import pytest

import kspeech
from kspeech.errors import BadInput
from tests.support.benches import twin_bench, write_jsonl


@pytest.fixture
def score(tmp_path):
    def scored(body, place="mine.py", out="run"):
        bench = twin_bench(tmp_path / "bench", pairs=1, scorer=f"{tmp_path / place}:Mark")
        (tmp_path / place).write_text(f"def Mark(item, reply):\n    return {body}\n")
        replies = write_jsonl(tmp_path / "r.jsonl", [{"id": name, "reply": "dog"} for name in ("en-0", "ko-0")])
        return kspeech.score(bench, replies, out=tmp_path / out).run

    return scored


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("reply in item.answers", ("scored", 1)),
        ("0.25", ("scored", 0.25)),
        ("None", ("unparsed", 0)),
        ("7", ("failed", None)),
        ("float('nan')", ("failed", None)),
        ("1 / 0", ("failed", None)),
    ],
)
def test_a_scorers_fault_is_not_the_models_wrong_answer(score, body, expected):
    english = score(body).scores[0]
    assert (english.status, english.score) == expected


def test_a_report_says_when_the_scorer_changed_and_does_not_run_it(score, tmp_path):
    runs = [score("0", out="first"), score("1", out="second")]
    assert [run.scores[0].score for run in runs] == [0, 1]
    (tmp_path / "mine.py").unlink()
    report = kspeech.report([run.folder for run in runs], out=tmp_path / "both")
    assert "scorers_differ" in {caveat.kind for caveat in report.caveats}


def test_code_that_came_with_a_bench_is_not_run(score):
    with pytest.raises(BadInput, match="code inside the bench"):
        score("1", place="bench/theirs.py")
