from dataclasses import replace

import pytest

from kspeech.api.report import report
from kspeech.errors import BadInput
from kspeech.evals.report import require_report_folder, write_report
from kspeech.evals.run import write_run
from kspeech.files import write_text
from tests.support.runs import full_run, run_of, task


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_file_of_a_report_is_guarded_before_the_work(tmp_path):
    names = {name for runs in ("x", "xy") for name in write_report(list(map(full_run, runs)), tmp_path / runs).files}
    for number, name in enumerate([*names, "tables"]):
        write_text(tmp_path / str(number) / name, "mine")
        with pytest.raises(BadInput, match="which kspeech did not write"):
            require_report_folder(tmp_path / str(number))


@pytest.mark.parametrize("name", ["report.html", "report.json", "report.md", "tables/gaps.csv"])
def test_a_users_file_is_never_replaced_or_taken_for_a_list_to_delete(tmp_path, name):
    write_text(tmp_path / name, '{\n  "files": ["figures/mine.svg"]}')
    write_text(tmp_path / "figures/mine.svg", "mine")
    before = contents(tmp_path)
    with pytest.raises(BadInput, match=f"would replace {name},"):
        write_report([run_of(task("a", ko="10"))], tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_report_replaces_its_own_files_but_not_one_put_in_their_place(tmp_path, language):
    runs = [run_of(task("a", ko="10"))]
    write_text(tmp_path / "tables/mine.csv", "mine")
    write_report(runs, tmp_path, language=language)
    require_report_folder(tmp_path)
    (tmp_path / "report.json").unlink()
    write_report(runs, tmp_path)
    write_text(tmp_path / "report.md", "# My notes")
    with pytest.raises(BadInput, match=r"would replace report\.md,"):
        write_report(runs, tmp_path)
    assert (tmp_path / "tables/mine.csv").read_text() == "mine"


def test_the_report_command_refuses_before_it_writes_anything(tmp_path):
    write_run(replace(run_of(task("a", ko="10")), folder=tmp_path / "run"))
    write_text(tmp_path / "paper/report.html", "mine")
    with pytest.raises(BadInput, match=r"would replace report\.html,"):
        report(tmp_path / "run", tmp_path / "paper")
    assert [path.name for path in (tmp_path / "paper").iterdir()] == ["report.html"]
