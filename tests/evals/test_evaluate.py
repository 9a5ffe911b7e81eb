import base64
import errno
import json
import re
import resource
import signal
import subprocess
import sys
import threading

import pytest
from PIL import Image

import kspeech
from kspeech import Judge, Model
from kspeech.audio.sound import read_sound
from kspeech.errors import BadInput, ModelUnavailable
from kspeech.evals import run as run_files
from tests.support.benches import edit_item, read_jsonl, tone, twin_bench
from tests.support.server import FakeServer, Response


@pytest.fixture
def bench(tmp_path):
    return twin_bench(tmp_path / "내 벤치")


@pytest.fixture
def run(server, bench, tmp_path):
    """Evaluate against the fake server; gives the scores by input and id, and the requests of this call alone."""

    def evaluate(model="fake", **options):
        server.requests.clear()
        options = {"out": tmp_path / "run", "base_url": server.url, **options}
        evaluation = kspeech.evaluate(model, [bench], **options)
        return {(score.input, score.id): score for score in evaluation.run.scores}, list(server.requests)

    return evaluate


def id_of(request):
    return re.search(r"<(.*?)>", request.text)[1]


def sound_of(request):
    return read_sound(base64.b64decode(request.parts("input_audio")[0]["input_audio"]["data"]))


def test_the_command_reports_the_gap(cli, server, bench, tmp_path):
    server.respond = lambda request: "B" if id_of(request).startswith("en") else "정답은 A입니다."
    done = cli("eval", "--model", "fake", "--base-url", server.url, "--bench", bench)
    assert done.returncode == 0, done.stderr
    (gap,) = json.loads((tmp_path / "runs/fake/report.json").read_text())["gaps"]
    expected = {"family": "knowledge", "input": "audio", "basis": "twins", "en": 100, "ko": 0, "gap": 100, "n_pairs": 3}
    assert gap | expected == gap
    assert "knowledge" in done.stdout


def test_the_model_hears_the_clip_and_never_reads_its_transcript(run, bench):
    _, requests = run()
    request = next(request for request in requests if id_of(request) == "ko-1")
    assert (
        base64.b64decode(request.parts("input_audio")[0]["input_audio"]["data"])
        == (bench / "audio/ko-1.wav").read_bytes()
    )
    assert request.text.startswith("무엇? <ko-1>\nA. 소\nB. 말\nC. 양\n")
    assert "spoken words" not in request.text
    assert request.json["temperature"] == 0
    budgets = {id_of(request)[:2]: request.json["max_tokens"] for request in requests}
    assert budgets["ko"] == 3 * budgets["en"]


def test_text_and_silence_take_the_place_of_the_clip(run):
    _, as_text = run(inputs=["text"])
    assert all("spoken words" in request.text and not request.parts("input_audio") for request in as_text)
    _, as_silence = run(inputs=["silence"])
    assert len(as_silence) == 6
    assert all("spoken words" not in request.text and not sound_of(request).samples.any() for request in as_silence)


def test_only_what_changed_is_asked_again(run, bench):
    run()
    assert run()[1] == []
    edit_item(bench, "en-0", prompt="Which one? <en-0>")
    (bench / "audio/ko-2.wav").write_bytes(tone(999).encoded())
    edit_item(bench, "ko-0", answers=["소"])
    scores, requests = run()
    assert sorted(map(id_of, requests)) == ["en-0", "ko-2"]
    assert scores["audio", "ko-0"].score == 1


@pytest.mark.parametrize("other", ["other", Model("fake", max_tokens=9), Model("fake", max_seconds=0.1, truncate=True)])
def test_another_model_or_setting_gets_no_old_reply_and_loses_none(run, tmp_path, other):
    run()
    assert len(run(other)[1]) == 6
    assert len(read_jsonl(tmp_path / "run/replies.jsonl")) == 6
    assert run()[1] == []


def test_kill_and_a_half_written_line_lose_nothing(server, tmp_path):
    bench, out = twin_bench(tmp_path / "bench", pairs=10), tmp_path / "run"
    command = [sys.executable, "-m", "kspeech", "eval", "--model", "fake", "--base-url", server.url]
    command += ["--bench", bench, "--out", out, "--concurrency", "1"]
    eighth_request, killed = threading.Event(), threading.Event()

    def respond(request):
        if len(server.requests) == 8:
            eighth_request.set()
            killed.wait(60)
        return "B"

    server.respond = respond
    with subprocess.Popen(command) as process:
        assert eighth_request.wait(60)
        process.send_signal(signal.SIGKILL)
    killed.set()
    with (out / "replies.jsonl").open("ab") as file:
        file.write('{"bench": "bench", "reply": "정'.encode()[:-1])
    subprocess.run(command, check=True)
    assert len(server.requests) == 21
    assert [row["score"] for row in read_jsonl(out / "scores.jsonl")] == [1] * 20


