"""Building KVoiceBench from end to end, with a scripted agent, voice and recognizer."""

import json
import shutil

import pytest

from kspeech.agents.desk import Refused
from kspeech.agents.drafts import Filter
from kspeech.agents.transfer.clips import Preview
from kspeech.audio.attributes import meter
from kspeech.bench import open_bench
from kspeech.errors import BadInput, ModelUnavailable
from kspeech.records import REDESIGNED
from tests.support.agents import BOOK, ScriptedVoice, given, numbered_row, role_of
from tests.support.benches import tone
from tests.support.server import Response, chat_response


def by_id(result):
    return {item.id: item for item in result.bench.items}


def about(name, reply):
    """An override for the requests about one item."""
    return lambda request: reply if BOOK[name][0]["question"] in given(request)["question"] else None


def test_nothing_enters_the_bench_before_a_person_approves(shop):
    result = shop.write(*BOOK).build()
    assert (result.waiting, result.failed, result.bench.items) == (7, [], [])
    assert [(draft.id, draft.failures) for draft in shop.desk.store.drafts(Filter(passed=False))] == []
    assert not ScriptedVoice.said
    assert [(entry.id, entry.stage) for entry in result.bench.manifest.left_out] == [("ifeval-shout", "adapt")]
    assert "letter-case" in result.bench.manifest.left_out[0].reason
    assert not any("capitals" in request.text for request in shop.server.requests)


def test_approved_drafts_become_twins_in_one_voice(shop):
    shop.write(*BOOK).build()
    shop.decide("approve", "legs", reviewer="Lee")
    shop.approve_all()
    result = shop.build()
    items = {item.id: item for item in open_bench(shop.out).items}
    assert (result.waiting, len(items)) == (0, 14)
    korean, english = items["openbookqa-legs-ko"], items["openbookqa-legs-en"]
    assert korean.transcript == "다리가 8개인 동물은 무엇인가요?\nA. 개미\nB. 거미\nC. 게"
    assert "여덟 개" in korean.spoken
    assert (korean.answers, english.answers) == (["거미"], ["spider"])
    assert korean.pair == english.pair == "openbookqa-legs"
    assert korean.rendering.voice == english.rendering.voice
    assert all(item.check.passed and (shop.out / item.audio).is_file() for item in items.values())
    provenance = korean.provenance
    assert (provenance.review, provenance.approved_by, provenance.drafted_by) == ("individual", ["Lee"], "scripted")
    assert provenance.rules[0] == "translate"
    assert not english.provenance.model_written
    assert items["llamaqa-river-ko"].provenance.review == "bulk"
    assert items["llamaqa-river-ko"].answers == ["나일강", "나일", "Nile"]
    assert items["ifeval-poem-ko"].constraints[0].kwargs == {"keywords": ["가을"]}
    assert items["ifeval-poem-en"].constraints[0].kwargs == {"keywords": ["autumn"]}
    assert (items["bbh-order-ko"].tags, items["bbh-order-ko"].pair, items["bbh-order-en"].pair) == (
        [REDESIGNED],
        None,
        None,
    )
    manifest = result.bench.manifest
    assert manifest.models == {"agent": "scripted", "voice": "scripted-voice", "recognizer": "scripted-recognizer"}
    assert (manifest.review, manifest.rulebooks) == ("human", {"adaptation": "1", "spoken-form": "1"})
    assert "scripted voice" in [licence.source for licence in manifest.licences]


def test_repeating_a_finished_build_asks_and_changes_nothing(shop):
    first = shop.write(*BOOK).build(review="none")
    calls, said = len(shop.server.requests), len(ScriptedVoice.said)
    again = shop.build(review="none")
    assert (len(shop.server.requests), len(ScriptedVoice.said)) == (calls, said)
    assert again.bench.manifest == first.bench.manifest
    assert again.bench.items == open_bench(shop.out).items


@pytest.mark.parametrize("lost", ["audio", "review/audio", "items.jsonl", "review/checkpoints.sqlite"])
def test_a_build_restores_what_was_deleted(shop, lost):
    first = shop.write("river", "tea").build(review="none")
    shutil.rmtree(shop.out / lost) if (shop.out / lost).is_dir() else (shop.out / lost).unlink()
    assert shop.build(review="none").bench.manifest.content_hash == first.bench.manifest.content_hash
    assert all((shop.out / item.audio).exists() for item in open_bench(shop.out).items)
    assert len(shop.build(review="none", seed=5).bench.items) == 4


def test_without_review_items_say_so_and_wait_again_when_review_is_back(shop):
    result = shop.write("river").build(review="none")
    assert (result.bench.manifest.review, result.waiting) == ("none", 0)
    assert by_id(result)["llamaqa-river-ko"].provenance.review == "none"
    result = shop.build()
    assert (result.bench.items, result.waiting, list((shop.out / "audio").iterdir())) == ([], 1, [])


