"""KMMAU's four tasks that an agent drafts or a person writes."""

import json
import re

import pytest

from kspeech.agents.drafts import Filter
from kspeech.api.build import build
from kspeech.audio.sound import read_sound
from kspeech.builder.corpora import Corpus, Utterance
from kspeech.cache import content_key
from tests.support.agents import Workshop, given
from tests.support.benches import tone

CITIES = ["부산", "대구", "광주", "대전"]
TASKS = ["fact_extraction", "topic_summary", "general_counting", "role_profession"]


def asked(request):
    system, city = request.json["messages"][0]["content"], re.search("|".join(CITIES), given(request)["transcript"])[0]
    if "how many" in system:
        return {"span": "", "question": "도시는 몇 곳이 나오나요?", "answer": "1곳", "wrong": ["2곳", "3곳", "4곳"]}
    wrong = [other for other in CITIES if other != city]
    return {"span": f"{city}에 갑니다", "question": "화자는 어디에 가나요?", "answer": city, "wrong": wrong}


@pytest.fixture
def shop(tmp_path, server):
    return Workshop(tmp_path, server)


@pytest.fixture
def write(shop, tmp_path, monkeypatch):
    shop.agent.overrides |= {"Question": asked, "Guess": lambda request: {"letter": "A"}}
    (tmp_path / "tone.wav").write_bytes(tone(seconds=1).encoded())
    shop.out.mkdir()
    utterances = [
        Utterance(
            f"u{n}-{turn}", tmp_path / "tone.wav", text, "talks", speaker=f"s{n}", role="상담원", session=f"talk{n}"
        )
        for n in range(8)
        for turn, text in enumerate(
            [f"저는 {n + 1}일에 {CITIES[n % 4]}에 갑니다.", "기차표는 어제 미리 사 두었습니다."]
        )
    ]

    monkeypatch.setattr("kspeech.builder.kmmau.steps.read_corpora", lambda *_: Corpus("ko", utterances, []))

    def run(tasks, **options):
        served = {"base_url": shop.server.url, "agent_model": "scripted", "limit": 2}
        return build("kmmau", corpus=tmp_path / "talks", tasks=tasks, out=shop.out, **served | options)

    return run


def test_all_four_tasks_wait_and_then_enter_with_their_clips(shop, write):
    written = write(TASKS)
    assert (written.bench.items, written.waiting, written.failed) == ([], 8, [])
    draft = shop.desk.next_draft("Kim", Filter(task="general_counting"))
    assert read_sound(shop.out / draft.clips[0].path).seconds > 2
    shop.decide("edit", draft.id, {"question": "표는 몇 장 샀나요?"}, reviewer="Lee")
    shop.approve_all()
    calls = shop.agent.calls.total()
    written = write(TASKS)
    assert (shop.agent.calls.total(), [item.task for item in written.bench.items]) == (
        calls,
        [t for t in TASKS for _ in "12"],
    )
    fact, *_, role = written.bench.items
    assert fact.answers[0] in fact.span and fact.span in fact.transcript
    assert (fact.family, len(fact.sources), (shop.out / fact.audio).is_file()) == ("content", 2, True)
    assert (role.answers, role.provenance.model_written) == (["상담원"], False)
    by_hand = next(item.provenance for item in written.bench.items if item.prompt == "표는 몇 장 샀나요?")
    assert (by_hand.drafted_by, by_hand.model_written, written.bench.manifest.models) == (
        "Lee",
        False,
        {"agent": "scripted"},
    )


def test_a_question_that_a_model_answers_without_the_clip_is_replaced(shop, write):
    def knows_busan(request):
        assert "갑니다" not in request.text
        return {"letter": re.search(r"([A-D])\. 부산", request.text)[1]}

    shop.agent.overrides["Guess"] = knows_busan
    written = write(["fact_extraction"], limit=6, review="none")
    assert sorted(item.answers[0] for item in written.bench.items) == sorted(CITIES[1:] * 2)
    assert {entry.stage for entry in written.bench.manifest.left_out} == {"probe"}


@pytest.mark.parametrize("letter", "ABCD")
def test_a_model_that_always_guesses_one_letter_drops_nothing(shop, write, letter):
    shop.agent.overrides["Guess"] = lambda request: {"letter": letter}
    assert len(write(["topic_summary"], limit=8, review="none").bench.items) == 8


@pytest.mark.parametrize(
    ("fault", "gate"),
    [
        ({"span": "서울에 삽니다"}, "span"),
        ({"span": ""}, "span"),
        ({"span": "기차표는 어제"}, "span"),
        ({"wrong": ["울산", "울산", "인천"]}, "shape"),
        ({"question": "Where to?"}, "korean"),
    ],
)
def test_a_question_that_the_transcript_does_not_support_waits_for_a_person(shop, write, fault, gate):
    shop.agent.overrides["Question"] = lambda request: json.dumps(asked(request) | fault)
    written = write(["fact_extraction"], limit=1, review="none")
    assert (written.bench.items, written.waiting) == ([], 1)
    assert gate in [failure.name for failure in shop.desk.next_draft("Kim").failures]


@pytest.mark.parametrize("keyed_by_size", [False, True])
def test_an_approval_holds_until_the_recording_changes(shop, write, tmp_path, monkeypatch, keyed_by_size):
    def as_first_released(passage, *_):
        return content_key([(each.id, each.text, each.role, each.audio.stat().st_size) for each in passage])

    with monkeypatch.context() as earlier:
        if keyed_by_size:
            earlier.setattr("kspeech.builder.kmmau.written._key_by_size", as_first_released)
        write(["fact_extraction"])
    shop.approve_all()
    assert len(write(["fact_extraction"]).bench.items) == 2
    (tmp_path / "tone.wav").write_bytes(tone(440, seconds=1).encoded())
    written = write(["fact_extraction"])
    assert (written.bench.items, written.waiting) == ([], 2)
