import importlib
import json

import pytest
from typer.testing import CliRunner

from kspeech.api.check import check
from kspeech.cli import app
from kspeech.errors import BadInput
from tests.support.benches import read_jsonl, write_jsonl
from tests.support.quality import ToldRecognizer, speech_like

KOREAN, ENGLISH = "사과 3개를 샀습니다", "I bought three apples"


@pytest.fixture
def hears(monkeypatch):
    def tell(*transcripts):
        recognizer = ToldRecognizer(*transcripts)
        monkeypatch.setattr(importlib.import_module("kspeech.api.check"), "open_recognizer", lambda *_: recognizer)
        return recognizer

    return tell


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data" / "clips").mkdir(parents=True)
    (tmp_path / "data" / "clips" / "a.wav").write_bytes(speech_like(KOREAN).encoded())
    return tmp_path / "data"


def test_a_corpus_gets_a_row_for_every_line(folder, hears, tmp_path):
    (folder / "broken.wav").write_bytes(b"not audio")
    rows = [f"clips/a.wav,{KOREAN}", f"gone.wav,{KOREAN}", f"broken.wav,{KOREAN}", f"clips/a.wav,{ENGLISH}"]
    (folder / "metadata.csv").write_text("\n".join(["file_name,text", *rows]), "cp949")
    recognizer = hears("사과 세 개를 샀습니다", "I bought 4 apples")
    result = CliRunner().invoke(app, ["check", str(folder), "--out", str(tmp_path / "checks.jsonl")])
    written = read_jsonl(tmp_path / "checks.jsonl")
    assert result.exit_code == 1
    assert "1 of 4 clips passed" in result.stdout
    assert [row["file_name"] for row in written] == ["clips/a.wav", "gone.wav", "broken.wav", "clips/a.wav"]
    assert written[0].items() >= {"heard": "사과 세 개를 샀습니다", "cer": 0, "passed": True, "reasons": []}.items()
    assert written[1].items() >= {"cer": None, "reasons": ["broken audio: the file is missing"]}.items()
    assert written[3]["reasons"][0] == "changed number: expected three, heard 4"
    assert [clip.language for clip in recognizer.clips] == ["ko", "en"]


def test_a_clean_corpus_exits_with_0(folder, hears, tmp_path):
    (folder / "metadata.csv").write_text(f"file_name,text\nclips/a.wav,{KOREAN}\n")
    hears(KOREAN)
    assert CliRunner().invoke(app, ["check", str(folder), "--out", str(tmp_path / "checks.jsonl")]).exit_code == 0


def test_a_published_corpus_is_checked_in_its_language(folder, hears):
    (folder / "validated.tsv").write_text(f"client_id\tpath\tsentence\nx\ta.wav\t{ENGLISH}\nx\tgone.wav\t{ENGLISH}\n")
    hears(ENGLISH)
    assert [(clip.file_name, clip.passed) for clip in check(folder).clips] == [("clips/a.wav", True), ("gone", False)]


def bench_with(folder, **fields):
    item = {
        "id": "1",
        "language": "ko",
        "task": "t",
        "family": "open-ended",
        "scorer": "rating",
        "audio": "clips/a.wav",
    }
    write_jsonl(folder / "items.jsonl", [item | fields, item | {"id": "text", "audio": None, "prompt": "질문"}])
    return folder


@pytest.mark.parametrize(
    ("fields", "heard", "reason"),
    [
        ({"transcript": "SQL을 오늘 배웠습니다", "spoken": "시퀄을 오늘 배웠습니다"}, "시퀄을 오늘 배웠습니다", None),
        ({"transcript": "사과 4개를 샀습니다", "spoken": "사과 세 개를 샀습니다"}, KOREAN, "changed number"),
        (
            {"transcript": "과일은?\nA. 배\nB. 무\nC. 감", "choices": ["배", "무", "감"]},
            "과일은 A 배 C 감",
            "missing option",
        ),
        ({"transcript": KOREAN, "prompt": "몇 개?", "choices": ["셋", "넷"]}, KOREAN, None),
        ({}, "", "no text"),
    ],
)
def test_a_bench_item_is_checked_against_what_it_should_say(folder, hears, fields, heard, reason):
    hears(heard)
    (clip,) = check(bench_with(folder, **fields)).clips
    assert (clip.id, clip.file_name) == ("1", "clips/a.wav")
    assert (clip.reasons[0].partition(":")[0] if clip.reasons else None) == reason


@pytest.mark.parametrize("name", ["items.jsonl", "clips/a.wav", "clips"])
def test_the_input_is_never_overwritten(folder, name):
    with pytest.raises(BadInput, match="a file of its own"):
        check(bench_with(folder, transcript=KOREAN), out=folder / name)


@pytest.mark.parametrize("theirs", ["my notes", '{"id": 1}', "[]", None])
def test_only_an_earlier_output_is_replaced(folder, hears, tmp_path, theirs):
    (out := tmp_path / "checks.jsonl").touch()
    for _ in range(2):
        hears(KOREAN)
        check(bench_with(folder, transcript=KOREAN), out=out)
    [row] = read_jsonl(out)
    out.write_text(text := theirs or json.dumps(row | {"my_note": "listened"}))
    with pytest.raises(BadInput, match="did not write this"):
        check(folder, out=out)
    assert out.read_text() == text


@pytest.mark.parametrize(("column", "named"), [("language", "data"), ("언어", "data/metadata.csv"), ("Locale", ".")])
def test_a_language_column_is_obeyed(folder, hears, tmp_path, column, named):
    rows = ["OK,ko-KR", "한글 day,English", "OK,한국어", "OK,", f"{KOREAN},"]
    (folder / "metadata.csv").write_text(
        "\n".join([f"file_name,text,{column}", *(f"clips/a.wav,{row}" for row in rows)])
    )
    recognizer = hears(*["OK"] * 5)
    assert [clip.language for clip in check(tmp_path / named).clips] == ["ko", "en", "ko", "en", "ko"]
    assert [clip.language for clip in recognizer.clips] == ["ko", "en", "ko", "en", "ko"]


def test_another_language_is_refused_with_its_line(folder):
    (folder / "metadata.csv").write_text("file_name,text,language\nclips/a.wav,はい,ja")
    with pytest.raises(BadInput, match="line 2: the language is 'ja'"):
        check(folder)


def test_a_folder_that_is_neither_is_bad_input(cli, folder):
    done = cli("check", folder, "--out", "checks.jsonl")
    assert done.returncode == 2
    assert "metadata.csv" in done.stderr
