from collections import Counter

import pytest

from kspeech.api.build import build
from kspeech.errors import BadInput
from kspeech.records import KOREAN_SPECIFIC
from tests.support.exams import built, click_row, kmmlu, kmmlu_row, question_text, write_json
from tests.support.hub import commit_of, fake_hub, write_parquet
from tests.support.published import write_csv


@pytest.fixture
def click(tmp_path):
    five = ("가", "나", "다", "라", "마")
    rows = [click_row("K_1", "첫째?", five, 4, "지문입니다."), click_row("K_2", "같은 문제?")]
    write_json(tmp_path / "click/Dataset/Language/Grammar/Grammar_K.json", rows)
    rows = [click_row("K_1", "둘째?", ("가", "나", "가", "라")), click_row("K_2", "같은  문제 ?")]
    write_json(tmp_path / "click/Dataset/Culture/Korean Law/Law_K.json", rows)
    return tmp_path / "click"


def test_click_keeps_repeated_ids_apart_and_every_option(click, tmp_path):
    bench, items = built("click", click, tmp_path)
    assert list(items) == ["law-K_1", "law-K_2", "grammar-K_1", "grammar-K_2"]
    assert question_text(items["grammar-K_1"], "text").startswith(
        "지문입니다.\n\n첫째?\nA. 가\nB. 나\nC. 다\nD. 라\nE. 마\n"
    )
    assert (items["grammar-K_1"].answers, items["grammar-K_1"].groups) == (["마"], {"area": "language"})
    assert items["law-K_1"].choices == ["가", "나", "라"]
    assert items["grammar-K_2"].sources == items["law-K_2"].sources
    assert bench.manifest.notes == ["Always answering B is right in 3 of 4 multiple-choice items (75.0%)."]
    assert [(licence.share_text, licence.share_audio) for licence in bench.manifest.licences] == [(False, False)]


def test_real_click_and_its_stratified_sample(real_data, tmp_path):
    _, items = built("click", real_data("click"), tmp_path)
    assert len(items) == 1183 and {len(item.choices) for item in items.values()} == {3, 4, 5}
    small, large, other = (
        built("click", real_data("click"), tmp_path, limit=limit, seed=seed)[1]
        for limit, seed in ((5, 0), (25, 0), (5, 1))
    )
    assert list(Counter(item.task for item in large.values()).values()) == [25] * 8
    assert set(small) < set(large) and set(small) != set(other)


def test_the_hub_is_the_default_source(tmp_path, monkeypatch, capsys):
    write_parquet(
        tmp_path / "EunsuKim/CLIcK/data/train-00000-of-00001.parquet", [click_row("K_1"), click_row("K_1", "둘?")]
    )
    with fake_hub(tmp_path, monkeypatch):
        bench, items = built("click", None, tmp_path)
    assert list(items) == ["uncategorized-K_1", "uncategorized-K_1~2"]
    assert bench.manifest.revisions == {"EunsuKim/CLIcK": commit_of("EunsuKim/CLIcK")}
    assert "no categories" in bench.manifest.notes[0] and "read from the hub" in capsys.readouterr().err


def test_kmmlu_has_five_worked_examples_and_its_defects_are_handled(tmp_path):
    swapped = {**kmmlu_row("셋째"), "Category": "0.8", "Human Accuracy": "Math"}
    rows = [kmmlu_row("첫째"), kmmlu_row("둘째 (문제 오류로 2번)"), swapped, kmmlu_row("예제 0", accuracy="0.0")]
    bench, items = built("kmmlu", kmmlu(tmp_path / "copy", rows), tmp_path, tasks=["Korean-History"])
    first = items["korean_history-0001"]
    assert (first.choices, first.answers) == (["1", "2.50", "007", "없음"], ["2.50"])
    assert first.prompt.startswith("예제 0\nA. 1\nB. 2.50\nC. 007\nD. 없음\n정답: C\n\n예제 1")
    assert first.prompt.count("정답: C") == 5 and first.prompt.endswith("\n\n첫째")
    assert [item.human_error_rate for item in items.values()] == [0.75, 0.2, None]
    assert items["korean_history-0004"].prompt.count("예제 0") == 1
    assert [entry.id for entry in bench.manifest.left_out] == ["korean_history-0002"]


def test_one_unusable_row_is_left_out_and_a_mistyped_column_is_named(tmp_path):
    rows = [{**click_row(f"K_{number}"), "paragrpah": "글"} for number in range(3)]
    rows[1]["choices"] = []
    rows = [{key: value for key, value in row.items() if key != "paragraph"} for row in rows]
    bench, items = built("click", write_json(tmp_path / "Law_KIIP.json", rows), tmp_path)
    assert list(items) == ["law-K_0", "law-K_2"] and [entry.id for entry in bench.manifest.left_out] == ["law-K_1"]
    assert "`paragrpah` (meant as `paragraph`?)" in bench.manifest.notes[0]


def test_kmmlu_without_dev_is_never_zero_shot_in_silence(tmp_path):
    path = write_csv(tmp_path / "math-test.csv", [kmmlu_row("첫째")])
    with pytest.raises(BadInput, match="--shots 0"):
        built("kmmlu", path, tmp_path)
    item = built("kmmlu", path, tmp_path, shots=0, chain_of_thought=True)[1]["math-0001"]
    assert (item.prompt, item.reasoning) == ("첫째", True)
    with pytest.raises(BadInput, match="line 2: the answer '0' is not the number from 1"):
        built("kmmlu", write_csv(path, [kmmlu_row("첫째", 0)]), tmp_path, shots=0)


