"""How a reply ended decides whether it is scored, asked again or a failure."""

import random
import socket
import threading

import pytest

import kspeech
from kspeech import Model
from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.evals.scoring import score_replies
from kspeech.server import Server
from kspeech.settings import Engine
from kspeech.text_models import Request, open_text_model
from kspeech.text_models.budgets import is_looping
from tests.support.benches import read_jsonl, twin_bench, write_jsonl
from tests.support.scoring import ScriptedJudge, row
from tests.support.server import Response, chat_response


@pytest.fixture
def run(server, tmp_path):
    """Gives the evaluation of one pair of twins, and the budgets of this call's English requests."""

    def evaluate(model="fake", **fields):
        server.requests.clear()
        bench = twin_bench(tmp_path / "bench", pairs=1, **fields)
        done = kspeech.evaluate(model, bench, out=tmp_path / "run", base_url=server.url)
        return done, [request.json.get("max_tokens") for request in server.requests if "<en-" in request.text]

    return evaluate


def thinks_for(tokens):
    def respond(request):
        enough = request.json.get("max_tokens", 10**6) >= tokens * (3 if "<ko-" in request.text else 1)
        return "<think>…</think>B" if enough else chat_response("<think>Perhaps A, or", "length")

    return respond


def outcomes(done):
    return {(score.status, score.score) for score in done.run.scores}


def caveats(done):
    return {caveat.kind for caveat in done.report.caveats}


def test_a_reply_that_is_cut_before_its_answer_gets_more_and_a_repeat_asks_nothing(server, run, tmp_path):
    server.respond = thinks_for(3000)
    done, budgets = run()
    assert (outcomes(done), budgets) == ({("scored", 1)}, [256, 1024, 4096])
    assert [reply["max_tokens"] for reply in read_jsonl(tmp_path / "run/replies.jsonl")] == [4096, 3 * 4096]
    done, budgets = run()
    assert (outcomes(done), budgets) == ({("scored", 1)}, [])


@pytest.mark.parametrize(
    ("reply", "budgets", "outcome", "caveat"),
    [
        ("<think>Perhaps", [256, 1024, 4096, 8192], ("unparsed", 0), "cut_off"),
        ("Answer: B. The reason is that", [256], ("scored", 1), "cut_off"),
        ("B\n\nTo find it, we first", [256, 1024, 4096, 8192], ("scored", 1), "cut_off"),
        ("Let me see. " * 40, [256], ("unparsed", 0), "looped"),
    ],
)
def test_asking_again_ends_at_the_ceiling_an_answer_or_a_loop(server, run, reply, budgets, outcome, caveat):
    server.respond = lambda request: chat_response(reply, "model_length")
    done, asked = run()
    assert (outcomes(done), asked) == ({outcome}, budgets)
    assert caveat in caveats(done)


def test_the_users_budget_is_kept_and_its_cuts_are_counted(server, run, tmp_path):
    server.respond = thinks_for(3000)
    (tmp_path / "m.yaml").write_text("backend: served\ndecoding: {max_tokens: 70}")
    for model, budget in ((Model("fake", max_tokens=50), 50), (str(tmp_path / "m.yaml"), 70)):
        done, budgets = run(model)
        assert budgets == [budget]
        assert [(gap.cut_off_en, gap.cut_off_ko) for gap in done.report.gaps] == [(1, 1)]


@pytest.mark.parametrize("status", [400, 401])
def test_a_cut_reply_is_not_scored_when_asking_again_fails(server, run, tmp_path, status):
    first = thinks_for(1000)
    server.respond = lambda request: first(request) if request.json["max_tokens"] < 1000 else Response(status=status)
    try:
        run()
    except ModelUnavailable:
        assert status == 401
    assert {score["status"] for score in read_jsonl(tmp_path / "run/scores.jsonl")} == {"failed"}
    server.respond = first
    done, budgets = run()
    assert (outcomes(done), budgets) == ({("scored", 1)}, [1024])


def test_a_budget_beyond_the_servers_context_is_left_to_the_server(server, run):
    refusal = Response({"error": {"message": "'max_tokens' is too large. The maximum context length is 4000."}}, 400)
    server.respond = lambda request: refusal if request.json.get("max_tokens", 0) > 4000 else thinks_for(1200)(request)
    done, budgets = run()
    assert (outcomes(done), budgets) == ({("scored", 1)}, [256, 1024, 4096, None])


@pytest.mark.parametrize(
    ("reason", "scorer", "outcome", "caveat"),
    [
        ("abort", "choice", ("failed", None), "failed"),
        ("error", "choice", ("failed", None), "failed"),
        ("never heard of", "choice", ("failed", None), "failed"),
        ("repetition", "choice", ("scored", 1), "looped"),
        ("content_filter", "choice", ("failed", None), "filtered"),
        ("content_filter", "refusal", ("scored", 1), "filtered"),
    ],
)
def test_the_finish_reason_decides_whatever_the_text(server, run, tmp_path, reason, scorer, outcome, caveat):
    server.respond = lambda request: chat_response("B", reason)
    asked, _ = run(scorer=scorer)
    rows = [{"id": name, "reply": "B", "finish_reason": reason} for name in ("en-0", "ko-0")]
    given = kspeech.score(tmp_path / "bench", write_jsonl(tmp_path / "replies.jsonl", rows), out=tmp_path / "given")
    for done in (asked, given):
        assert outcomes(done) == {outcome}
        assert caveat in caveats(done)