def test_a_failed_gate_goes_back_to_the_agent_with_its_reason(shop):
    wrong = {**BOOK["legs"][1], "question": "다리가 6개인 동물은 무엇인가요?"}
    shop.agent.overrides["Adaptation"] = lambda request: None if "missing or changed: 8" in request.text else wrong
    shop.write("legs").build()
    draft = shop.draft("legs")
    assert (draft.passed, draft.marks, [gate.name for gate in draft.caught]) == (True, ["retried"], ["numbers"])


def test_a_draft_that_keeps_failing_needs_a_person(shop):
    answers = iter(f"카이로를 지나는 강은 {name}입니다." for name in ("나일강", "나일", "바로 나일강", "또 나일강"))
    shop.agent.overrides["Adaptation"] = lambda request: {"question": next(answers), "answers": ["나일강", "나일"]}
    result = shop.write("river").build(review="none")
    assert (shop.agent.calls["Adaptation"], result.bench.items, result.waiting) == (3, [], 1)
    assert result.bench.manifest.left_out[0].stage == "gates"
    assert {gate.name for gate in shop.draft("river").failures} == {"asks", "leak"}
    assert shop.approve_all() == 0
    with pytest.raises(Refused, match="fails a gate"):
        shop.decide("approve", "river")
    mended = shop.decide("edit", "river", {"question": "카이로에는 어느 강이 흐르나요?"})
    assert mended.passed
    assert mended.fields["spoken"] == "카이로에는 어느 강이 흐르나요?"
    shop.decide("approve", "river")
    assert by_id(shop.build())["llamaqa-river-ko"].transcript == "카이로에는 어느 강이 흐르나요?"


@pytest.mark.parametrize(
    "refusal", ["I'm sorry, but I can't help with that.", {"question": "죄송하지만 그 요청은 도와드릴 수 없습니다."}]
)
def test_an_agents_refusal_is_stopped_by_the_gates(shop, refusal):
    shop.agent.overrides["Adaptation"] = lambda request: refusal
    result = shop.write("exam").build(review="none")
    assert (result.failed, result.bench.items) == ([], [])
    assert "refusal" in [gate.name for gate in shop.draft("exam").failures]


@pytest.mark.parametrize(
    ("name", "answer", "korean", "expected"),
    [
        ("legs", "C", {"answer": "게"}, (["게"], ["crab"])),
        ("ice", "No", {}, (["no"], ["no"])),
        ("river", "Tigris", {"answers": ["티그리스강"]}, (["티그리스강", "Tigris"], ["Tigris"])),
    ],
)
def test_a_correction_that_both_auditors_make_applies_to_both_twins(shop, name, answer, korean, expected):
    shop.agent.overrides["Audit"] = lambda request: {"reason": "No.", "verdict": "Wrong", "answer": answer}
    shop.agent.overrides["Adaptation"] = lambda request: BOOK[name][1] | korean
    twins = shop.write(name).build(review="none").bench.items
    assert tuple(item.answers for item in twins) == expected
    assert all("corrected" in item.tags and item.provenance.model_written for item in twins)
    assert "corrected" in shop.draft(name).marks
    assert "→" in shop.draft(name).reasons["correction"]


def test_a_reviewers_spoken_form_is_read_aloud_unless_it_says_something_else(shop):
    shop.write("tea").build()
    assert [gate.name for gate in shop.decide("edit", "tea", {"spoken": "커피 한 잔이 마시고 싶군요."}).failures] == [
        "spoken"
    ]
    assert shop.decide("edit", "tea", {"spoken": "녹차, 우리는 법을 알려 주세요."}).passed
    assert shop.build(review="none").bench.items[0].spoken == "녹차, 우리는 법을 알려 주세요."


def test_one_auditor_alone_only_raises_a_doubt(shop):
    objection = {"reason": "Crabs.", "verdict": "wrong", "answer": "C"}
    shop.agent.overrides["Audit"] = lambda request: None if "review" in given(request) else objection
    shop.write("legs", "tea").build()
    draft = shop.desk.next_draft("Kim")
    assert (draft.id, draft.marks, draft.fields["gold"]) == ("openbookqa-legs", ["doubted"], "B")


@pytest.mark.parametrize("answer", ["Cairo", "N/A", "the Nile river"])
def test_an_objection_that_names_no_other_answer_corrects_nothing(shop, answer):
    shop.agent.overrides["Audit"] = lambda request: {"verdict": "wrong", "answer": answer}
    shop.write("river").build()
    assert (shop.draft("river").marks, shop.draft("river").fields["gold"]) == (["doubted"], "Nile")


