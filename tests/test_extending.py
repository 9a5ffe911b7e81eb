"""The examples of docs/extending.md, applied to a copy of the source and run."""

import re
import shutil
from pathlib import Path

from tests.support.benches import read_jsonl, write_jsonl

ROOT = Path(__file__).parents[1]


def apply(diff, package):
    """Gives the files that it changed."""
    changes = re.findall(r"^\+\+\+ (.+)\n((?:(?!\+\+\+ ).*\n)+)", diff, re.MULTILINE)
    for name, lines in changes:
        path = package / name.removeprefix("kspeech/")
        old, new = ("\n".join(line[1:] for line in lines.splitlines() if line[0] != side) for side in "+-")
        if old:
            assert path.read_text().count(old) == 1, old
        path.write_text(path.read_text().replace(old, new) if old else new)
    return {name for name, _ in changes}


def test_a_scorer_and_an_item_field_are_added_as_shown(cli, server, tmp_path):
    # The command runs in the test's folder, where this copy comes before the installed one.
    package = shutil.copytree(ROOT / "kspeech", tmp_path / "kspeech")
    for folder in ("audio", "agents", "builder", "evals", "configs"):
        shutil.copytree(ROOT / folder, package / folder)
    diffs = re.findall(r"```diff\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)
    assert [len(apply(diff, package)) for diff in diffs] == [2, 3]

    (tmp_path / "names.yaml").write_text(
        "tasks:\n- {task: names, family: content, language: en, scorer: exact, data: rows.jsonl,"
        " columns: {background: earlier}}"
    )
    server.respond = lambda request: request.json["messages"][0]["content"].split()[-1]
    for name, score in (("Mina", 1), ("Jun", 0)):
        row = {"id": "1", "prompt": "Who am I?", "earlier": f"I am {name}", "answers": "Mina"}
        write_jsonl(tmp_path / "rows.jsonl", [row])
        done = cli("eval", "--model", "m", "--base-url", server.url, "--bench", "names.yaml")
        assert done.returncode == 0, done.stderr
        [scored] = read_jsonl(tmp_path / "runs/m/scores.jsonl")
        assert (scored["extracted"], scored["score"]) == (name, score)
