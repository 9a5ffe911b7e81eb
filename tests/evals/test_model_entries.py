import json
import os

import pytest

import kspeech
from kspeech import Model
from kspeech.errors import BadInput, ModelUnavailable
from kspeech.evals.models import find_entry
from tests.support.benches import twin_bench

READS_ITS_WEIGHTS = """
from pathlib import Path

class Mine:
    max_seconds, vision = 30, True

    def __init__(self, weights, suffix=""):
        path = Path(weights)
        self.answer = (path / "deep" / "answer" if path.is_dir() else path).read_text() + suffix

    def reply(self, question):
        return self.answer
"""
REPLY = "    def reply(self, question): return 'A'\n"


@pytest.fixture
def mine(tmp_path):
    def write(source, **entry):
        (tmp_path / "mine.py").write_text(source)
        reference = f"{tmp_path}/mine.py:Mine"
        (tmp_path / "mine.yaml").write_text(json.dumps({"backend": "python", "model": reference, **entry}))
        return str(tmp_path / "mine.yaml") if entry else reference

    return write


@pytest.fixture
def replies(tmp_path):
    bench = twin_bench(tmp_path / "bench", pairs=1)

    def evaluate(name, weights=None):
        kspeech.evaluate(Model(name, weights), bench, out=tmp_path / "run")
        return {json.loads(line)["reply"] for line in (tmp_path / "run" / "replies.jsonl").read_text().splitlines()}

    return evaluate


@pytest.mark.parametrize("named", ["step", "step/deep/answer"])
def test_weights_reach_a_class_and_an_edit_to_them_is_noticed(mine, replies, tmp_path, named):
    (answer := tmp_path / "step" / "deep" / "answer").parent.mkdir(parents=True)
    answer.write_text("A")
    name, before = mine(READS_ITS_WEIGHTS, options={"suffix": "."}), answer.stat()
    assert replies(name, str(tmp_path / named)) == {"A."}
    answer.write_text("B")
    os.utime(answer, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert replies(name, str(tmp_path / named)) == {"B."}


def test_weights_that_name_no_file_count_by_their_name(mine, replies):
    name = mine(
        "class Mine:\n    def __init__(self, **given): self.given = given\n"
        + REPLY.replace("'A'", "self.given['weights']")
    )
    assert [replies(name, weights) for weights in ("me/one", "me/two")] == [{"me/one"}, {"me/two"}]


@pytest.mark.parametrize(
    ("source", "options", "weights", "message"),
    [
        ("class Mine:\n" + REPLY, {}, "x", "takes no --weights"),
        ("class Mine:\n" + REPLY, {"size": 1}, None, "unexpected keyword argument 'size'"),
        ("class Mine:\n    concurrency = '4'\n" + REPLY, {}, None, "`concurrency`"),
        (READS_ITS_WEIGHTS, {"sufix": "."}, "x", "Did you mean 'suffix'"),
        (READS_ITS_WEIGHTS, {}, None, "missing a required argument: 'weights'"),
        ("\n1 / 0", {}, None, r"ZeroDivisionError: division by zero \(mine.py, line 2\)"),
    ],
)
def test_a_class_that_does_not_fit_is_refused_at_once(mine, replies, tmp_path, source, options, weights, message):
    with pytest.raises(BadInput, match=message):
        replies(mine(source, options=options), weights)
    assert not (tmp_path / "run").exists()


def test_a_constructor_that_raises_stops_the_run_with_its_line(mine, replies):
    with pytest.raises(ModelUnavailable, match=r"Mine could not start: FileNotFoundError.*\(mine.py, line 9\)"):
        replies(mine(READS_ITS_WEIGHTS), "absent")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [({}, (30, True)), ({"name": "x"}, (30, True)), ({"max_seconds": 5, "vision": False}, (5, False))],
)
def test_a_class_keeps_what_it_states_unless_its_entry_says_otherwise(mine, keys, expected):
    entry = find_entry(mine(READS_ITS_WEIGHTS, **keys), served=False)
    assert (entry.max_seconds, entry.vision) == expected


@pytest.mark.parametrize("backend", ["", "backend: vllm\noptions: {tensor_parallel_size: 2}"])
def test_a_local_entry_keeps_its_decoding_on_a_server(server, tmp_path, backend):
    (tmp_path / "mine.yaml").write_text("extends: qwen2-audio\ndecoding: {repetition_penalty: 1.1}\n" + backend)
    bench = twin_bench(tmp_path / "bench", pairs=1)
    kspeech.evaluate(str(tmp_path / "mine.yaml"), bench, base_url=server.url, out=tmp_path / "run")
    assert [request.json["repetition_penalty"] for request in server.requests] == [1.1, 1.1]