def test_a_full_disk_gives_a_clear_message_and_costs_only_the_replies_in_flight(cli, server, tmp_path):
    twin_bench(tmp_path / "bench", pairs=150)
    server.respond = lambda request: "B" + " " * 1000
    arguments = ["eval", "--model", "m", "--base-url", server.url, "--bench", "bench", "--concurrency", "4"]
    full = subprocess.run(
        [sys.executable, "-B", "-m", "kspeech", *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert full.returncode == 1 and "File too large" in full.stderr and "Traceback" not in full.stderr
    assert 100 < len(server.requests) < 300
    assert cli(*arguments).returncode == 0
    assert len(server.requests) <= 304
    assert {row["score"] for row in read_jsonl(tmp_path / "runs/m/scores.jsonl")} == {1}


def test_a_run_that_cannot_be_written_whole_stays_as_it_was(run, bench, tmp_path, monkeypatch):
    run()
    folder = tmp_path / "run"
    before = {path: path.read_bytes() for path in folder.rglob("*.json*")}
    edit_item(bench, "ko-0", answers=["소"])
    real = run_files.write_records

    def full_at_the_scores(path, records):
        if path.name.endswith("scores.jsonl"):
            raise OSError(errno.ENOSPC, "No space left on device")
        real(path, records)

    monkeypatch.setattr(run_files, "write_records", full_at_the_scores)
    with pytest.raises(OSError, match="No space"):
        run()
    assert {path: path.read_bytes() for path in folder.rglob("*.json*")} == before


def test_ctrl_c_ends_a_run_whose_server_hangs(server, bench, tmp_path):
    asked, ended = threading.Event(), threading.Event()
    server.respond = lambda request: asked.set() or (ended.wait(120) and "late")
    command = ["eval", "--model", "fake", "--base-url", server.url, "--bench", bench, "--out", tmp_path / "run"]
    with subprocess.Popen([sys.executable, "-m", "kspeech", *command], stderr=subprocess.PIPE, text=True) as process:
        assert asked.wait(60)
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    ended.set()
    assert process.returncode == 130
    assert "Traceback" not in errors


def test_a_long_clip_is_skipped_unless_truncation_is_asked_for(run, bench, tmp_path):
    (bench / "audio/ko-0.wav").write_bytes(tone(seconds=31).encoded())
    scores, requests = run("qwen2-audio")
    assert (scores["audio", "ko-0"].status, scores["audio", "ko-0"].score, len(requests)) == ("skipped", None, 5)
    assert {request.json["model"] for request in requests} == {"Qwen/Qwen2-Audio-7B-Instruct"}
    scores, (request,) = run(Model("qwen2-audio", truncate=True))
    assert (scores["audio", "ko-0"].status, sound_of(request).seconds) == ("scored", 30)
    assert "truncat" in (tmp_path / "run/report.json").read_text()


def test_a_failure_is_not_a_wrong_answer_and_is_tried_again(run, server, bench):
    server.respond = lambda request: Response({"error": "bad clip"}, 400) if id_of(request) == "ko-0" else "B"
    (bench / "audio/en-1.wav").write_bytes(b"not audio")
    scores, _ = run()
    assert {key[1]: score.score for key, score in scores.items() if score.status == "failed"} == {
        "ko-0": None,
        "en-1": None,
    }
    assert "bad clip" in scores["audio", "ko-0"].reason
    assert list(map(id_of, run()[1])) == ["ko-0"]


def test_it_stops_quickly_when_nothing_can_succeed(cli, server, tmp_path, monkeypatch):
    monkeypatch.setenv("KSPEECH_API_KEY", "sk-test-0123456789")
    server.respond = lambda request: Response(
        {"message": f"install vllm[audio], {request.headers['Authorization']}"}, 400
    )
    bench = twin_bench(tmp_path / "bench", pairs=200, seconds=0.01)
    done = cli("eval", "--model", "fake", "--base-url", server.url, "--bench", bench, "--concurrency", "2")
    assert done.returncode == 1
    assert "install vllm[audio]" in done.stderr
    assert len(server.requests) < 100
    written = "".join(path.read_text() for path in (tmp_path / "runs").rglob("*.*") if path.is_file())
    assert "0123456789" not in written + done.stderr + done.stdout


def test_a_wrong_address_leaves_a_finished_run_as_it_was(run, tmp_path):
    run()
    before = {path: path.read_bytes() for path in (tmp_path / "run").glob("*.json*")}
    with FakeServer(lambda request: Response(b"no such model", 404)) as wrong, pytest.raises(ModelUnavailable):
        run(base_url=wrong.url)
    assert before == {path: path.read_bytes() for path in (tmp_path / "run").glob("*.json*")}


def test_rotation_scores_each_order_by_what_was_shown(run, server):
    server.respond = lambda request: "A"
    scores, requests = run(rotate=True)
    assert len(requests) == 18
    assert [scores[label, "en-0"].score for label in ("audio", "audio+rotate1", "audio+rotate2")] == [0, 1, 0]


def test_noise_and_speed_change_what_is_sent(run):
    _, requests = run(inputs=["audio+speed0.5"], limit=1)
    assert [sound_of(request).seconds for request in requests] == pytest.approx([0.5, 0.5], abs=0.1)
    _, requests = run(inputs=["audio+noise0"], limit=1)
    assert [sound_of(request).samples.std() for request in requests] == pytest.approx([0.3, 0.3], abs=0.06)


def test_images_reach_a_model_with_vision_and_skip_one_without(run, bench):
    Image.new("P", (4, 4)).save(bench / "chart.gif")
    edit_item(bench, "ko-0", images=["chart.gif"])
    (image,) = [part for request in run()[1] for part in request.parts("image_url")]
    assert image["image_url"]["url"].startswith("data:image/png;base64,iVBOR")
    assert run("raon-speech")[0]["audio", "ko-0"].status == "skipped"


def test_a_long_clip_goes_in_pieces_to_a_server_that_needs_them(run, bench):
    (bench / "audio/ko-0.wav").write_bytes(tone(seconds=55).encoded())
    request = next(request for request in run("step-audio-2")[1] if id_of(request) == "ko-0")
    pieces = [read_sound(base64.b64decode(part["input_audio"]["data"])) for part in request.parts("input_audio")]
    assert [piece.seconds for piece in pieces] == [25, 25, 5]


def test_the_judge_finishes_a_run_later_without_the_model_or_its_key(run, server, bench, tmp_path, monkeypatch):
    monkeypatch.setenv("KSPEECH_API_KEY", "sk-test-0123456789")
    twin_bench(bench, scorer="rating", choices=[], answers=[])
    server.respond = lambda request: "A long reply."
    assert {score.status for score in run(limit=2)[0].values()} == {"unjudged"}
    server.requests.clear()
    with FakeServer(lambda request: '{"reason": "fine", "rating": 4}') as judge:
        out = tmp_path / "run"
        judged = kspeech.score([bench], out / "replies.jsonl", out=out, judge=Judge("judge", judge.url))
    assert [score.score for score in judged.run.scores] == [0.75] * 4
    assert not any("Authorization" in request.headers for request in judge.requests)
    assert not server.requests
    assert run(limit=2)[1] == []


def test_a_users_own_class_is_a_model(bench, tmp_path):
    source = (
        "class Mine:\n"
        "    max_seconds = 5\n"
        "    def reply(self, question):\n"
        "        return {!r} if question.language == 'en' else 1 / (question.sound().rate - 16000)\n"
    )
    (tmp_path / "mine.py").write_text(source.format("B"))
    evaluation = kspeech.evaluate(f"{tmp_path}/mine.py:Mine", bench, out=tmp_path / "run")
    assert [score.score for score in evaluation.run.scores] == [1, None] * 3
    assert evaluation.failures == {"ZeroDivisionError: division by zero": 3}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "qwen2-audo"}, "Did you mean 'qwen2-audio'"),
        ({"model": "raon-speech"}, "needs its server's --base-url"),
        ({"inputs": ["video"]}, "not audio, text or silence"),
        ({"judge": "gpt-4o-mini"}, "needs --judge-base-url"),
        ({"benches": ["nowhere"]}, "no bench 'nowhere'"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(bench, tmp_path, options, message):
    with pytest.raises(BadInput, match=message):
        kspeech.evaluate(**{"benches": [bench], "out": tmp_path / "run", **options})
    assert not (tmp_path / "run").exists()