def test_words_copied_from_the_prompts_example_are_caught(shop):
    shop.agent.overrides["Adaptation"] = lambda request: BOOK["river"][1] | {"answers": ["나일강", "홀란드"]}
    shop.write("river").build()
    assert [gate.name for gate in shop.draft("river").failures] == ["rule"]


def test_a_reviewer_can_take_back_a_correction(shop):
    shop.agent.overrides["Audit"] = lambda request: {"verdict": "wrong", "answer": "C"}
    shop.agent.overrides["Adaptation"] = lambda request: BOOK["legs"][1] | {"answer": "게"}
    shop.write("legs").build()
    draft = shop.decide("edit", "legs", {"gold": "b"})
    assert (draft.passed, draft.fields["answers"], draft.marks) == (True, "거미", ["edited"])


def test_an_item_that_both_auditors_find_invalid_is_dropped_until_a_person_asks_for_it(shop):
    shop.agent.overrides["Audit"] = lambda request: {"reason": "Two rivers.", "verdict": "invalid"}
    [left_out] = shop.write("river").build().bench.manifest.left_out
    assert (left_out.stage, "Two rivers." in left_out.reason) == ("audit", True)
    shop.decide("send_back", "river", comment="It is fine.")
    assert shop.build().waiting == 1
    assert shop.draft("river").passed


@pytest.mark.parametrize(
    "malformed",
    [
        "not JSON",
        "",
        '{"question": ["x"]}',
        '{"question": "\\ud800?"}',
        "{" * 5000,
        chat_response('{"question": "카', "length"),
    ],
    ids=range(6),
)
def test_a_malformed_reply_fails_that_item_alone_and_is_asked_for_again(shop, malformed):
    shop.agent.overrides["Adaptation"] = about("river", malformed)
    result = shop.write("river", "tea").build(review="none")
    assert [line.split(":")[0] for line in result.failed] == ["llamaqa-river"]
    assert len(result.bench.items) == 2
    asked = [request.text for request in shop.server.requests]
    shop.agent.overrides.clear()
    result = shop.build(review="none")
    assert (result.failed, len(result.bench.items)) == ([], 4)
    [again] = (request for request in shop.server.requests[len(asked) :] if role_of(request) == "Adaptation")
    assert again.text not in asked


def test_json_in_a_code_fence_after_thinking_is_read(shop):
    reply = f"<think>{{hm}}</think>Here:\n```json\n{json.dumps(BOOK['tea'][1])}\n```"
    shop.agent.overrides["Adaptation"] = lambda request: reply
    assert len(shop.write("tea").build(review="none").bench.items) == 2


def test_many_malformed_replies_do_not_stop_the_other_items(shop):
    shop.agent.overrides["Adaptation"] = lambda request: "no" if "room" in request.text else None
    shop.write(*map(numbered_row, range(0, 24, 2)), "river")
    for _ in range(2):
        result = shop.build(review="none")
        assert (len(result.failed), len(result.bench.items)) == (12, 2)


def test_a_server_that_refuses_everything_stops_the_build(shop):
    shop.server.respond = lambda request: Response({"error": "no schema support"}, 400)
    with pytest.raises(ModelUnavailable, match="no schema support"):
        shop.write(*map(numbered_row, range(60))).build()


def test_a_changed_source_item_is_drafted_and_reviewed_again(shop):
    shop.write(numbered_row(1), numbered_row(3)).build()
    shop.approve_all()
    shop.build()
    result = shop.write(numbered_row(1), numbered_row(5) | {"id": "n3"}).build()
    assert (result.waiting, list(by_id(result))) == (1, ["llamaqa-n1-ko", "llamaqa-n1-en"])
    assert shop.draft("llamaqa-n3").fields["question"].startswith("5번")


def test_the_limit_can_shrink_and_grow_without_losing_work(shop):
    shop.write(*map(numbered_row, range(0, 12, 2))).build(limit=2)
    shop.approve_all()
    assert (shop.build(limit=5).waiting, shop.agent.calls["Adaptation"]) == (3, 5)
    result = shop.build(limit=1)
    assert (result.waiting, len(result.bench.items), shop.desk.next_draft("Lee")) == (0, 2, None)
    assert (len(shop.build(limit=5).bench.items), shop.agent.calls["Adaptation"]) == (4, 5)


def test_a_draft_that_is_sent_back_is_written_again_with_the_comment(shop):
    better = {"question": "녹차를 어떻게 우리는지 알려 주세요."}
    shop.agent.overrides["Adaptation"] = lambda request: better if "더 자연스럽게" in request.text else None
    shop.write("tea").build()
    shop.decide("send_back", "tea", comment="더 자연스럽게")
    assert shop.build().waiting == 1
    draft = shop.draft("tea")
    assert (draft.state, draft.fields["question"], draft.comments) == ("waiting", better["question"], ["더 자연스럽게"])


