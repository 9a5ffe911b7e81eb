import subprocess
import sys

import pytest

TEXT = "사과 3개\r\n\r\n3번을 골랐다\r\n"


@pytest.mark.parametrize("encoding", ["cp949", "utf-16"])
def test_one_line_out_for_each_line_in_and_flags_by_line(encoding):
    command = [sys.executable, "-m", "kspeech", "normalize"]
    done = subprocess.run(command, input=TEXT.encode(encoding), capture_output=True, check=True)
    assert done.stdout.decode() == "사과 세 개\n\n삼 번을 골랐다\n"
    assert done.stderr.decode() == "line 3: 3번 → 삼 번 (or 세 번?)\n"


def test_a_file_in_english_without_a_last_line_end(cli, tmp_path):
    (tmp_path / "lines.txt").write_text("3 apples\u2028and pears")
    assert cli("normalize", "lines.txt", "--language", "en").stdout == "three apples and pears\n"


def test_a_missing_file_is_bad_input(cli):
    done = cli("normalize", "absent.txt")
    assert (done.returncode, done.stdout) == (2, "")
    assert "absent.txt" in done.stderr
