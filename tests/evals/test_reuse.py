"""What a run reuses, what it asks again, and what it must neither replace nor leak."""

import pytest

import kspeech
from kspeech import Judge
from kspeech.errors import BadInput, ModelUnavailable
from kspeech.runtime.secrets import without_secrets
from tests.support.benches import twin_bench, write_jsonl
from tests.support.server import FakeServer, Response

KEY = "0f9e8d7c6b5a49382716"


@pytest.fixture
def run(server, tmp_path):
    """Gives the evaluation of two rated twins, and how many calls the model and the judge got."""
    bench = twin_bench(tmp_path / "bench", pairs=1, scorer="rating")
    server.respond = lambda request: "Verdict: 5" if request.json["model"] == "judge" else "fine"

    def evaluate(model="model", query="", **options):
        server.requests.clear()
        options = {"base_url": server.url + query, **options}
        done = kspeech.evaluate(model, bench, out=tmp_path / "run", **options)
        names = [request.json["model"] for request in server.requests]
        return done, names.count("model"), names.count("judge")

    return evaluate


def everything_in(folder):
    return "".join(path.read_text() for path in folder.rglob("*") if path.is_file())


def test_new_weights_under_an_old_name_are_asked_again(server, run):
    server.models = {"model": "step-100", "judge": "small"}
    assert run(judge="judge")[1:] == (2, 2)
    assert run(judge="judge")[1:] == (0, 0)
    server.models = {"model": "step-200", "judge": "small"}
    assert run(judge="judge")[1:] == (2, 0)
    server.models = {"model": "step-200", "judge": "large"}
    assert run(judge="judge")[1:] == (0, 2)


def test_a_finished_run_repeats_when_its_server_is_off(tmp_path):
    bench = twin_bench(tmp_path / "bench")
    with FakeServer() as server:
        server.models = {"model": "step-100"}
        first = kspeech.evaluate("model", bench, out=tmp_path / "run", base_url=server.url)
    assert kspeech.evaluate("model", bench, out=tmp_path / "run", base_url=server.url).run.scores == first.run.scores


def test_the_query_chooses_the_model_but_its_key_does_not(run):
    queries = ["?deployment=a&key=one", "?key=two&deployment=a", "?deployment=b&key=two"]
    assert [run(query=query)[1] for query in queries] == [2, 0, 2]


def test_fresh_sets_replies_and_verdicts_aside_for_good(server, run, tmp_path):
    run(judge="judge")
    server.respond = lambda request: "Verdict: 1" if request.json["model"] == "judge" else "fine"
    assert run(fresh=True)[1:] == (2, 0)
    done, asked, judged = run(judge="judge")
    assert (asked, judged, done.run.scores[0].score) == (0, 2, 0)
    [earlier] = (tmp_path / "run/set-aside").iterdir()
    assert kspeech.report([earlier], out=tmp_path / "old").gaps[0].en == 100


def test_fresh_leaves_a_run_alone_when_nothing_answers(server, run, tmp_path):
    run(judge="judge")
    before = everything_in(tmp_path / "run")
    server.respond = lambda request: Response(status=404)
    with pytest.raises(ModelUnavailable):
        run(fresh=True)
    assert everything_in(tmp_path / "run") == before


def test_a_repeat_without_the_judge_keeps_the_ratings_of_unchanged_replies(server, run, tmp_path, monkeypatch):
    (tmp_path / "people.csv").write_text("id,verdict\nen-0,5\nko-0,4\n")
    first = run(judge=Judge("judge", verdicts=tmp_path / "people.csv"))[0].run
    monkeypatch.setenv("KSPEECH_CACHE", str(tmp_path / "another cache"))
    again = run()[0].run
    assert (again.scores, again.info) == (first.scores, first.info)
    server.respond = lambda request: "fine" if "<en-" in request.text else "other words"
    assert [score.status for score in run(query="?deployment=b")[0].run.scores] == ["scored", "unjudged"]


