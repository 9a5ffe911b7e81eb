"""A gap that was heard in an accented voice is never shown as the model's."""

import json
import re

import pytest
from rich.cells import cell_len

from kspeech.evals.report import print_report, write_report
from kspeech.evals.report.words import words_in
from tests.support.runs import found_in, run_of, task

BOLD = r"(?:<b>|\*\*|\\textbf\{|font-weight[^>]*>|\x1b\[1m[^\x1b]*)\+%s"


def spoken_run(accented, name="model"):
    """The gap is 75 in speech and 50 in text."""

    def rows(right):
        voice = {"engine": "e", "voice": "v", "licence": "l"}
        rendering = lambda language, _: voice | {"accented": accented and language == "ko"}  # noqa: E731
        return task("a", en="1" * 80, ko="1" * right + "0" * (80 - right), rendering=rendering)

    return run_of(rows(20), name=name, inputs={"text": rows(40), "audio+noise10": rows(20), "silence": rows(24)})


@pytest.mark.parametrize("names", ["a", "abc"])
@pytest.mark.parametrize("accented", [True, False])
def test_no_format_sets_it_in_bold(tmp_path, capsys, monkeypatch, accented, names):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    report = write_report([spoken_run(accented, name) for name in names], tmp_path)
    print_report(report)
    texts = {name: (tmp_path / name).read_text("utf-8") for name in report.files} | {".out": capsys.readouterr().out}
    for figure in ("75.0", "25.0", "50.0"):
        bold = {name.rpartition(".")[2] for name, text in texts.items() if re.search(BOLD % figure, text)}
        assert bold - {"out"} == (set() if accented and figure != "50.0" else {"html", "md", "tex", "svg"})
    assert bool(re.search(BOLD % "75.0", texts[".out"])) != accented
    for name, text in texts.items():
        if "+75.0" in text:
            assert ("voice has a share" in " ".join(text.split())) == accented, name


def test_the_json_says_which_gaps_are_resolved(tmp_path):
    write_report([spoken_run(True)], tmp_path)
    gaps = json.loads((tmp_path / "report.json").read_text("utf-8"))["gaps"]
    assert {gap["input"]: (gap["accented"], gap["resolved"], gap["text_gap"]) for gap in gaps} == {
        "audio": (True, False, 50),
        "audio+noise10": (True, False, 50),
        "text": (False, True, None),
        "silence": (False, True, None),
    }
    assert re.search(r"\+75\.0‡ \[.+?\] \| \*\*\+50\.0", (tmp_path / "report.md").read_text("utf-8"))


def test_more_items_are_not_said_to_resolve_it():
    voice = {"engine": "e", "voice": "v", "licence": "l", "accented": True}
    native, accented = (found_in(run_of(task("a", en="1110", ko="1100", rendering=one))) for one in (None, voice))
    assert native.gaps[0].items_needed
    assert (accented.gaps[0].items_needed, accented.gaps[0].text_gap) == (None, None)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_terminal_has_the_text_gap_below_it_in_80_columns(tmp_path, capsys, language):
    print_report(write_report([spoken_run(True, name) for name in "abc"], tmp_path, language=language))
    out = capsys.readouterr().out
    assert re.search(rf"\+75\.0‡.*\n +{words_in(language)('column.text_gap')} +\+50\.0", out)
    assert words_in(language)("title.suspect_gaps") in out
    assert max(map(cell_len, out.splitlines()[:-1])) <= 80
