import json
import os
import shutil

import pytest

from kspeech.bench import Manifest, open_bench, write_bench
from kspeech.errors import BadInput
from kspeech.published import open_published, read_sources
from kspeech.records import REDESIGNED, Constraint
from kspeech.sources.hub import HubUnavailable
from tests.support.hub import commit_of, fake_hub, write_parquet
from tests.support.published import (
    GOLD,
    clip,
    english_choice,
    every_data_set,
    korean_choice,
    korean_row,
    openaudiobench,
    write_split,
)


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    return every_data_set(tmp_path_factory.mktemp("copies"))


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def items_of(name, copies, **options):
    return {item.id: item for item in open_published(name, copies=copies, **options)[0].items}


def twins(items, task):
    return {item.id: item.pair for item in items.values() if item.task == task and item.language == "ko" and item.pair}


def test_twins_are_made_only_where_id_and_answer_agree(copies):
    items = items_of("kvoicebench", copies)
    assert twins(items, "bbh") == {"bbh_navigate_1": "bbh_navigate_1"}
    assert items["en-bbh_navigate_1"].pair == "bbh_navigate_1" and items["en-bbh_navigate_2"].pair is None
    assert items["bbh_hyperbaton_1"].tags == [REDESIGNED] and items["bbh_hyperbaton_1"].reasoning
    linked = twins(items, "openbookqa")
    assert set(linked) == {f"openbookqa-test-{number:05d}" for number in range(len(GOLD)) if number not in (0, 5)}
    assert items["en-" + linked["openbookqa-test-00007"]].transcript.startswith("Which is number 7?")
    assert {item.task for item in items.values() if item.pair} == {"bbh", "openbookqa"}


def test_renumbered_items_are_not_twins_by_chance(copies, tmp_path):
    shutil.copytree(copies / "hlt-lab/voicebench", tmp_path / "voicebench")
    rows = [korean_choice(f"openbookqa-test-{place}", place, gold) for place, gold in enumerate(reversed(GOLD))]
    write_split(tmp_path / "KVoiceBench", "openbookqa-test", rows)
    assert twins(items_of("kvoicebench", tmp_path), "openbookqa") == {}


def test_items_record_their_voices_and_the_folder_is_a_bench(copies):
    bench, total = open_published("kvoicebench", copies=copies)
    items = {item.id: item for item in open_bench(bench.folder).items}
    assert list(items.values()) == bench.items and total == len(items)
    assert items["sd-qa-0"].answers == ["파리", "빠리"]
    assert bench.file(items["bbh_navigate_2"].audio).read_bytes() == clip(201)["bytes"]
    assert all(item.rendering for item in items.values() if item.language == "ko")
    human = {item.task for item in items.values() if not item.rendering}
    assert human == {"commoneval", "wildvoice", "sd-qa", "bbh"}


def test_the_shared_items_are_the_same_in_both_benches(copies):
    first, second = (items_of(name, copies, limit=2) for name in ("kvoicebench", "kopenaudiobench"))
    shared = [
        {name: item.transcript for name, item in items.items() if "alpaca" in item.task} for items in (first, second)
    ]
    assert shared[0] == shared[1] and len(shared[0]) == 4
    assert second["trivia-qa-00000"].answers == ["네덜란드", "화란"]


def test_korean_ifeval_is_skipped_until_its_own_constraints_are_recovered(copies, tmp_path):
    first, second, _ = read_sources("kifeval", copies).items
    constraints = [Constraint(id="keywords:existence", kwargs={"keywords": ["나무"]})]
    stale = second.model_copy(update={"constraints": constraints, "transcript": "다른 글"})
    recovered = [first.model_copy(update={"constraints": constraints}), stale]
    assert items_of("kvoicebench", copies)[first.id].skip
    write_bench(tmp_path / "benches/kifeval", recovered, Manifest(recipe="kifeval", review="none"))
    bench, _ = open_published("kvoicebench", copies=copies)
    items = {item.id: item for item in bench.items}
    assert (items[first.id].skip, items[first.id].constraints) == (None, constraints)
    assert "kifeval" in items[second.id].skip and items[second.id].constraints == []
    assert bench.manifest.review == "none"


def test_kmmau_and_mmau_are_different_tests_that_share_families(copies):
    bench, _ = open_published("kmmau", copies=copies)
    assert [(item.id, item.family, item.choices, item.answers) for item in bench.items] == [
        ("gender-0000", "speaker", ["남성", "여성"], ["여성"]),
        ("word_frequency_counting-0000", "content", ["2번", "3번", "4번", "5번"], ["4번"]),
        ("en-mmau_counting-u1", "speaker", ["two", "three"], ["three"]),
        ("en-mmau_conversational_fact_retrieval-u3", "content", ["tea", "milk"], ["tea"]),
    ]
    gender = bench.items[0]
    assert (gender.prompt, gender.transcript) == ("화자의 성별은 무엇인가요?", None)
    assert (gender.speakers, gender.sources) == (["seoul-corpus/s01"], ["seoul-corpus/s01m16f1"])
    assert bench.manifest.basis == dict.fromkeys((item.task for item in bench.items), "different-tests")
    assert "Korean age" in bench.manifest.notes[0]


