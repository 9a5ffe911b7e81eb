import json
import re
import shlex
from pathlib import Path

import openpyxl
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import kspeech
from kspeech.api.benches import find_benches
from kspeech.errors import BadInput
from kspeech.files.tables import Row
from kspeech.records import Item
from kspeech.sources.benchmark import Task, find_benchmark
from kspeech.sources.local import LocalDataSet
from kspeech.sources.mapper import map_rows
from kspeech.sources.reading import read_benchmark
from tests.support.benches import write_jsonl
from tests.support.exams import picture
from tests.support.hub import commit_of, fake_hub, write_parquet
from tests.support.published import clip, write_csv

DOCS = Path(__file__).parents[3] / "docs/benchmarks.md"
TASK = {"task": "topic", "family": "content", "scorer": "choice", "language": "ko", "data": "t.jsonl"}
TOPICS = ["날씨", "경제", "운동"]
NEWS = """\
name: news-topics
licence: CC-BY-4.0
tasks:
  - task: topic
    family: content
    scorer: choice
    language: ko
    data: topics-ko.jsonl
    columns: {id: key, pair: link, audio: wav, prompt: question, choices: options, answers: gold}
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def file_of(folder, rows=None, top=None, **keys):
    if rows:
        write_jsonl(folder / "t.jsonl", rows)
    (folder / "b.yaml").write_text(yaml.safe_dump({**(top or {}), "tasks": [TASK | keys]}, allow_unicode=True))
    return folder / "b.yaml"


def bench_of(path, limit=None):
    return find_benches(path, limit, 0, None)[0].bench


def items_of(folder, rows=None, **keys):
    return bench_of(file_of(folder, rows, **keys)).items


@pytest.fixture
def news(tmp_path):
    (tmp_path / "a.wav").write_bytes(clip()["bytes"])
    row = {"key": 1, "link": "p", "wav": "a.wav", "question": "무엇?", "options": TOPICS, "gold": "경제"}
    write_jsonl(tmp_path / "topics-ko.jsonl", [row, row | {"key": 2, "link": "q", "gold": ["날씨"]}])
    (tmp_path / "news.yaml").write_text(NEWS)
    return tmp_path / "news.yaml"


def test_a_file_is_evaluated_and_scored_as_it_is(news, server):
    server.respond = lambda request: "B"
    run = kspeech.evaluate("any", news, base_url=server.url, out="run").run
    assert [(score.bench, score.id, score.score) for score in run.scores] == [
        ("news-topics", "1", 1),
        ("news-topics", "2", 0),
    ]
    assert all(request.parts("input_audio") and "B. 경제" in request.text for request in server.requests)
    assert run.info.benches[0].manifest.versions == {"topic": "1"}
    assert kspeech.score(news, "run/replies.jsonl", out="again").run.scores == run.scores


def test_the_examples_in_the_docs_run(tmp_path, server, cli):
    text = DOCS.read_text(encoding="utf-8")
    for name, content in re.findall(r"```\w+ title=(\S+)\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(content, encoding="utf-8")
    (tmp_path / "clips").mkdir()
    for name in re.findall(r"clips/\S+\.wav", text):
        (tmp_path / name).write_bytes(clip()["bytes"])
    server.respond, scores = (lambda request: "2" if "+" in request.text else "B"), []
    for number, command in enumerate(re.findall(r"```sh\nkspeech (eval .*)\n", text)):
        done = cli(*shlex.split(command), "--base-url", server.url, "--out", number)
        assert done.returncode == 0, done.stderr
        scores.append([json.loads(line)["score"] for line in (tmp_path / f"{number}/scores.jsonl").open()])
    assert scores == [[1, 1], [1, 0]]
    official = json.loads((tmp_path / "0/report.json").read_text())["official"]
    assert [each["score"] for each in official if each["task"] is None] == [100, 100]


def test_every_kind_of_table_gives_the_same_items(tmp_path):
    rows = [{"Q": "무엇?", "Opts": json.dumps(TOPICS), "Gold": "B"}, {"Q": "어디?", "Opts": "007|2.50", "Gold": "A"}]
    book = openpyxl.Workbook()
    for cells in (["제목"], list(rows[0]), *(list(row.values()) for row in rows)):
        book.active.append(cells)
    book.save(tmp_path / "t.xlsx")
    write_csv(tmp_path / "t.csv", rows, "cp949", delimiter=";")
    write_parquet(tmp_path / "t.parquet", rows)
    write_parquet(tmp_path / "set/train-0.parquet", rows[:1])
    write_parquet(tmp_path / "set/test-0.parquet", rows)
    columns = {"prompt": "q", "choices": "opts", "answers": "gold"}
    first, *others = (
        items_of(tmp_path, rows, data=name, columns=columns)
        for name in ("t.jsonl", "t.xlsx", "t.csv", "t.parquet", "set")
    )
    assert [(item.choices, item.answers) for item in first] == [(TOPICS, ["경제"]), (["007", "2.50"], ["007"])]
    assert others == [first] * 4
    assert len(items_of(tmp_path, data="set", split="train", columns=columns)) == 1


@pytest.mark.parametrize(
    ("row", "keys"),
    [
        ({"a": "날씨", "b": "경제", "c": "운동", "d": "", "gold": "②"}, {"columns": {"choices": list("abcd")}}),
        ({"o": {"text": TOPICS, "label": list("ABC")}, "gold": "B"}, {"columns": {"choices": "o"}}),
        ({"o": [{"say": topic} for topic in TOPICS], "gold": "경제"}, {"columns": {"choices": "o.say"}}),
        ({"choices": ["(A) 날씨", "(B) 경제", "(C) 운동"], "gold": "(B) 경제"}, {}),
        ({"choices": "날씨; 경제; 운동", "gold": 1}, {"separator": ";", "answer_format": "index0"}),
        ({"gold": 2}, {"choices": TOPICS, "answer_format": "index1"}),
        ({"gold": 7}, {"labels": dict(zip((0, 7, 9), TOPICS, strict=True))}),
        ({"prompt": "무엇?\n① 날씨 ② 경제 ③ 운동", "gold": "B"}, {}),
    ],
)
def test_options_and_answers_in_each_form(tmp_path, row, keys):
    keys["columns"] = keys.get("columns", {}) | {"answers": "gold"}
    (item,) = items_of(tmp_path, [{"prompt": "무엇?"} | row], **keys)
    assert (item.prompt, item.choices, item.answers) == ("무엇?", TOPICS, ["경제"])


@given(
    st.lists(st.permutations(["1", "2", "3", "x"]), min_size=1, max_size=12),
    st.sampled_from(["text", "index0", "index1"]),
    st.data(),
)
def test_answers_are_read_rightly_or_refused(options, form, data):
    right = [data.draw(st.integers(0, 3)) for _ in options]
    written = [each[at] if form == "text" else at + (form == "index1") for each, at in zip(options, right, strict=True)]
    cells = ({"prompt": "?", "choices": each, "answers": gold} for each, gold in zip(options, written, strict=True))
    rows = [Row(DOCS, line, values) for line, values in enumerate(cells, 1)]

    def read(**keys):
        task = Task(fields={name: value for name, value in TASK.items() if name != "data"}, **keys)
        return [item.choices.index(item.answers[0]) for item in map_rows(task, rows, LocalDataSet(DOCS)).items]

    assert read(answer_format=form) == right
    try:
        assert read() == right
    except BadInput as error:
        assert "Set `answer_format` to" in str(error)


def test_templates_filters_and_any_field_of_an_item(tmp_path):
    constraints = [{"id": "punctuation:no_comma"}]
    row = {
        "Title": "비",
        "part": "test",
        "area": "law",
        "sex": "Female",
        "worth": "2.5",
        "hard": "true",
        "alias": "a; b",
    }
    rows = [row | {"rules": json.dumps(constraints)}, row | {"part": "train"}, row | {"Title": "문제 오류"}]
    columns = {"groups": {"subject": "area"}, "attributes": {"gender": "sex"}, "points": "worth", "reasoning": "hard"}
    keys = {"columns": columns | {"answers": ["title", "alias"], "constraints": "rules"}, "separator": ";"}
    keys |= {"filter": {"part": "TEST"}, "leave_out": [{"column": "title", "matches": "오류", "reason": "voided"}]}
    bench = bench_of(
        file_of(tmp_path, rows, scorer="short", id="{file}-{row:03}", prompt='{title}: {{x}} {"a": 1}', **keys)
    )
    (item,) = bench.items
    assert (item.id, item.prompt, item.answers) == ("t-001", '비: {x} {"a": 1}', ["비", "a", "b"])
    assert (item.groups, item.attributes.gender, item.points, item.reasoning) == (
        {"subject": "law"},
        "female",
        2.5,
        True,
    )
    assert item.constraints[0].id == "punctuation:no_comma"
    assert [(each.id, each.reason) for each in bench.manifest.left_out] == [("t-003", "voided")]


def test_each_field_of_an_item_can_come_from_a_column_of_its_name(tmp_path):
    item = Item(
        id="a",
        language="en",
        task="t",
        family="f",
        scorer="short",
        prompt="Why?",
        answers=["x"],
        tags=["y"],
        points=2,
        licence="l",
        sources=["s"],
    )
    write_jsonl(tmp_path / "t.jsonl", [item.model_dump(mode="json")])
    (tmp_path / "b.yaml").write_text("tasks: [{data: t.jsonl}]")
    assert read_benchmark(find_benchmark(tmp_path / "b.yaml")).items == [item]


def test_ids_without_a_column_do_not_depend_on_the_other_rows(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.wav").write_bytes(clip()["bytes"])
    rows, keys = [{"audio": f"{name}.wav", "answers": "A"} for name in "abc"], {"prompt": "무엇?", "choices": TOPICS}
    items = items_of(tmp_path, rows, **keys)
    assert items_of(tmp_path, rows[:0:-1], **keys) == items[:0:-1] and "~" not in "".join(item.id for item in items)


def test_twins_may_share_their_ids(tmp_path):
    write_jsonl(tmp_path / "t.jsonl", [{"id": 1, "pair": 1, "prompt": "?", "answers": "A", "choices": TOPICS}])
    (tmp_path / "b.yaml").write_text(yaml.safe_dump({**TASK, "tasks": [{}, {"language": "en"}]}))
    assert [(item.id, item.pair) for item in bench_of(tmp_path / "b.yaml").items] == [("1", "1"), ("topic-en-1", "1")]


def test_media_inside_a_table_and_an_item_that_lacks_its_clip(tmp_path):
    row = {"prompt": "무엇?", "choices": TOPICS, "answers": "A"}
    shown = [{"bytes": picture(colour), "path": None} for colour in ("red", "blue")]
    write_parquet(
        tmp_path / "t.parquet", [row | {"sound": clip()["bytes"], "images": shown}, row | {"sound": None, "images": []}]
    )
    bench = bench_of(file_of(tmp_path, data="t.parquet", columns={"audio": "sound"}))
    heard, silent = bench.items
    assert [bench.file(name).read_bytes() for name in (heard.audio, *heard.images)] == [
        clip()["bytes"],
        picture("red"),
        picture("blue"),
    ]
    assert (silent.audio, silent.skip) == (None, "the data set has no audio for this item")


def test_a_hub_data_set_is_pinned_sampled_and_then_needs_no_network(tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets")
    sounds = [clip(200 + number, seconds=2) for number in range(40)]
    features = datasets.Features(
        audio={"bytes": datasets.Value("binary"), "path": datasets.Value("string")},
        label=datasets.ClassLabel(names=TOPICS),
    )
    repo = tmp_path / "hub/owner/news"
    (repo / "korean").mkdir(parents=True)
    for name in ("eval.parquet", "fit.parquet"):
        rows = datasets.Dataset.from_dict({"audio": sounds, "label": [1] * 40}, features)
        rows.to_parquet(repo / "korean" / name, batch_size=2)
    files = [{"split": "test", "path": "korean/eval*"}, {"split": "train", "path": "korean/fit*"}]
    (repo / "README.md").write_text(
        f"---\n{yaml.safe_dump({'configs': [{'config_name': 'ko', 'data_files': files}]})}---\n"
    )
    keys = {"prompt": "무엇?", "columns": {"answers": "label"}}
    with fake_hub(tmp_path / "hub", monkeypatch) as hub:
        path = file_of(tmp_path, data="hf:owner/news/ko", **keys)
        bench = bench_of(path, limit=2)
        assert hub.bytes_sent < (repo / "korean/eval.parquet").stat().st_size / 4
        assert not any("fit" in request for request in hub.requests if "/resolve/" in request)
        hub.requests.clear()
        assert bench_of(path, limit=2) == bench and hub.requests == []
        for data, split, said in (
            ("hf:owner/news/en", None, r"'en' not found.*\['ko'\]"),
            ("hf:owner/news", "dev", "test, train"),
        ):
            with pytest.raises(BadInput, match=said):
                bench_of(file_of(tmp_path, data=data, split=split, **keys))
    assert [(item.choices, item.answers) for item in bench.items] == [(TOPICS, ["경제"])] * 2
    assert {bench.file(item.audio).read_bytes() for item in bench.items} < {sound["bytes"] for sound in sounds}
    assert bench.manifest.revisions == {"owner/news": commit_of("owner/news")}


def test_a_users_reader_and_scorer_are_found_beside_the_file_and_keyed_by_it(tmp_path, server):
    code = "def read(data):\n    yield {'prompt': 'one'}\ndef mark(item, reply):\n    return 0.5\n"
    path, found = file_of(tmp_path, data=None, reader="mine:read", scorer="mine.py:mark"), []
    for text in (code, code.replace("one", "two").replace("0.5", "0.7")):
        (tmp_path / "mine.py").write_text(text)
        run = kspeech.evaluate("any", path, base_url=server.url, out="run").run
        found.append(
            (server.requests[-1].text, run.scores[0].score, run.info.benches[0].manifest.revisions["mine:read"])
        )
    assert [each[:2] for each in found] == [("one", 0.5), ("two", 0.7)] and found[0][2] != found[1][2]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("licence", "license", "line 2: there is no key `license`. Did you mean `licence`"),
        ("columns", "colums", "line 9: there is no key `colums`. Did you mean `columns`"),
        ("answers:", "answer:", "line 9: `answer` is not a field of an item. Did you mean `answers`"),
        ("question", "qestion", "line 9: .*topics-ko.jsonl has no column `qestion`. Did you mean `question`"),
        ("scorer: choice", "scorer: choise", "line 6: there is no scorer `choise`. Did you mean `choice`"),
        ("language: ko", "language: kr", "line 7: `language` is 'kr'"),
        ("    family: content\n", "", "line 4: this task needs a `family`"),
        ("CC-BY-4.0", "free", "line 2: .*not an SPDX id"),
        ("topics-ko", "topic-ko", "line 8: there is no file or folder"),
        ("topics-ko.jsonl", "hf:news", "line 8: .*not a data set id"),
        ("language: ko", "language: ko\n    split: dev", "line 8: .*one file"),
        ("language: ko", "language: ko\n    filter: {link: z}", "line 8: no row of"),
        ("language: ko", "language: ko\n    reader: none:read", "line 8: 'none:read' cannot be loaded"),
        ("tasks:", "steps: [speek]\ntasks:", "line 3: .*'speak'"),
        ("tasks:", "steps: [speak]\ntasks:", "has to be built first: `kspeech build --bench .*news.yaml`"),
        ("pair: link", "pair: question", r"topics-ko.jsonl, line 2: the pair '무엇\?' already has"),
        ("id: key", "id: wav", "topics-ko.jsonl, line 2: the id 'a.wav' is already used, on line 1"),
        ("audio: wav", "audio: link", "topics-ko.jsonl, line 1: the file 'p' is not there"),
        ("answers: gold", "answers: key", "topics-ko.jsonl, line 1: .*Set `answer_format` to index0 or index1"),
    ],
)
def test_a_mistake_is_named_with_its_line(news, old, new, said):
    news.write_text(NEWS.replace(old, new))
    with pytest.raises(BadInput, match=said):
        bench_of(news)


def test_a_fault_in_a_users_reader_is_told_with_its_line(tmp_path):
    (tmp_path / "mine.py").write_text("def read(data):\n    yield {}['x']\n")
    with pytest.raises(BadInput, match=r"mine:read failed: KeyError: 'x' \(mine.py, line 2\)"):
        items_of(tmp_path, data=None, reader="mine:read")


def test_a_changed_clip_that_a_cell_only_names_is_read_again(tmp_path):
    write_parquet(tmp_path / "t.parquet", [{"audio": {"bytes": None, "path": "a.wav"}}])
    for pitch in (200, 300):
        (tmp_path / "a.wav").write_bytes(clip(pitch)["bytes"])
        bench = bench_of(file_of(tmp_path, data="t.parquet", scorer="rating"))
        assert bench.file(bench.items[0].audio).read_bytes() == clip(pitch)["bytes"]


def test_a_wrong_column_of_a_table_with_a_title_is_named(tmp_path):
    (tmp_path / "t.csv").write_text("My set\nquestion;gold\nWhy?;x\n")
    with pytest.raises(BadInput, match=r"b.yaml, line \d: .*no column `questoin`. Did you mean `question`"):
        items_of(tmp_path, data="t.csv", scorer="short", columns={"prompt": "questoin", "answers": "gold"})


def test_data_names_no_code_and_no_file_outside_the_folder(tmp_path):
    (tmp_path / "set").mkdir()
    (tmp_path / "a.wav").write_bytes(clip()["bytes"])
    for row, said in (
        ({"audio": "../a.wav", "how": "rating"}, "leads outside"),
        ({"how": "mine:mark"}, "may name code"),
    ):
        with pytest.raises(BadInput, match=said):
            items_of(tmp_path / "set", [{"prompt": "?"} | row], columns={"scorer": "how"})


@pytest.mark.parametrize(
    ("licence", "shared"),
    [
        ("cc by 4.0", True),
        ("MIT", True),
        ("CC-BY-NC-ND-4.0", False),
        ("LicenseRef-AIHub", False),
        ("NOASSERTION", False),
    ],
)
def test_the_licence_decides_what_may_be_shared(news, licence, shared):
    news.write_text(NEWS.replace("CC-BY-4.0", licence))
    assert [each.share_audio for each in bench_of(news).manifest.licences] == [shared]


def test_the_bundled_benchmarks_are_listed(cli):
    listed = {each.name: each for each in kspeech.benches()}
    assert (listed["kmmlu"].size, listed["kmmlu"].licences) == ({"ko": 35030}, ["CC-BY-ND-4.0"])
    assert [listed[name].command for name in ("click", "konet", "kvoicebench")] == ["eval", "build", "build"]
    assert re.search(r"published:kvoicebench +eval +ko, en +7,306 \+ 7,783 +Apache-2.0", cli("benches").stdout)
