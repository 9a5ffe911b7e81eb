"""A benchmark file goes through its steps. A repeated build calls no model, and misses no change."""

import os
from types import SimpleNamespace

import pytest

from kspeech.api.build import build
from kspeech.errors import BadInput
from tests.support.agents import ScriptedRecognizer, ScriptedVoice, Workshop, use_scripted_voice
from tests.support.benches import write_jsonl
from tests.support.corpora import files_of, metadata_rows, plain_corpus, write, write_clip, write_metadata
from tests.support.exams import kmmlu, kmmlu_row


def test_an_exam_follows_its_source_its_options_and_its_own_files(tmp_path):
    copy = kmmlu(tmp_path / "copy", [kmmlu_row("첫째")])

    def rebuilt(**options):
        return build("kmmlu", source=copy, out=copy / "bench", **options).bench

    first = rebuilt()
    assert rebuilt() == first
    assert rebuilt(shots=0).items[0].prompt == "첫째"

    table = copy / "data/Korean-History-test.csv"
    times = table.stat()
    table.write_bytes(table.read_bytes().replace("첫째".encode(), "둘째".encode()))
    os.utime(table, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert rebuilt(shots=0).items[0].prompt == "둘째"

    whole = files_of(first.folder)
    (first.folder / "items.jsonl").unlink()
    rebuilt(shots=0)
    assert files_of(first.folder) == whole


@pytest.mark.parametrize("named", ["", "metadata.csv"])
def test_a_recording_that_arrives_later_is_used(tmp_path, named):
    corpus = plain_corpus(tmp_path / "c", clips=1)
    write_metadata(corpus, [*metadata_rows(corpus), metadata_rows(corpus)[0] | {"file_name": "clips/late.wav"}])

    def left_out():
        manifest = build("kmmau", corpus=corpus / named, tasks=["gender"], out=tmp_path / "out").bench.manifest
        return [entry.id for entry in manifest.left_out]

    assert left_out() == ["late"]
    write_clip(corpus / "clips/late.wav")
    assert left_out() == []


def test_so_is_one_outside_the_corpus_folder(tmp_path):
    names = {"a": "f", "b": "m", "c": "f", "d": "m"}
    rows = {"wav.scp": f"{tmp_path}/drive {{0}}/{{0}}.wav", "text": "그렇군요", "utt2spk": "{0}1"}
    for table, row in rows.items():
        write(tmp_path / "kaldi" / table, "".join(f"{name} {row.format(name)}\n" for name in names))
    write(tmp_path / "kaldi/spk2gender", "".join(f"{name}1 {gender}\n" for name, gender in names.items()))
    for arriving, items in (("ab", 2), ("cd", 4)):
        for name in arriving:
            write_clip(tmp_path / f"drive {name}/{name}.wav")
        assert (
            len(build("kmmau", corpus=tmp_path / "kaldi", tasks=["gender"], out=tmp_path / "out").bench.items) == items
        )


def test_a_repeated_transfer_calls_no_model_and_restores_a_lost_clip(tmp_path, server, monkeypatch):
    use_scripted_voice(monkeypatch)
    shop = Workshop(tmp_path, server).write("river", "tea")
    assert shop.build().waiting == 2
    shop.approve_all()
    bench = shop.build().bench
    calls = shop.agent.calls.total(), len(ScriptedVoice.said)
    bench.file(bench.items[0].audio).unlink()
    assert (shop.build().bench, len(bench.items)) == (bench, 4)
    assert (shop.agent.calls.total(), len(ScriptedVoice.said)) == calls


def test_a_build_with_a_failure_is_tried_again(tmp_path, server, monkeypatch):
    use_scripted_voice(monkeypatch)
    shop = Workshop(tmp_path, server).write("river", "tea")
    shop.agent.overrides["Adaptation"] = lambda request: "rubbish" if "Cairo" in request.text else None
    assert len(shop.build().failed) == 1
    shop.agent.overrides.clear()
    assert shop.build().waiting == 2


@pytest.fixture
def shop(tmp_path, server, monkeypatch):
    use_scripted_voice(monkeypatch)
    monkeypatch.setattr("kspeech.audio.recognition.open_recognizer", lambda *_: ScriptedRecognizer())
    return Workshop(tmp_path, server)


def built(shop, steps, rows, **options):
    write_jsonl(shop.source.with_name("rows.jsonl"), rows)
    task = "{task: quiz, family: knowledge, scorer: short, data: rows.jsonl, version: 3}"
    file = write(shop.source.with_name("Quiz.yaml"), f"name: quiz\nlicence: MIT\nsteps: [{steps}]\ntasks: [{task}]")
    return shop.build(file, source=None, **options)


def twins(pair, korean, english, field="transcript"):
    said = {"ko": korean, "en": english}
    return [
        {"id": f"{pair}-{code}", "pair": pair, "language": code, field: said[code], "answers": "x"} for code in said
    ]


@pytest.mark.parametrize("field", ["transcript", "prompt"])
def test_a_text_set_is_spoken_and_twins_leave_together(shop, field):
    rows = [
        *twins("a", "사과는 무슨 색인가요?", "What colour are apples?", field),
        *twins("b", "웅얼", "Mumble", field),
    ]
    ScriptedVoice.mumbles.add("웅얼")
    bench = built(shop, "speak, check", rows).bench
    korean, english = bench.items
    assert (korean.check.passed, english.prompt, korean.rendering.voice) == (True, None, english.rendering.voice)
    assert {entry.id: entry.reason for entry in bench.manifest.left_out} == {
        "b-ko": "the clip failed its check",
        "b-en": "its twin was left out",
    }
    assert (bench.manifest.recipe, bench.manifest.versions) == ("quiz", {"quiz": "3"})
    ScriptedVoice.said.clear()
    assert (built(shop, "speak, check", rows).bench, ScriptedVoice.said) == (bench, [])


def test_a_step_that_is_not_named_is_not_taken(shop):
    rows = twins("b", "웅얼", "Mumble")
    ScriptedVoice.mumbles.add("웅얼")
    assert ([item.audio for item in built(shop, "", rows).bench.items], ScriptedVoice.said) == ([None, None], [])
    unchecked = built(shop, "speak", rows).bench
    assert [(item.check, item.rendering.takes) for item in unchecked.items] == [(None, 1)] * 2
    with pytest.raises(BadInput, match="Name both"):
        built(shop, "review", rows)
    with pytest.raises(BadInput, match="--ocr is only for"):
        built(shop, "", rows, ocr=True)


def test_recordings_are_kept_and_checked_and_only_the_rest_is_spoken(shop):
    rows = [*twins("a", "창문을 열어 주세요", "Open the window"), *twins("b", "문을 닫아 주세요", "Close the door")]
    for row, said in ((rows[0], "창문을 열어 주세요"), (rows[2], "전혀 다른 말이 들립니다")):
        sound = ScriptedVoice(None, None).speak(said, "ko", SimpleNamespace(seed=0))
        row["audio"] = write(shop.source.with_name(f"{row['id']}.wav"), sound.encoded()).name
    korean, english = built(shop, "speak, check", rows).bench.items
    assert (korean.id, korean.rendering, korean.check.passed) == ("a-ko", None, True)
    assert english.rendering


@pytest.mark.parametrize("steps", ["draft, review", "draft, review, speak, check"])
def test_an_english_set_gets_korean_twins_once_they_are_approved(shop, steps):
    rows = [{"id": "river", "language": "en", "prompt": "Which river flows through Cairo?", "answers": "Nile"}]
    waiting = built(shop, steps, rows)
    assert (waiting.waiting, waiting.bench.items) == (1, [])
    shop.approve_all()
    korean, english = built(shop, steps, rows).bench.items
    assert (korean.transcript, korean.prompt, korean.pair) == ("카이로를 지나는 강은 무엇인가요?", None, english.pair)
    assert bool(korean.audio) == ("speak" in steps)


def test_without_the_review_step_drafts_enter_marked_as_unreviewed(shop):
    rows = [{"id": "river", "language": "en", "transcript": "Which river flows through Cairo?", "answers": "Nile"}]
    bench = built(shop, "draft", rows).bench
    assert (len(bench.items), bench.manifest.review) == (2, "none")