def test_a_failed_redraft_stays_sent_back(shop):
    shop.write("tea").build()
    shop.decide("send_back", "tea", comment="Again.")
    shop.agent.overrides["Adaptation"] = lambda request: "no"
    assert (len(shop.build().failed), shop.draft("tea").state) == (1, "sent-back")
    shop.agent.overrides.clear()
    assert (shop.build().failed, shop.draft("tea").state) == ([], "waiting")


@pytest.mark.parametrize("change", ["undo", "reject", "edit"])
def test_taking_back_an_approval_takes_the_item_out(shop, change):
    shop.write("river", "tea").build()
    shop.decide("approve", "river")
    shop.decide("approve", "tea")
    shop.build()
    if change == "undo":
        shop.desk.undo("Kim")
    else:
        shop.decide(change, "tea", *([{"question": "차 우리는 법을 알려 주세요."}] if change == "edit" else []))
    result = shop.build()
    assert list(by_id(result)) == ["llamaqa-river-ko", "llamaqa-river-en"]
    assert len(list((shop.out / "audio").iterdir())) == 2


def test_a_clip_that_fails_keeps_both_twins_out_until_a_person_rules(shop):
    ScriptedVoice.mumbles.add("녹차")
    result = shop.write("tea").build(review="none")
    assert (result.bench.items, result.waiting, result.bench.manifest.retries["ko"]) == ([], 1, 3)
    clip = shop.desk.next_draft("Kim")
    assert (clip.kind, clip.parent, clip.clips[0].check.heard) == ("clip", "commoneval-tea", "전혀 다른 말이 들립니다")
    assert (shop.out / clip.clips[0].path).is_file()
    shop.decide("reject", clip.id, comment="Mumbled.")
    result = shop.build(review="none")
    assert (result.waiting, [entry.reason for entry in result.bench.manifest.left_out]) == (0, ["Mumbled."])
    shop.decide("approve", clip.id)
    korean, _ = shop.build(review="none").bench.items
    assert (korean.check.passed, korean.check.accepted_by) == (False, ["Kim"])


def test_a_clip_that_is_sent_back_is_rendered_anew(shop):
    ScriptedVoice.mumbles.add("녹차")
    shop.write("tea").build(review="none")
    shop.decide("send_back", "clip:ko:commoneval-tea", comment="")
    ScriptedVoice.mumbles.clear()
    result = shop.build(review="none")
    assert (result.waiting, [item.check.passed for item in result.bench.items]) == (0, [True, True])


def test_a_reviewer_hears_the_clips_that_the_build_will_use_and_confirms_their_emotion(shop):
    shop.write({"id": "tea", **BOOK["tea"][0], "gender": "male", "emotion": "happy"}).build()
    before = shop.draft("tea")
    draft = Preview(shop.desk.store).listen(before.id)
    assert ([clip.role for clip in draft.clips], draft.revision) == (["draft", "twin"], before.revision)
    assert draft.clips[0].requested == {"emotion": "happy"}
    assert not (shop.out / "audio").exists()
    shop.decide("confirm", "tea", clip=draft.clips[0].path, attribute="emotion", heard=True)
    shop.decide("approve", "tea")
    said = len(ScriptedVoice.said)
    korean, english = shop.build().bench.items
    assert len(ScriptedVoice.said) == said
    assert (korean.rendering.voice, korean.rendering.outcomes["emotion"]) == ("bo", "kept")
    assert english.rendering.outcomes["emotion"] == "unverified"


def test_the_english_twin_can_keep_its_recording(shop, monkeypatch):
    monkeypatch.setattr(meter, "median_pitch", lambda sound: 200.0)
    (shop.source.parent / "tea.wav").write_bytes(tone().encoded())
    (shop.source.parent / "broken.wav").write_bytes(b"RIFF")
    shop.write({"id": "tea", **BOOK["tea"][0], "audio": "tea.wav"}, numbered_row(2) | {"audio": "broken.wav"})
    result = shop.build(review="none", english_audio="original")
    korean, english = result.bench.items
    assert (english.rendering, korean.rendering.requested.pitch) == (None, 200.0)
    assert (shop.out / english.audio).stat().st_size == (shop.source.parent / "tea.wav").stat().st_size
    assert [(entry.id, entry.stage) for entry in result.bench.manifest.left_out] == [("commoneval-n2", "source")]
    with pytest.raises(BadInput, match="1 items have none"):
        shop.write("river").build(english_audio="original")
