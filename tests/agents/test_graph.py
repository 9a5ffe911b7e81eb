"""The graph itself: its diagram, its checkpoints, a new node, and threads that an earlier release left."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from kspeech.agents import graph
from kspeech.agents.drafting import DraftOptions
from kspeech.agents.drafts import gate
from kspeech.agents.twins import draft_twins
from kspeech.published import read_sources
from tests.support.agents import BOOK, ScriptedVoice, numbered_row, role_of

ROOT = Path(__file__).parents[2]
BETTER = {"question": "녹차를 어떻게 우리는지 알려 주세요."}


def test_the_docs_show_the_diagram_that_the_graph_draws():
    drawn = graph.graph_of("transfer").compile().get_graph().draw_mermaid(with_styles=False)
    assert f"```mermaid\n{drawn}```" in (ROOT / "docs/agents.md").read_text("utf-8")


def test_a_new_agent_is_a_node_whose_objection_returns_to_the_writer(shop, monkeypatch):
    def critic(draft, context):
        objection = None if draft.fields["question"] == BETTER["question"] else "Ask how."
        return draft.having(gates=[*draft.gates, gate("meaning", objection)])

    transfer = graph.WORKFLOWS["transfer"]
    monkeypatch.setitem(graph.WORKFLOWS, "transfer", replace(transfer, critics=[critic]))
    shop.agent.overrides["Adaptation"] = lambda request: BETTER if "Ask how." in request.text else None
    shop.write("tea").build()
    draft = shop.draft("tea")
    assert (draft.passed, draft.fields["question"], draft.caught[0].name) == (True, BETTER["question"], "meaning")


def test_a_thread_keeps_one_small_checkpoint_however_many_steps_it_took(shop):
    shop.agent.overrides["Adaptation"] = lambda request: {"question": f"Room {len(request.text)}?"}
    shop.write(*BOOK).build()
    with closing(sqlite3.connect(shop.out / "review/checkpoints.sqlite")) as db:
        sizes = db.execute("SELECT count(*), sum(length(checkpoint)) FROM checkpoints GROUP BY thread_id").fetchall()
    assert len(sizes) >= len(BOOK)
    assert all(count == 1 and size < 12_000 for count, size in sizes)


@pytest.mark.parametrize("checkpoints", ["kept", "lost"])
def test_the_writer_goes_on_from_the_text_that_the_reviewer_sent_back(shop, checkpoints):
    shop.write("tea").build()
    for turn in ("first", "second"):
        shop.decide("edit", "tea", BETTER)
        shop.decide("send_back", "tea", comment=f"The {turn} comment.")
        if checkpoints == "lost":
            (shop.out / "review/checkpoints.sqlite").unlink()
        shop.build(review="none")
        asked = [request for request in shop.server.requests if role_of(request) == "Adaptation"][-1].text
        assert BETTER["question"] in asked and "The first comment." in asked and f"The {turn} comment." in asked
    assert (shop.draft("tea").state, shop.agent.calls["Adaptation"]) == ("waiting", 3)


def test_a_build_that_the_last_release_left_unfinished_continues(shop):
    """Release 0.2.0 made this folder, and was killed while it adapted `n3`."""
    shutil.copytree(ROOT / "tests/stored/format-1/unfinished", shop.out)
    before = {name: shop.draft(name) for name in ("river", "ice", "legs", "exam", "commoneval-n2")}
    decisions = shop.desk.store.decisions()
    shop.agent.overrides["Adaptation"] = lambda request: BETTER if "더 자연스럽게" in request.text else None
    result = shop.write(*map(numbered_row, (1, 2, 3)), "river", "tea", "ice", "legs", "exam").build()

    assert (result.failed, result.waiting, shop.desk.store.decisions()) == ([], 6, decisions)
    assert {name: shop.draft(name).version for name in before} == {name: was.version for name, was in before.items()}
    # The two that were sent back, and the one in flight, whose audit was already answered.
    assert (shop.agent.calls["Adaptation"], shop.agent.calls["Audit"]) == (3, 0)
    assert (shop.draft("tea").fields["question"], shop.draft("llamaqa-n1").passed) == (BETTER["question"], True)
    items = {item.id: item for item in result.bench.items}
    assert sorted(items) == ["bbh-ice-en", "bbh-ice-ko", "llamaqa-river-en", "llamaqa-river-ko"]
    assert (items["llamaqa-river-ko"].provenance.approved_by, len(ScriptedVoice.said)) == (["Lee"], 2)
    assert items["bbh-ice-ko"].check.accepted_by == ["Kim"]

    shop.decide("send_back", "legs", comment="Again.")
    assert (shop.build().failed, shop.draft("legs").comments) == ([], ["Again."])


def test_without_speaking_a_build_stops_at_approved_text(shop):
    english = read_sources("kvoicebench", str(shop.write("river", "tea", "shout").source), ()).items
    options = DraftOptions(profile=pytest.fail, base_url=shop.server.url, agent_model="scripted")
    shop.out.mkdir()
    assert draft_twins(shop.out, english, options, None, {}).waiting == 2
    shop.decide("approve", "tea")
    made = draft_twins(shop.out, english, options, None, {})
    assert [(item.id, item.audio) for item in made.items] == [("commoneval-tea-ko", None), ("commoneval-tea-en", None)]
    assert (made.waiting, [entry.id for entry in made.left_out]) == (1, ["ifeval-shout"])
    assert (made.models, made.items[0].provenance.approved_by) == ({"agent": "scripted"}, ["Kim"])


def test_an_approval_that_is_undone_while_its_clips_render_lets_nothing_in(shop, monkeypatch):
    shop.write("tea").build()
    shop.decide("approve", "tea")
    speak = ScriptedVoice.speak

    def undo_then_speak(*given):
        if shop.draft("tea").state == "approved":
            shop.desk.undo("Kim")
        return speak(*given)

    monkeypatch.setattr(ScriptedVoice, "speak", undo_then_speak)
    result = shop.build()
    assert (result.bench.items, result.waiting) == ([], 1)