def test_mmau_in_its_other_layouts(tmp_path):
    row = {"id": "u1", "question": "Who?", "choices": ["a man", "a child"], "answer": "a child", "task": "speech"}
    write_parquet(
        tmp_path / "one/data/test_mini-0.parquet", [{**row, "choices": json.dumps(row["choices"]), "audio": clip()}]
    )
    (tmp_path / "two/clips").mkdir(parents=True)
    (tmp_path / "two/clips/u1.wav").write_bytes(clip()["bytes"])
    (tmp_path / "two/mmau-test-mini.json").write_text(json.dumps([{**row, "audio_id": "./clips/u1.wav"}]))
    for folder in ("one", "two"):
        bench, _ = open_published("kmmau", copies=tmp_path / folder)
        assert bench.items[0].answers == ["a child"]
        assert bench.file(bench.items[0].audio).read_bytes() == clip()["bytes"]


def test_every_real_mmau_speech_item_is_read(real_data):
    bench, total = open_published("kmmau", copies=real_data("en-text") / "mmau")
    assert total == 66 and {item.family for item in bench.items} == {"speaker", "content"}
    assert {item.skip for item in bench.items} == {"the data set has no audio for this item"}


@pytest.mark.parametrize(
    ("config", "row", "said"),
    [
        ("mmsu", korean_row("m-1", "보기가 없는 문제", "A"), "no question followed by labelled options"),
        ("mmsu", {**korean_choice("m-1", 1, 0), "answer": "여섯째"}, "'여섯째' is not the text"),
        ("bbh-test", korean_row("bbh_navigate_1", "제자리인가요?", "글쎄"), "neither yes nor no"),
        ("bbh-test", korean_row("bbh_7", "제자리인가요?", "예"), "names none of BBH's"),
        ("sd-qa", korean_row("s-1", "어디인가요?", ""), "the answer is empty"),
    ],
)
def test_a_row_that_cannot_be_used_is_skipped_with_its_reason(tmp_path, config, row, said):
    write_split(tmp_path / "KVoiceBench", config, [row])
    bench, _ = open_published("kvoicebench", copies=tmp_path)
    assert said in bench.items[0].skip and f"{config}/test-00000-of-00001.parquet, row 1: " in bench.manifest.notes[-1]


def test_the_twin_of_an_unusable_row_is_in_no_pair(copies, tmp_path):
    shutil.copytree(copies, tmp_path / "copies")
    rows = [english_choice(number) for number in range(len(GOLD))]
    rows[3]["prompt"] = "No options here?"
    write_split(tmp_path / "copies/hlt-lab/voicebench", "openbookqa", rows)
    whole, items = twins(items_of("kvoicebench", copies), "openbookqa"), items_of("kvoicebench", tmp_path / "copies")
    del whole["openbookqa-test-00003"]
    assert twins(items, "openbookqa") == whole


def test_a_copy_that_is_edited_to_the_same_size_and_date_gives_its_new_clip(tmp_path):
    path = openaudiobench(tmp_path / "OpenAudioBench") / "eval_datas/trivia_qa/audios/trivia_qa_0.wav"
    open_published("kopenaudiobench", copies=tmp_path)
    before = path.stat()
    path.write_bytes(clip(400)["bytes"])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    bench, _ = open_published("kopenaudiobench", copies=tmp_path)
    assert bench.file(bench.items[1].audio).read_bytes() == clip(400)["bytes"]


def test_a_folder_without_the_benchmark_is_refused(tmp_path):
    with pytest.raises(BadInput, match="no copy of kmmau"):
        open_published("kmmau", copies=tmp_path)


def test_a_download_fetches_the_sample_resumes_and_then_needs_no_network(copies, monkeypatch):
    with fake_hub(copies, monkeypatch) as hub:
        small, total = open_published("kvoicebench", limit=1)
        fetched = len(list(small.folder.glob("audio/*")))
        assert len(small.items) == 18 < total and fetched == len({item.audio for item in small.items if item.audio})
        hub.files_left = 26
        with pytest.raises(HubUnavailable):
            open_published("kvoicebench")
        assert len(list(small.folder.glob("audio/*"))) > fetched
        hub.files_left = float("inf")
        whole, _ = open_published("kvoicebench")
        hub.requests.clear()
        assert open_published("kvoicebench")[0] == whole and hub.requests == []
    assert all(whole.file(item.audio).is_file() for item in whole.items if not item.skip)
    assert whole.manifest.revisions["KRAFTON/KVoiceBench"] == commit_of("KRAFTON/KVoiceBench")
