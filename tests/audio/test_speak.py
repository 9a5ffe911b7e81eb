import json
import unicodedata

import pytest
from typer.testing import CliRunner

from kspeech.api.speak import speak
from kspeech.builder.corpora import read_corpora
from kspeech.cli import app
from kspeech.errors import BadInput
from kspeech.files.tables import read_rows

TEXT = '사과 3개, "주세요"\n\nTwo apples, please.\n-5도\n42\n'


@pytest.fixture
def run(booth, tmp_path):
    (tmp_path / "profile.yaml").write_text("extends: cpu\nvoice: {engine: booth, model: booth}")

    def run(data=TEXT, **options):
        (tmp_path / "lines.txt").write_bytes(data if isinstance(data, bytes) else data.encode())
        return speak(tmp_path / "lines.txt", out=tmp_path / "out", profile=tmp_path / "profile.yaml", **options)

    return run


def test_each_line_is_a_row_in_its_own_language(run):
    spoken = run()
    rows = [row.values for row in read_rows(spoken.folder / "metadata.csv")]
    assert [(row["line"], row["language"]) for row in rows] == [("1", "ko"), ("3", "en"), ("4", "ko"), ("5", "ko")]
    assert [row["text"] for row in rows] == [line for line in TEXT.splitlines() if line]
    assert ",-5도" not in (spoken.folder / "metadata.csv").read_text()
    assert [clip.language for clip in run("Count.\n42").clips] == ["en", "en"]


def test_the_folder_is_a_corpus(run):
    corpus = read_corpora([run("안녕하세요\n반갑습니다", voice="chul").folder], "ko")
    assert [(each.text, each.gender) for each in corpus.utterances] == [("안녕하세요", "male"), ("반갑습니다", "male")]
    assert not corpus.left_out


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace("\n", "\r\n").encode("cp949"),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        unicodedata.normalize("NFD", TEXT).encode(),
    ],
)
def test_how_the_file_was_saved_makes_no_difference(run, data):
    assert run(data).clips == run().clips


def test_failed_lines_are_kept_out_and_listed(run, booth, tmp_path):
    booth.fails = lambda text, delivery: text == "둘"
    run("하나\n셋\n넷")
    (tmp_path / "out/audio/mine.wav").touch()
    (tmp_path / "lines.txt").write_text("하나\n둘\nЖ", encoding="utf-8")
    arguments = ["speak", tmp_path / "lines.txt", "--out", tmp_path / "out", "--profile", tmp_path / "profile.yaml"]
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 1
    assert "1 of 3 lines" in result.stdout and "line 2: other words" in result.stdout
    assert sorted(path.name for path in (tmp_path / "out/audio").iterdir()) == ["line-00001.wav", "mine.wav"]
    failed = [row.values for row in read_rows(tmp_path / "out/failed.jsonl")]
    assert [(row["line"], "best_take" in row) for row in failed] == [(2, True), (3, False)]
    record = json.loads((tmp_path / "out/speak.json").read_text())
    assert (record["profile"], record["retries"], record["rejections"]) == ("profile", {"ko": 3}, {"ko": 1})


def test_someone_elses_corpus_is_not_overwritten(run, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/metadata.csv").write_text("file_name,text\n")
    with pytest.raises(BadInput, match="did not write"):
        run()


@pytest.mark.parametrize(("data", "options", "message"), [(" \n", {}, "found 0"), (TEXT, {"voice": "x"}, "no voice")])
def test_bad_input_writes_nothing(run, tmp_path, data, options, message):
    with pytest.raises(BadInput, match=message):
        run(data, **options)
    assert not (tmp_path / "out").exists()