@pytest.mark.parametrize("used_before", [True, False])
def test_peoples_verdicts_do_not_apply_to_changed_replies(server, run, tmp_path, capsys, used_before):
    (sheet := tmp_path / "people.csv").write_text("id,verdict\nen-0,5\nko-0,4\n")
    run(judge=Judge("judge", verdicts=sheet if used_before else None))
    replies = {"judge": "Verdict: 5", "model": "other words"}
    server.respond = lambda request: "fine" if request.text.startswith("Which?") else replies[request.json["model"]]
    for _ in range(2):
        [found] = run(query="?deployment=b", judge=Judge("judge", verdicts=sheet))[0].run.info.judge_agreement
        assert found.items == 1
        assert "1 of the 2 verdicts" in capsys.readouterr().err
    sheet.write_text("id,verdict,reply\nen-0,5,old words\nko-0,5,other  words\n")
    [found] = run(query="?deployment=b", judge=Judge("judge", verdicts=sheet))[0].run.info.judge_agreement
    assert (found.items, found.agreement) == (1, 1)


def test_a_placeholder_key_is_an_ordinary_word_in_a_reply(server, run, monkeypatch):
    for key, kept in (("password", "A password."), (KEY, "A [key].")):
        monkeypatch.setenv("KSPEECH_API_KEY", key)
        server.respond = lambda request, key=key: f"A {key}."
        assert {reply.reply for reply in run(fresh=True)[0].run.replies.values()} == {kept}


@pytest.mark.parametrize(("query", "echo"), [(f"?v=1&api-key={KEY}", KEY), ("?code=a%2Bb%2Fc%3D1", "a+b/c=1")])
def test_a_key_in_the_query_reaches_no_file_when_an_error_echoes_it(server, run, tmp_path, query, echo):
    server.respond = lambda request: Response({"error": f"{echo} is not valid for {request.path}"}, 400)
    run(query=query)
    assert "[key] is not valid" in (written := everything_in(tmp_path / "run"))
    assert echo not in written
    assert query.rpartition("=")[2] not in written


def test_a_key_in_a_models_options_reaches_no_file(run, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Mine:\n    def __init__(self, api_key): self.key = api_key\n"
        "    def reply(self, question): raise ValueError(f'{self.key} was refused')\n"
    )
    (tmp_path / "m.yaml").write_text(f"backend: python\nmodel: {tmp_path}/mine.py:Mine\noptions: {{api_key: {KEY}}}")
    run(str(tmp_path / "m.yaml"), base_url=None)
    assert "[key] was refused" in everything_in(tmp_path / "run")
    assert KEY not in everything_in(tmp_path / "run")


def test_settings_lose_their_keys_and_nothing_else():
    plain = {"max_tokens": 5, "eos_token": "</s>", "tokenizer": "fast", "keywords": ["a"], "url": "http://h/v1?n=1"}
    secret = {"hf_token": "x", "headers": {"Authorization": "Bearer y"}, "a": ["https://me:pw@h/?key=z", f"sk-{KEY}"]}
    masked = {"hf_token": "[key]", "headers": {"Authorization": "[key]"}, "a": ["https://[key]@h/?key=[key]", "[key]"]}
    assert without_secrets(plain | secret) == plain | masked


def test_a_blank_reply_is_counted_and_a_marked_one_is_a_failure(tmp_path, capsys):
    bench = twin_bench(tmp_path / "bench", pairs=2)
    (tmp_path / "r.csv").write_text("id,reply,failed\nen-0,B,FALSE\nko-0,,timeout\nen-1,B is,TRUE\nko-1,,\n")
    done = kspeech.score(bench, tmp_path / "r.csv", out=tmp_path / "run")
    assert [score.status for score in done.run.scores] == ["scored", "failed", "failed", "unparsed"]
    assert "1 replies are blank (1 Korean)" in " ".join(capsys.readouterr().err.split())
    assert "blank" in {caveat.kind for caveat in done.report.caveats}


@pytest.mark.parametrize("name", ["replies.jsonl", "scores.jsonl", "run.json", "report.html"])
def test_a_run_replaces_no_file_of_the_users(run, tmp_path, name):
    mine = write_jsonl(tmp_path / "run" / name, [{"id": "en-0", "reply": "B"}])
    before = mine.read_text()
    given = mine if name == "replies.jsonl" else write_jsonl(tmp_path / "given.jsonl", [{"id": "en-0", "reply": "B"}])
    for command in (run, lambda: kspeech.score(tmp_path / "bench", given, out=mine.parent)):
        with pytest.raises(BadInput, match=f"{name}, which kspeech did not write"):
            command()
    assert mine.read_text() == before
