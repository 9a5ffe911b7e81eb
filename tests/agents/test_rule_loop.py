"""From reviewers' edits and recurring failures to accepted rules, and the drafts that those change."""

import yaml

from kspeech.agents.drafts import Filter
from tests.support.agents import given, numbered_row

RULE = {"rule": "Say 방 for room.", "when": ["room"], "examples": ["room 1 → 1번 방"]}


def rooms(shop, count=5):
    def follows_the_rule(request):
        number = "".join(filter(str.isdigit, given(request)["question"]))
        return {"question": f"{number}번 방을 묘사해 주세요."} if RULE["rule"] in request.text else None

    shop.agent.overrides |= {"Adaptation": follows_the_rule, "Proposal": lambda request: RULE}
    return shop.write(*map(numbered_row, range(2, 2 * count + 2, 2)), "river")


def only_rule(shop):
    [rule] = shop.desk.store.drafts(Filter(None, "rule"))
    return rule


def test_an_accepted_rule_redrafts_only_the_affected_drafts_that_no_one_has_worked_on(shop):
    rooms(shop).build()
    shop.decide("edit", "commoneval-n2", {"question": "2번 방에 대해 말해 주세요."})
    shop.build()
    assert shop.agent.calls["Proposal"] == 0
    shop.decide("edit", "commoneval-n4", {"question": "4번 방에 대해 말해 주세요."})
    shop.decide("approve", "commoneval-n6")
    assert shop.build().waiting == 6
    assert "4번 방에 대해" in shop.server.requests[-1].text
    assert shop.desk.next_draft("Kim") == only_rule(shop)
    assert shop.draft("commoneval-n8").fields["question"] == "8호실을 묘사해 주세요."

    shop.decide("approve", only_rule(shop).id)
    shop.agent.calls.clear()
    manifest = shop.build().bench.manifest
    assert (shop.agent.calls["Adaptation"], shop.agent.calls["Audit"]) == (2, 0)
    questions = [shop.draft(f"commoneval-n{number}").fields["question"] for number in (2, 6, 8)]
    assert questions == ["2번 방에 대해 말해 주세요.", "6호실을 묘사해 주세요.", "8번 방을 묘사해 주세요."]
    assert only_rule(shop).id in shop.draft("commoneval-n8").rules
    assert manifest.rulebooks["adaptation"].startswith("1+1.")
    assert yaml.safe_load((shop.out / "rulebook.yaml").read_text())["rules"][-1]["text"] == RULE["rule"]

    shop.desk.undo("Kim")
    assert shop.build().bench.manifest.rulebooks["adaptation"] == "1"
    assert shop.draft("commoneval-n8").fields["question"] == "8호실을 묘사해 주세요."
    assert (shop.agent.calls["Adaptation"], shop.agent.calls["Audit"]) == (2, 0)


def test_a_new_rule_does_not_drop_an_item_that_a_reviewer_asked_for(shop):
    rooms(shop, 2).agent.overrides |= {
        "Audit": lambda request: {"verdict": "invalid"},
        "Proposal": lambda request: RULE | {"when": ["room", "river"]},
    }
    shop.build()
    shop.decide("send_back", "river", comment="It is valid.")
    for name in ("commoneval-n2", "commoneval-n4"):
        shop.decide("reject", name, comment="호실은 어색합니다.")
    shop.build()
    shop.decide("approve", only_rule(shop).id)
    shop.build()
    assert (shop.draft("river").state, only_rule(shop).id in shop.draft("river").rules) == ("waiting", True)


def test_a_recurring_gate_failure_brings_one_proposal(shop):
    rooms(shop, 3).agent.overrides["Adaptation"] = lambda request: (
        {"question": "room?"} if "room" in request.text else None
    )
    shop.build()
    proposals = list(shop.desk.store.drafts(Filter(kind="rule")))
    assert [rule.fields["rule"] for rule in proposals] == [RULE["rule"]]
    assert "Write it in Korean." in proposals[0].source["evidence"]
    calls = shop.agent.calls.total()
    shop.decide("reject", proposals[0].id)
    shop.build()
    assert shop.agent.calls.total() == calls


def test_a_mended_spoken_form_becomes_a_reading_for_the_waiting_drafts(shop):
    shop.agent.overrides["Reading"] = lambda request: {"written": "호실", "reading": "호 객실"}
    rooms(shop, 3).build()
    shop.decide("edit", "commoneval-n2", {"spoken": "이 호 객실을 묘사해 주세요."})
    shop.decide("approve", "commoneval-n4")
    shop.build()
    shop.decide("approve", only_rule(shop).id)
    shop.agent.calls.clear()
    manifest = shop.build().bench.manifest
    assert ["객실" in shop.draft(f"commoneval-n{number}").fields["spoken"] for number in (2, 4, 6)] == [
        True,
        False,
        True,
    ]
    assert (shop.agent.calls.total(), manifest.rulebooks["spoken-form"][:4]) == (0, "1+1.")


def test_a_proposal_that_fails_stops_nothing_and_is_asked_for_again(shop):
    rooms(shop).agent.overrides["Proposal"] = lambda request: "no"
    shop.build()
    for name in ("commoneval-n2", "commoneval-n4"):
        shop.decide("reject", name, comment="호실은 어색합니다.")
    shop.approve_all()
    result = shop.build()
    assert (result.failed, len(result.bench.items)) == ([], 8)
    shop.agent.overrides["Proposal"] = lambda request: RULE
    assert (shop.build().waiting, only_rule(shop).state) == (1, "waiting")
