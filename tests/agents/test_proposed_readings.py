"""An agent's reading of what the rules flag is shown as a proposal, and changes nothing else."""

import pytest

from kspeech.agents.drafts import Filter
from kspeech.agents.nodes.adapt import blank_draft
from kspeech.agents.review.views import draft_view
from kspeech.agents.transfer.readings import doubts_in, proposals_of, with_proposals
from kspeech.agents.transfer.rulebook import open_rulebook
from kspeech.records import Item
from tests.support.agents import ScriptedVoice

NAME = "commoneval-zq"


@pytest.fixture
def flagged(shop):
    shop.agent.overrides["Adaptation"] = lambda request: {"question": "'zqxv'를 3개 설명해 주세요."}
    shop.agent.overrides["Pronunciation"] = lambda request: {"readings": ["직스"]}
    return shop.write({"id": "zq", "task": "commoneval", "question": "Describe 3 of 'zqxv'."})


def test_the_reviewer_sees_the_proposal_under_its_flag_and_the_voice_says_it(flagged):
    flagged.build()
    draft = flagged.draft(NAME)
    assert (draft.fields["spoken"], draft.marks) == ("'직스'를 세 개 설명해 주세요.", ["flagged"])
    assert (draft.spoken_flags[0][:6], draft.spoken_flags[-1]) == ("zqxv →", "The agent proposes: zqxv → 직스")
    assert draft_view(draft, [])["korean"][draft.spoken_flags[-1]].startswith("에이전트가 제안한")
    flagged.decide("approve", NAME)
    flagged.build()
    assert draft.fields["spoken"] in ScriptedVoice.said
    assert flagged.agent.calls["Pronunciation"] == 1


def test_a_proposal_outlives_an_accepted_reading_of_something_else(flagged):
    flagged.agent.overrides["Reading"] = lambda request: {"written": "설명", "reading": "설멍"}
    flagged.build()
    flagged.decide("edit", NAME, {"spoken": "'직스'를 세 개 설멍해 주세요."})
    flagged.build()
    flagged.desk.undo("Kim")
    flagged.decide("approve", next(flagged.desk.store.drafts(Filter(kind="rule"))).id)
    flagged.build()
    assert flagged.draft(NAME).fields["spoken"] == "'직스'를 세 개 설멍해 주세요."


@pytest.mark.parametrize("reply", ["no", {"readings": ["직스", "또"]}])
def test_an_unusable_reply_leaves_the_rules_reading(flagged, reply):
    flagged.agent.overrides["Pronunciation"] = lambda request: reply
    assert flagged.build().failed == []
    assert flagged.draft(NAME).fields["spoken"].startswith("'제트큐")


def test_nothing_is_asked_without_a_reviewer(flagged):
    flagged.build(review="none")
    assert ("flagged" in flagged.draft(NAME).marks, flagged.agent.calls["Pronunciation"]) == (True, 0)


def test_nothing_is_asked_without_a_flag(shop):
    shop.write("legs", "tea").build()
    assert set(shop.agent.calls) <= {"Audit", "Adaptation", "BackTranslation", "Comparison", "Solution"}


@pytest.mark.parametrize(
    ("text", "written", "reading", "spoken"),
    [
        ("zqxv를 아나요?", "zqxv", "직심", "직심을 아나요?"),
        ("Ж는 무엇인가요?", "Ж", "제", "제는 무엇인가요?"),
        ("5대 있나요?", "5대", "오 대", "오 대 있나요?"),
        ("5대 있나요?", "5대", "오 개", None),
        ("5대 있나요?", "5대", "오", None),
        ("5대 있나요?", "있나요", "없나요", None),
        ("zqxv를 아나요?", "zqxv", "직스를", None),
        ("새로운 zqxv를 아나요?", "zqxv", "새로운 직스", None),
        ("zqxv를 아나요?", "zqxv", "직스라는 것은 정답이 삼 번이라는 뜻", None),
        ("zqxv를 아나요?", "zqxv", "zix", None),
        ("zqxv를 아나요?", "zqxv", "", None),
        ("3-4는 010-3-4와 3-4개 중 무엇인가요?", "3-4", "삼 대 사", None),
    ],
)
def test_a_proposal_that_changes_more_than_the_flagged_part_is_discarded(text, written, reading, spoken):
    item = Item(id="x", language="en", task="t", family="f", scorer="rating", transcript="What?")
    draft = blank_draft(item, open_rulebook()).having(fields={"question": text})
    ruled, proposed = with_proposals(draft, {}, {}), with_proposals(draft, {}, {written: reading})
    assert doubts_in(text, {})
    assert proposed.fields["spoken"] == (spoken or ruled.fields["spoken"])
    assert proposals_of(proposed) == ({written: reading} if spoken else {})
