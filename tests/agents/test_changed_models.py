"""Nothing that an earlier model or voice made is passed off as the work of the one that is named."""

import json
import shutil
from pathlib import Path

import pytest

from kspeech.agents.drafts import Filter
from kspeech.api.tag import tag
from kspeech.errors import ModelUnavailable
from tests.support.agents import PROFILE, ScriptedVoice, numbered_row
from tests.support.benches import tone
from tests.support.server import FakeServer, Response

OTHER_WORDS = {"question": "녹차를 어떻게 우리는지 알려 주세요."}


def change_of_model(shop, how):
    """The options of the next build."""
    if how == "weights":
        shop.server.models = {"scripted": "/weights/second"}
    return {"name": {"agent_model": "other"}, "deployment": {"base_url": f"{shop.server.url}?deployment=b"}}.get(
        how, {}
    )


@pytest.mark.parametrize("how", ["name", "weights", "deployment"])
def test_another_model_drafts_again_what_no_reviewer_has_worked_on(shop, capsys, how):
    shop.server.models = {"scripted": "/weights/first"}
    shop.write("tea", "river", "ice", "exam", "shout").build()
    shop.decide("approve", "river")
    shop.decide("reject", "exam")
    shop.decide("edit", "ice", {"question": "얼음이 물에 뜨나요?"})
    kept, decisions = [shop.draft(name) for name in ("river", "exam", "ice", "shout")], shop.desk.store.decisions()
    shop.agent.overrides["Adaptation"] = lambda request: OTHER_WORDS
    shop.agent.calls.clear()
    options = change_of_model(shop, how)
    for _ in range(2):
        shop.build(**options)
        assert shop.agent.calls == {"Adaptation": 1, "BackTranslation": 1, "Comparison": 1}
        assert "(scripted) that reviewers have worked on are kept: 3" in " ".join(capsys.readouterr().err.split())
    assert shop.draft("tea").fields["question"] == OTHER_WORDS["question"]
    assert [shop.desk.store.get(draft.id).version for draft in kept] == [draft.version for draft in kept]
    assert shop.desk.store.decisions() == decisions


def test_the_same_model_at_another_address_is_not_asked_again(shop):
    shop.server.models = {"scripted": "/weights/first"}
    before = shop.write("tea").build(review="none").bench
    with FakeServer() as moved:
        moved.models = shop.server.models
        assert shop.build(review="none", base_url=moved.url).bench.items == before.items
        assert moved.requests == []


def test_what_an_earlier_model_dropped_tagged_or_proposed_is_put_to_the_new_one(shop):
    rule = {"rule": "Say 방.", "when": ["room"], "examples": ["room → 방"]}
    shop.agent.overrides |= {
        "Audit": lambda request: {"verdict": "invalid"} if request.json["model"] == "scripted" else None,
        "Proposal": lambda request: rule | {"rule": f"Say 방, says {request.json['model']}."},
        "Tagging": lambda request: {"korean_specific": request.json["model"] == "other"},
    }
    shop.write("river", "tea", numbered_row(2), numbered_row(4)).build()
    shop.decide("approve", "tea")
    for name in ("commoneval-n2", "commoneval-n4"):
        shop.decide("reject", name, comment="호실은 어색합니다.")
    for model, river, tags in (("scripted", "dropped", 0), ("other", "waiting", 1)):
        shop.build(agent_model=model)
        [proposal] = shop.desk.store.drafts(Filter(kind="rule"))
        assert (shop.draft("river").state, proposal.fields["rule"]) == (river, f"Say 방, says {model}.")
        assert tag(shop.out, base_url=shop.server.url, agent_model=model).waiting == tags


def test_drafts_that_name_no_version_belong_to_the_first_model_seen_under_their_name(shop):
    shutil.copytree(Path(__file__).parents[1] / "stored/format-1/bench", shop.out)
    shop.desk.undo("Kim", "commoneval-tea")
    before = shop.draft("tea")
    shop.server.models = {before.drafted_by: "/weights/first"}
    shop.write("tea").build(agent_model=before.drafted_by)
    assert (shop.server.requests, shop.draft("tea")) == ([], before)
    shop.server.models = {before.drafted_by: "/weights/second"}
    shop.build(agent_model=before.drafted_by)
    assert shop.agent.calls["Adaptation"] == 1


def test_a_server_that_is_off_is_needed_only_for_a_new_model(shop, tmp_path, monkeypatch):
    with FakeServer(shop.agent) as off:
        off.models = {"scripted": "/weights/first"}
        shop.write("tea", "ice").build(base_url=off.url, agent_model=None)
    shop.decide("approve", "ice")
    monkeypatch.setenv("KSPEECH_CACHE", str(tmp_path / "emptied"))
    result = shop.build(base_url=off.url, agent_model=None)
    assert (result.waiting, len(result.bench.items), result.failed) == (1, 2, [])
    with pytest.raises(ModelUnavailable):
        shop.build(base_url=off.url, agent_model="other")


def test_clips_follow_the_voices_server_and_approvals_stay(shop):
    def build_with(server):
        voice = json.dumps({"engine": "served", "model": "tts", "base_url": server.url})
        shop.profile.write_text(PROFILE.replace("{engine: scripted, model: scripted-voice}", voice))
        server.requests.clear()
        shop.build()
        return len(server.requests)

    shop.write("tea").build()
    shop.decide("approve", "tea")
    speak = lambda request: Response(tone().encoded())  # noqa: E731
    with FakeServer(speak) as first, FakeServer(speak) as second:
        assert [bool(build_with(server)) for server in (first, first, second, second)] == [True, False, True, False]
        second.models = {"tts": "/weights/second"}
        assert build_with(second)
    assert shop.draft("tea").state == "approved"


def test_clips_follow_a_local_voices_identity(shop, monkeypatch):
    shop.write("tea").build(review="none")
    monkeypatch.setattr(ScriptedVoice, "identity", "retrained")
    shop.build(review="none")
    assert len(ScriptedVoice.said) == 4
