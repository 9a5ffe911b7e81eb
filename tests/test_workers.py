"""Commands on real Ray workers, beside the same commands in one process."""

import os
import secrets
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import kspeech
from kspeech.errors import BadInput
from tests.support.benches import read_jsonl, twin_bench
from tests.support.tiny_models import qwen2_audio

ROOT = Path(__file__).parents[1]
MODEL = """
import hashlib, json, os, pathlib, time

class Model:
    def reply(self, question):
        name = question.text.partition("<")[2].partition(">")[0]
        ray = __import__("sys").modules.get("ray")
        node = ray and ray.get_runtime_context().get_node_id()
        with open("calls.jsonl", "a") as calls:
            print(json.dumps([name, os.getpid(), node, os.environ.get("CUDA_VISIBLE_DEVICES")]), file=calls)
        if (trap := pathlib.Path(f"kill-{name}")).exists():
            if trap.read_text() == "once":
                trap.unlink()
            os.kill(os.getpid(), 9)
        while pathlib.Path(f"hold-{name}").exists():
            time.sleep(0.05)
        return "ABC"[hashlib.sha256(question.sound().samples.tobytes()).digest()[0] % 3]
"""
SMALL_PROFILE = """
extends: cpu
recognizer: {engine: onnx, model: openai/whisper-tiny}
text_model: {engine: onnx, model: HuggingFaceTB/SmolLM2-135M-Instruct}
"""
EVAL = ("eval", "--model", "model.py:Model", "--bench", "bench", "--profile", "cpu")


@pytest.fixture(scope="module")
def running_cluster():
    settings = {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
    }
    command = [sys.executable, "-m", "tests.support.cluster"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | settings, text=True, **pipes) as cluster:
        yield cluster.stdout.readline().strip(), settings


@pytest.fixture
def on_cluster(running_cluster, monkeypatch):
    address, settings = running_cluster
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    return ("--ray", address)


@pytest.fixture
def own_model(tmp_path):
    twin_bench(tmp_path / "bench", pairs=8)
    (tmp_path / "model.py").write_text(MODEL)


def succeeded(done):
    assert done.returncode == 0, done.stderr
    return done


def results(run):
    replies = [{**row, "seconds": None} for row in read_jsonl(run / "replies.jsonl")]
    return replies, (run / "scores.jsonl").read_text()


def calls(tmp_path):
    made = read_jsonl(tmp_path / "calls.jsonl")
    (tmp_path / "calls.jsonl").unlink()
    return made


def test_two_nodes_give_the_result_of_one_process_with_a_gpu_for_each_worker(cli, own_model, on_cluster, tmp_path):
    succeeded(cli(*EVAL, "--out", "alone"))
    calls(tmp_path)
    done = succeeded(cli(*EVAL[:-2], *on_cluster, "--out", "spread"))
    assert results(tmp_path / "spread") == results(tmp_path / "alone")
    made = calls(tmp_path)
    assert "Profile: gpu" in done.stderr and len(made) == 16
    assert len({(pid, node) for _, pid, node, _ in made}) == len({node for _, _, node, _ in made}) == 2
    assert {gpu for *_, gpu in made} == {"0"}
    refused = cli(*EVAL[:-2], *on_cluster, "--workers", 3, "--out", "third")
    assert refused.returncode == 2 and "Ray has 2 for 3" in refused.stderr


def test_a_killed_worker_loses_nothing(cli, own_model, on_cluster, tmp_path):
    succeeded(cli(*EVAL, "--out", "alone"))
    (tmp_path / "kill-ko-3").write_text("once")
    done = succeeded(cli(*EVAL, *on_cluster, "--out", "spread"))
    assert "A worker was lost" in done.stderr
    assert results(tmp_path / "spread") == results(tmp_path / "alone")


def test_an_item_that_kills_every_worker_fails_alone(cli, own_model, on_cluster, tmp_path):
    (tmp_path / "kill-ko-3").write_text("always")
    done = cli(*EVAL, *on_cluster, "--out", "run")
    failed = {row["id"]: row["failed"] for row in read_jsonl(tmp_path / "run/replies.jsonl") if "failed" in row}
    assert done.returncode == 1 and list(failed) == ["ko-3"] and "died" in failed["ko-3"]


