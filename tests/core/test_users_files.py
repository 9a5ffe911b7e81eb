import json
from pathlib import Path

import pytest

from kspeech.bench import open_bench
from kspeech.builder.corpora import read_corpora
from kspeech.errors import BadInput
from kspeech.files.tables import read_json, read_rows
from kspeech.settings import read_yaml
from tests.support.benches import tone, twin_bench

FAULTS = Path(__file__).parents[1] / "faults/files"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(500))
BAD_YAML = {
    "date": ((FAULTS / "date.yaml").read_text(), "line 3: .*2027-13-45"),
    "loop": ((FAULTS / "loop.yaml").read_text(), "line 3: .*&a contains itself"),
    "bomb": (BOMB, r"line \d+: .*limit"),
    "chain": (CHAIN, "line 100: .*limit"),
    "deep": ("a: 1\nb: " + "[" * 100_000, "line 2: .*(limit|depth)"),
    "infinite": ("a: 1\nb: .inf", "line 2: .*out of range"),
    "huge": ("b: " + "9" * 30, "line 1: .*out of range"),
    "bytes": ("b: !!binary aGk=", "line 1: .*only text"),
    "set": ("b: !!set {x}", "line 1: .*only text"),
    "tag": ("b: !!bool maybe", "line 1: .*maybe"),
}


@pytest.mark.parametrize("fault", BAD_YAML)
def test_bad_yaml_names_the_file_and_line(tmp_path, fault):
    text, message = BAD_YAML[fault]
    (tmp_path / "m.yaml").write_text(text)
    with pytest.raises(BadInput, match=f"m.yaml, {message}"):
        read_yaml(tmp_path / "m.yaml")


def test_number_keys_dates_and_aliases_reach_the_server_as_json(tmp_path, server, cli):
    decoding = "{logit_bias: {50256: -100}, metadata: &m {day: 2027-01-05}, again: *m}"
    (tmp_path / "m.yaml").write_text(f"backend: served\nmodel: m\ndecoding: {decoding}\n")
    done = cli(
        "eval", "--bench", twin_bench(tmp_path / "b", 1), "--model", tmp_path / "m.yaml", "--base-url", server.url
    )
    assert done.returncode == 0, done.stderr
    body = server.requests[-1].json
    assert (body["logit_bias"], body["again"]) == ({"50256": -100}, {"day": "2027-01-05"})


@pytest.mark.parametrize("depth", [101, 300, 5000])
def test_deep_json_names_the_file_and_line(tmp_path, depth):
    row = '{"id": "\\u1100", "meta": ' + "[" * depth + "]" * depth + "}"
    (tmp_path / "t.jsonl").write_text(f"{{}}\n{row}")
    (tmp_path / "t.json").write_text(f"[{{}},\n{row}]")
    for read in (lambda: list(read_rows(tmp_path / "t.jsonl")), lambda: read_json(tmp_path / "t.json")):
        with pytest.raises(BadInput, match=r"t\.jsonl?, line 2: "):
            read()


def test_score_refuses_a_deep_reply(tmp_path, cli):
    done = cli(
        "score", "--bench", twin_bench(tmp_path / "b", 1), "--replies", FAULTS / "deep_reply.jsonl", "--out", "r"
    )
    assert done.returncode == 2
    assert "deep_reply.jsonl, line 1: lists and objects are nested" in done.stderr


def test_a_field_under_another_name_is_refused_where_the_item_would_change(tmp_path):
    row = json.loads((FAULTS / "question_for_prompt.items.jsonl").read_text())
    (tmp_path / "items.jsonl").write_text(json.dumps(row))
    with pytest.raises(BadInput, match=r"items\.jsonl, line 1: `question` is not used.* Rename it `prompt`"):
        open_bench(tmp_path)
    row["prompt"], row["gold"] = row.pop("question"), row.pop("answers")
    (tmp_path / "items.jsonl").write_text(json.dumps(row))
    with pytest.raises(BadInput, match=r"line 1: .*Is `gold` meant as `answers`"):
        open_bench(tmp_path)


def test_extra_fields_are_kept_and_only_those_that_look_meant_are_named_once(tmp_path, capsys):
    twin_bench(tmp_path, question="Which?", source="a book", span="dog", difficulty=3)
    assert [open_bench(tmp_path).items[0].difficulty for _ in range(2)] == [3, 3]
    assert capsys.readouterr().err == f"{tmp_path}/items.jsonl: not used: `question` (meant as `prompt`?).\n"


def test_a_corpus_names_the_columns_that_look_meant(tmp_path, capsys):
    (tmp_path / "a.wav").write_bytes(tone(seconds=2).encoded())
    (tmp_path / "metadata.csv").write_text("file_name,text,spk,gendre,room\na.wav,안녕하세요,s1,f,2\n")
    read_corpora([tmp_path], "ko")
    assert "not used: `spk` (meant as `speaker`?), `gendre` (meant as `gender`?)." in capsys.readouterr().err
    (tmp_path / "metadata.csv").write_text("audio_path,text\na.wav,안녕하세요\n")
    with pytest.raises(BadInput, match="Is `audio_path` meant as `file_name`"):
        read_corpora([tmp_path], "ko")
