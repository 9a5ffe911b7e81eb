import pytest

from tests.support.agents import PROFILE, ScriptedVoice, use_scripted_voice
from tests.support.exams import built, click_row, kmmlu, kmmlu_row, kmmmu_row, picture, question_text, write_json
from tests.support.published import write_csv


@pytest.fixture
def aloud(tmp_path, monkeypatch):
    use_scripted_voice(monkeypatch)
    (tmp_path / "scripted.yaml").write_text(PROFILE)
    return {"spoken": True, "profile": tmp_path / "scripted.yaml"}


def reasons(bench):
    return {entry.id: entry.reason for entry in bench.manifest.left_out}


@pytest.mark.parametrize("chain_of_thought", [False, True])
def test_the_text_form_of_a_spoken_item_is_the_written_item(tmp_path, aloud, chain_of_thought):
    source = write_json(tmp_path / "Law_K.json", [click_row("1", "3개 중 가장 큰 동물은?")])
    written = built("click", source, tmp_path, chain_of_thought=chain_of_thought)[1]["law-1"]
    bench, items = built("click", source, tmp_path, chain_of_thought=chain_of_thought, **aloud)
    spoken = items["law-1"]
    assert question_text(spoken, "text") == question_text(written, "text")
    assert "고래" not in question_text(spoken, "audio") and "세 개" in spoken.spoken and "고래" in spoken.spoken
    assert bench.file(spoken.audio).is_file() and spoken.check.passed
    assert [licence.source for licence in bench.manifest.licences] == ["CLIcK", "scripted voice"]


def test_what_speech_would_change_is_left_out_with_its_reason(tmp_path, aloud):
    ScriptedVoice.mumbles.add("웅얼")
    rows = [
        click_row("fine"),
        click_row("spelling", "맞춤법에 맞는 것은?"),
        click_row("sounds", "닭[닥]에 일어난 일은?"),
        click_row("alike", choices=("같이", "가치", "먼저", "따로")),
        click_row("underline", "밑줄 친 말의 뜻은?"),
        click_row("old", "‘\u1112\u119e\u11ab’의 뜻은?"),
        click_row("doubt", "○○ 씨의 직업은?"),
        click_row("mumbled", "웅얼거리는 동물은?"),
    ]
    bench, items = built("click", write_json(tmp_path / "Law_K.json", rows), tmp_path, **aloud)
    assert list(items) == ["law-fine"]
    assert reasons(bench) == {
        "law-spelling": "it asks about spelling or writing",
        "law-sounds": "it asks how written words are pronounced",
        "law-alike": "two options sound alike",
        "law-underline": "it refers to underlined, bold or bracketed text",
        "law-old": "it has old Hangul or private-use characters",
        "law-doubt": "part of it has no certain reading",
        "law-mumbled": "the clip failed its check",
    }


def test_the_limit_is_filled_with_items_that_can_be_spoken(tmp_path, aloud):
    rows = [kmmlu_row(f"x{power}의 도함수는?") for power in range(2, 9)]
    rows += [
        kmmlu_row("다음 그림의 넓이는?"),
        *(kmmlu_row(f"{word}의 값은?", options="가나다라") for word in ("합", "곱")),
    ]
    bench, items = built("kmmlu", kmmlu(tmp_path / "copy", rows), tmp_path, limit=3, **aloud)
    assert [item.transcript.partition("\n")[0] for item in items.values()] == ["합의 값은?", "곱의 값은?"]
    assert "lost its exponents" in reasons(bench)["korean_history-0001"]
    assert "figure" in reasons(bench)["korean_history-0008"]
    assert len(built("kmmlu", tmp_path / "copy", tmp_path, limit=1, **aloud)[1]) == 1


def test_the_image_is_kept_beside_the_speech(tmp_path, aloud):
    write_csv(tmp_path / "copy/kmmmu.csv", [kmmmu_row(links=["a.png"])])
    (tmp_path / "copy/a.png").write_bytes(picture())
    written = built("kmmmu", tmp_path / "copy", tmp_path)[1]["kmmmu-0001"]
    spoken = built("kmmmu", tmp_path / "copy", tmp_path, **aloud)[1]["kmmmu-0001"]
    assert spoken.audio and spoken.images == written.images != []
    assert question_text(spoken, "text") == question_text(written, "text")
    assert "도시" not in question_text(spoken, "audio")