def test_a_stopped_local_run_leaves_no_process_and_continues_with_another_count(cli, own_model, on_cluster, tmp_path):
    succeeded(cli(*EVAL, "--out", "alone"))
    last = calls(tmp_path)[-1][0]
    (hold := tmp_path / f"hold-{last}").touch()
    plain = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
    command = [sys.executable, "-m", "kspeech", *EVAL, "--workers", "2", "--out", "run"]
    with subprocess.Popen(command, cwd=tmp_path, env=plain) as running:
        log = tmp_path / "run/replies.jsonl"
        while not (log.exists() and log.read_text().count("\n") >= 14):
            assert running.poll() is None
            time.sleep(0.1)
        started = psutil.Process(running.pid).children(recursive=True)
        sockets = [each for process in started for each in process.net_connections("inet")]
        command_lines = [" ".join(process.cmdline()) for process in started]
        running.send_signal(signal.SIGINT)
    assert running.returncode == 130
    assert sockets and all("127.0.0.1" in end.ip for each in sockets for end in (each.laddr, each.raddr) if end)
    assert not any("dashboard.py" in line for line in command_lines)
    _, left = psutil.wait_procs(started, timeout=30)
    assert not [process for process in left if process.status() != psutil.STATUS_ZOMBIE]

    saved = {row["id"] for row in read_jsonl(log)}
    hold.unlink()
    calls(tmp_path)
    succeeded(cli(*EVAL, *on_cluster, "--workers", 3, "--out", "run"))
    assert not saved & {name for name, *_ in calls(tmp_path)}
    assert results(tmp_path / "run") == results(tmp_path / "alone")
    assert "Starting" not in succeeded(cli(*EVAL, "--workers", 4, "--out", "run")).stderr


def test_a_server_gets_the_same_requests_and_the_key_reaches_no_file(cli, server, on_cluster, tmp_path, monkeypatch):
    twin_bench(tmp_path / "bench", pairs=4)
    (tmp_path / "bench/audio/en-0.wav").write_bytes(b"not audio")
    monkeypatch.setenv("KSPEECH_API_KEY", key := secrets.token_hex(12))
    sent = []
    for out, spread in (("alone", ()), ("spread", on_cluster)):
        done = cli("eval", "--model", "m", "--base-url", server.url, "--bench", "bench", "--out", out, *spread)
        assert done.returncode == 1
        sent.append(sorted((str(each.json), each.headers["Authorization"]) for each in server.requests))
        server.requests.clear()
    assert sent[0] == sent[1] and len(sent[0]) == 7
    assert results(tmp_path / "spread") == results(tmp_path / "alone")
    logs = Path(os.environ.get("TMPDIR", "/tmp"), "ray").glob("session_*/logs/**/*.*")
    assert not [
        path for path in [*logs, *tmp_path.rglob("*.*")] if path.is_file() and key.encode() in path.read_bytes()
    ]


def test_a_transformers_model_gets_the_same_batches(cli, on_cluster, tmp_path):
    twin_bench(tmp_path / "bench", pairs=5)
    (weights := tmp_path / "weights").mkdir()
    qwen2_audio(weights)
    model = ("--model", "qwen2-audio", "--weights", "weights", "--batch-size", 2, "--max-tokens", 3, "--profile", "cpu")
    succeeded(cli("eval", *model, "--bench", "bench", "--out", "alone"))
    succeeded(cli("eval", *model, "--bench", "bench", "--out", "spread", *on_cluster))
    assert results(tmp_path / "spread") == results(tmp_path / "alone")


def test_real_clips_their_checks_and_the_cascades_replies_are_the_same(cli, on_cluster, tmp_path, monkeypatch):
    (tmp_path / "small.yaml").write_text(SMALL_PROFILE)
    (tmp_path / "lines.txt").write_text("Good morning.\nThe door is open.\nI like green tea.\n")
    twin_bench(tmp_path / "bench", pairs=2, seconds=1)
    (tmp_path / "models").mkdir()
    for out, spread in (("alone", ()), ("spread", on_cluster)):
        (cache := tmp_path / f"cache-{out}").mkdir()
        (cache / "models").symlink_to(tmp_path / "models")
        monkeypatch.setenv("KSPEECH_CACHE", str(cache))
        options = ("--profile", "small.yaml", *spread)
        succeeded(cli("speak", "lines.txt", "--out", out, *options))
        succeeded(cli("eval", "--bench", "bench", "--max-tokens", 2, "--out", f"run-{out}", *options))

    def files(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}

    assert files(tmp_path / "spread") == files(tmp_path / "alone")
    assert len(list(tmp_path.glob("spread/audio/*.wav"))) == 3
    assert results(tmp_path / "run-spread") == results(tmp_path / "run-alone")


def test_an_address_where_nothing_listens_is_refused_at_once(cli, own_model):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = cli(*EVAL, "--ray", f"127.0.0.1:{unused.getsockname()[1]}")
    assert done.returncode == 2 and "cannot be joined" in done.stderr


def test_a_missing_extra_names_its_cure(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(BadInput, match=r'pip install "\.\[ray\]"'):
        kspeech.evaluate("cascade", twin_bench(tmp_path / "bench"), workers=2)