LINES = "(A) 봄\n(B) 여름\n(C) 가을\n(D) 겨울\n(E) 장마"
SEASONS = ["봄", "여름", "가을", "겨울", "장마"]


@pytest.mark.parametrize(
    ("query", "options"),
    [
        (f"고르세요.\n### 질문:\n언제?\n### 선택지:\n{LINES}\n### 정답:", repr(SEASONS)),
        (f"고르세요.\n\n### 질문: 언제?\n\n### 선택지: {LINES.replace(chr(10), ' ')}\n\n### 정답: ", "|".join(SEASONS)),
        (f"고르세요. ### 문제: 언제? ### 보기: {LINES}", " | ".join(SEASONS)),
        (f"고르세요.\n### 질문: 언제?\n{LINES}\n### 정답:", ""),
        ("고르세요.\n### 질문: 언제?\n### 정답:", repr(SEASONS)),
    ],
)
def test_haerae_prompts_are_taken_apart(tmp_path, query, options):
    write_parquet(
        tmp_path / "copy/data/history-00000.parquet", [{"query": query, "options": options, "answer": " (E) "}]
    )
    item = built("haerae", tmp_path / "copy", tmp_path)[1]["history-0001"]
    assert (item.prompt, item.choices, item.answers) == ("고르세요.\n언제?", SEASONS, ["장마"])


def test_haerae_denoising_is_built_only_on_request(tmp_path):
    row = {"query": f"### 지문: 글\n### 질문: 언제?\n{LINES}", "options": repr(SEASONS), "answer": "(A)"}
    write_parquet(tmp_path / "copy/csat_geo/test-0.parquet", [row])
    write_parquet(tmp_path / "copy/proverbs_denoising/test-0.parquet", [{"query": "고치세요: 하눌", "answer": "하늘"}])
    bench, items = built("haerae", tmp_path / "copy", tmp_path)
    assert [item.prompt for item in items.values()] == ["지문: 글\n언제?"]
    assert "proverbs_denoising has no published scoring" in bench.manifest.notes[0]
    _, items = built("haerae", tmp_path / "copy", tmp_path, tasks=["proverbs_denoising"])
    assert [(item.scorer, item.answers) for item in items.values()] == [("reference", ["하늘"])]


def test_labels_become_groups_and_tags(click, tmp_path):
    rows = [{"ID": "law-K_1", "Visual Type": "table", "Hard": "1", "Korean-specific": "TRUE", "checked": "no"}]
    item = built("click", click, tmp_path, labels=write_csv(tmp_path / "l.csv", rows))[1]["law-K_1"]
    assert (item.groups, item.tags) == ({"area": "culture", "visual_type": "table"}, ["hard", KOREAN_SPECIFIC])
    (tmp_path / "hard.txt").write_text("law-K_2\n\ngrammar-K_1\n")
    _, items = built("click", click, tmp_path, labels=tmp_path / "hard.txt")
    assert [item.id for item in items.values() if item.tags == ["hard"]] == ["law-K_2", "grammar-K_1"]
    (tmp_path / "hard.txt").write_text("law-K_2\nK_1\n")
    with pytest.raises(BadInput, match="line 2: no item has the id 'K_1'"):
        built("click", click, tmp_path, labels=tmp_path / "hard.txt")


@pytest.mark.parametrize(
    ("bench", "options", "said"),
    [
        ("click", {"ocr": True}, "--ocr is only for kmmmu, konet"),
        ("click", {"shots": 2}, "only for kmmlu"),
        ("click", {"corpus": "recordings"}, "--corpus is only for kmmau. The options of click are: --source, "),
        ("kmmau", {}, "--source is only for .* The options of kmmau are: --corpus, --english-corpus"),
        ("click", {"tasks": ["gramar"]}, "Did you mean 'grammar'"),
        ("kmmlu", {"shots": 5, "spoken": True}, "without worked examples"),
        ("kmmlu", {}, "found no kmmlu items"),
        ("haerae", {}, "found no haerae items"),
        ("kmmmu", {}, "Expected kmmmu.csv"),
        ("konet", {}, "Expected answers.json"),
    ],
)
def test_what_cannot_be_built_is_refused(click, tmp_path, bench, options, said):
    with pytest.raises(BadInput, match=said):
        build(bench, source=click, out=tmp_path / "bench", **options)


def test_a_table_that_is_empty_or_there_twice_is_refused(tmp_path):
    copy = kmmlu(tmp_path / "copy", [kmmlu_row("첫째")])
    (copy / "data/Math-test.csv").write_text("question,answer,A,B,C,D\n")
    with pytest.raises(BadInput, match=r"Math-test\.csv has no rows"):
        built("kmmlu", copy, tmp_path)
    write_parquet(copy / "data/Korean-History-test.parquet", [kmmlu_row("첫째")])
    with pytest.raises(BadInput, match="two formats"):
        built("kmmlu", copy, tmp_path, tasks=["korean_history"])


def test_one_label_in_two_spellings_is_one_group(click, tmp_path):
    rows = [
        {"id": name, "field": field}
        for name, field in (("law-K_1", "Law."), ("law-K_2", "law"), ("grammar-K_1", "law"))
    ]
    _, items = built("click", click, tmp_path, labels=write_csv(tmp_path / "l.csv", rows))
    assert [items[row["id"]].groups["field"] for row in rows] == ["law"] * 3