def text_model(server, **options):
    return open_text_model(Engine(engine="served", model="m", base_url=server.url, options=options))


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ({"content": "", "audio": {"transcript": "B"}}, "B"),
        ({"content": "", "refusal": "I cannot."}, "I cannot."),
        ({"content": [{"type": "thinking", "thinking": "A?"}, {"type": "output_text", "text": "B"}]}, "B"),
        ({"content": [{"type": "refusal", "refusal": "No."}]}, "No."),
        ({"content": ""}, ""),
        ({"content": [{"type": "novel", "value": "B"}]}, None),
        ({"content": {"text": "B"}}, None),
        ({"content": "", "audio": {"data": "UklG"}}, None),
        ({"content": "", "tool_calls": [{"id": "1"}]}, None),
    ],
)
def test_each_shape_of_a_message_is_read_or_is_a_failure(server, message, text):
    server.respond = lambda request: Response({"choices": [{"message": message, "finish_reason": "stop"}]})
    if text is None:
        with pytest.raises(CallFailed, match="something other than a reply"):
            text_model(server).complete(Request("?"))
    else:
        assert text_model(server).complete(Request("?")).text == text


def reasoning_model(request):
    if "max_tokens" in request.json:
        problem = "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."
    elif "temperature" in request.json:
        problem = "Unsupported value: 'temperature' does not support 0. Only the default (1) value is supported."
    else:
        whole = request.json["max_completion_tokens"] > 3000
        response = chat_response("Verdict: 5" if whole else None, "stop" if whole else "length")
        return Response(response.body | {"model": "m-2027"})
    return Response({"error": {"message": problem}}, 400)


def test_a_reasoning_model_can_judge(server, capsys):
    server.respond = reasoning_model
    [score] = score_replies([row("rating", "답", transcript="질문")], text_model(server))
    assert score.score == 1
    assert "refuses temperature 0" in capsys.readouterr().err


def test_a_run_records_that_it_was_sampled_and_by_which_model(server, run):
    server.respond = reasoning_model
    done, _ = run()
    assert "sampled" in caveats(done)
    assert done.run.info.model.served_as == ["m-2027"]


def test_the_users_decoding_is_never_given_up(server):
    server.respond = reasoning_model
    with pytest.raises(CallFailed, match="temperature"):
        text_model(server, decoding={"temperature": 0.5}).complete(Request("?"))


def test_a_judge_reads_what_the_rules_could_not_and_never_sees_the_key():
    options = {"choices": ["소", "말", "양"], "transcript": "질문"}
    rows = [row("choice", reply, answers=["말"], **options) for reply in ("히힝 우는 동물요", "글쎄요", "A", "")]
    judge = ScriptedJudge(lambda prompt: "Verdict: B" if "히힝" in prompt else "Verdict: none")
    scores = score_replies(rows, judge)
    assert [(score.status, score.score, score.read_by_judge) for score in scores] == [
        ("scored", 1, True),
        ("unparsed", 0, False),
        ("scored", 0, False),
        ("unparsed", 0, False),
    ]
    [other_key] = score_replies([row("choice", "히힝 우는 동물요", answers=["양"], **options)], judge)
    assert (other_key.extracted, other_key.score, len(judge.prompts)) == ("말", 0, 2)


@pytest.mark.parametrize("seed", range(20))
def test_a_loop_of_any_passage_is_told_from_prose(seed):
    chance = random.Random(seed)
    words = [chance.choice(["소", "말이", "the", "of", "3", "달린다.", "so"]) for _ in range(400)]
    passage = " ".join(words[: chance.randint(1, 30)]) + " "
    assert is_looping((" ".join(words[:40]) + passage * 300)[: chance.randint(1000, 2000)])
    assert not is_looping(" ".join(words))


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n", b"HTTP/1.1 200 OK\r\nX-Slow: "])
def test_a_server_that_trickles_bytes_is_timed_out(start):
    over = threading.Event()

    def trickle(connection):
        with connection:
            try:
                connection.sendall(start)
                while not over.wait(0.01):
                    connection.sendall(b" ")
            except OSError:
                pass

    def serve():
        for _ in range(2):
            threading.Thread(target=trickle, args=[listener.accept()[0]], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        with pytest.raises(CallFailed, match=r"did not answer within 0\.3 s"):
            Server(f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=0.3).post("chat/completions", {})
    over.set()


def test_a_clip_too_large_for_one_request_fails_alone(run, monkeypatch):
    monkeypatch.setattr("kspeech.evals.models.served._MOST_AUDIO_BYTES", 1000)
    done, budgets = run()
    assert (outcomes(done), budgets) == ({("failed", None)}, [])


def test_an_endless_timeout_is_none(server, run):
    assert outcomes(run(Model("fake", timeout=float("inf")))[0]) == {("scored", 0)}
