import csv
import errno
import json
import re
from pathlib import Path
from string import Formatter
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from kspeech.api.report import report
from kspeech.errors import BadInput
from kspeech.evals.report import print_report, write_report
from kspeech.evals.report.words import words_in
from kspeech.evals.run import write_run
from tests.support.benches import twin_bench, write_jsonl
from tests.support.runs import full_run, run_of, task

AWKWARD = '=1+1 <b>&|_x_ {y} 50% $z$ \\input #[red]\x1b[2J"\nend'


def read(path):
    return path.read_text(encoding="utf-8")


def test_score_writes_the_gaps_of_the_contract(tmp_path, cli):
    twin_bench(tmp_path / "bench", pairs=4)
    replies = [
        {"id": f"{language}-{n}", "reply": "AB"[language == "en" or n < 1]}
        for n in range(4)
        for language in ("en", "ko")
    ]
    write_jsonl(tmp_path / "replies.jsonl", replies)
    done = cli("score", "--bench", "bench", "--replies", "replies.jsonl", "--out", "run")
    (gap,) = json.loads(read(tmp_path / "run/report.json"))["gaps"]
    expected = {"family": "knowledge", "input": "audio", "basis": "twins", "en": 100, "ko": 25, "gap": 75}
    assert gap.items() >= {**expected, "n_en": 4, "n_ko": 4, "n_pairs": 4}.items()
    assert gap["low"] < 75 < gap["high"]
    assert re.search(r"animals +100\.0 +25\.0 +\+75\.0 +\[.+\] +33\.3 +100/100%", done.stdout)
    again = cli("report", "run", "--out", "again", "--language", "ko")
    assert "지식" in again.stdout
    assert json.loads(read(tmp_path / "again/report.json"))["gaps"] == [gap]


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("names", [["x"], ["x", "y"]])
def test_every_section_is_written_and_fits_a_terminal(tmp_path, capsys, language, names):
    written = write_report([full_run(name) for name in names], tmp_path, language=language)
    print_report(written)
    *lines, _ = capsys.readouterr().out.splitlines()
    assert max(map(cell_len, lines)) <= 80
    assert not any("rotate1 " in line and "·" in line for line in lines)
    assert all(rows for name, rows in vars(written).items() if isinstance(rows, list))
    assert sorted(written.files) == sorted(str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.*"))
    assert ("figures/heat-map-audio.svg" in written.files) == (len(names) > 1)
    assert words_in(language)("title.error_kinds") in read(tmp_path / "report.md")


def test_the_same_run_gives_the_same_bytes(tmp_path):
    first, second = (write_report([full_run("x")], tmp_path / name) for name in "ab")
    assert all((first.folder / name).read_bytes() == (second.folder / name).read_bytes() for name in first.files)


def test_names_stay_text_in_every_format(tmp_path, capsys):
    rows = task(AWKWARD, en="11", ko="10", family=AWKWARD)
    written = write_report([run_of(rows, name=AWKWARD), run_of(rows, name="../other")], tmp_path)
    print_report(written)
    printed = capsys.readouterr().out
    assert "\x1b" not in printed
    assert "[red]" in printed
    for name in (name for name in written.files if name.endswith(".svg")):
        assert "<b>&|" in "".join(ElementTree.parse(tmp_path / name).getroot().itertext())
    with (tmp_path / "tables/gaps.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["family"], row["gap"]) == (f"'{AWKWARD}", "50.0")
    assert r"\textless{}b\textgreater{}\&\textbar{}\_x\_ \{y\} 50\% \$z\$ \textbackslash{}input \#" in read(
        tmp_path / "tables/gaps-audio.tex"
    )
    assert r"\<b\>\&\|\_x\_ {y} 50% \$z\$ \\input" in read(tmp_path / "report.md")
    assert "<b>&|" not in read(tmp_path / "report.html")


def test_a_new_report_removes_the_last_ones_files_and_no_others(tmp_path):
    write_report([full_run("x")], tmp_path)
    (tmp_path / "figures/mine.svg").write_text("mine")
    write_report([run_of(task("a", ko="10"))], tmp_path)
    assert sorted(path.name for path in (tmp_path / "figures").iterdir()) == ["dumbbell-audio.svg", "mine.svg"]


def test_a_full_disk_leaves_the_last_report_whole(tmp_path, monkeypatch):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def until_the_page(path, data, write=Path.write_bytes):
        if path.name.endswith("report.html"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    write_report([full_run("x")], tmp_path)
    before = files()
    monkeypatch.setattr(Path, "write_bytes", until_the_page)
    with pytest.raises(OSError, match="No space"):
        write_report([run_of(task("a", ko="10"))], tmp_path)
    assert files() == before


@pytest.mark.parametrize("rows", [[], task("a", en="ff", ko="ss")])
def test_a_run_without_scores_still_has_a_report(tmp_path, rows):
    written = write_report([run_of(rows, name="x"), run_of(rows, name="y")], tmp_path)
    print_report(written)
    assert [gap.gap for gap in written.gaps] == [None] * (2 if rows else 0)


def test_report_refuses_what_is_no_run_and_keeps_a_runs_own_report(tmp_path):
    for name in "xy":
        write_run(run_of(task("a", ko="10"), name=name, folder=tmp_path / name))
    with pytest.raises(BadInput, match="not a finished run"):
        report([tmp_path / "x", tmp_path], tmp_path / "out")
    with pytest.raises(BadInput, match="its own report would be lost"):
        report([tmp_path / "x", tmp_path / "y"], tmp_path / "x")
    assert not (tmp_path / "out").exists()
    assert report([str(tmp_path / "x"), tmp_path / "y/../x"]).folder.resolve() == tmp_path / "x"


def test_both_languages_have_every_phrase_with_the_same_blanks():
    def blanks(language):
        sections = words_in(language).sections
        return {
            (name, key): {blank for _, blank, _, _ in Formatter().parse(phrase) if blank} - {"unit"}
            for name in sections.keys() - {"family", "trait", "by"}
            for key, phrase in sections[name].items()
        }

    assert blanks("en") == blanks("ko")
