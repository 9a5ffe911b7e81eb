import threading

import pytest

from kspeech.errors import BadInput, CallFailed, ModelUnavailable
from kspeech.runtime import server as client
from kspeech.runtime.cache import Cache
from kspeech.runtime.calls import in_parallel
from kspeech.runtime.server import Server
from kspeech.runtime.text_models.endpoint import ChatEndpoint
from tests.support.server import FakeServer, Response, chat_response

KEY = "sk-test-0123456789"


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(client.time, "sleep", slept.append)
    return slept


def ask(url, **options):
    return ChatEndpoint(Server(url, **options), {}).complete({"model": "m", "messages": []}, 100)


def test_it_backs_off_as_told_and_then_succeeds(server, waits):
    script = iter([Response(status=429, headers={"Retry-After": "7"}), Response(status=503), "done"])
    server.respond = lambda request: next(script)
    assert ask(server.url).text == "done"
    assert waits[0] == 7
    assert len(waits) == 2


@pytest.mark.parametrize(
    ("status", "error", "calls"), [(400, CallFailed, 1), (401, ModelUnavailable, 1), (500, CallFailed, 6)]
)
def test_a_refusal_carries_the_servers_words_but_not_the_key(server, waits, monkeypatch, status, error, calls):
    monkeypatch.setenv("KSPEECH_API_KEY", KEY)
    server.respond = lambda request: Response({"error": {"message": f"no audio support for {KEY}"}}, status)
    with pytest.raises(error, match=r"no audio support for \[key\]"):
        ask(server.url)
    assert [request.headers["Authorization"] for request in server.requests] == [f"Bearer {KEY}"] * calls


def test_a_redirect_is_not_followed(server):
    with FakeServer() as elsewhere:
        server.respond = lambda request: Response(status=307, headers={"Location": f"{elsewhere.url}/chat/completions"})
        with pytest.raises(ModelUnavailable, match="307"):
            ask(server.url)
        assert not elsewhere.requests


def test_a_server_that_hangs_fails_the_call(server, waits):
    release = threading.Event()
    server.respond = lambda request: release.wait(10) and "late"
    with pytest.raises(CallFailed, match=r"did not answer within 0\.05 s"):
        ask(server.url, timeout=0.05)
    release.set()


def test_a_server_that_is_not_running_stops_the_work():
    with FakeServer() as stopped:
        pass
    with pytest.raises(ModelUnavailable, match="Is the server running"):
        ask(stopped.url)


@pytest.mark.parametrize(
    "body", [b"<html>", b"[]", {"choices": []}, {"choices": [{"message": {"content": None}}]}, {"error": "busy"}]
)
def test_rubbish_is_a_failure_and_not_a_reply(server, body):
    server.respond = lambda request: Response(body)
    with pytest.raises(CallFailed, match="something other than a reply"):
        ask(server.url)


def test_a_reply_that_ran_out_of_tokens_is_marked(server):
    server.respond = lambda request: chat_response(None, finish_reason="length")
    completion = ask(server.url)
    assert (completion.text, completion.cut_off) == ("", True)


@pytest.mark.parametrize("ending", ["", "/", "/v1/", "/v1/chat/completions", "/v1?key=secret-value"])
def test_the_usual_spellings_of_a_base_url_agree(ending):
    assert Server(f"http://localhost:8000{ending}").address == "http://localhost:8000/v1"


@pytest.mark.parametrize("url", ["localhost:8000", "file:///tmp/x", "http://me:secret@localhost/v1"])
def test_other_urls_are_refused_without_being_repeated(url):
    with pytest.raises(BadInput) as refusal:
        Server(url)
    assert "secret" not in str(refusal.value)


def fail_when(condition):
    def call(job):
        if condition(job):
            raise CallFailed("no")
        return job

    return call


def test_scattered_failures_do_not_stop_the_others():
    outcomes = dict(in_parallel(fail_when(lambda job: job % 3), range(300), 8))
    assert sorted(job for job, outcome in outcomes.items() if outcome == job) == list(range(0, 300, 3))


@pytest.mark.parametrize("first_failure", [0, 100])
def test_work_stops_when_everything_fails(first_failure):
    jobs = iter(range(10_000))
    with pytest.raises(ModelUnavailable, match="in a row failed: no"):
        list(in_parallel(fail_when(lambda job: job >= first_failure), jobs, 1))
    assert next(jobs) < first_failure + 60


def test_threads_can_open_a_new_cache_together():
    together = threading.Barrier(8)

    def store(name):
        together.wait()
        Cache(name).put("key", b"value")

    for name in map(str, range(20)):
        list(in_parallel(store, [name] * 8, 8))
        assert Cache(name).get("key") == b"value"
