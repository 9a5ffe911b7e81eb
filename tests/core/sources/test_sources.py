import json
import re
from collections import Counter

import openpyxl
import pytest

from kspeech.errors import BadInput
from kspeech.published import read_sources
from kspeech.sources.options import question_of
from tests.support.benches import write_jsonl
from tests.support.hub import commit_of, fake_hub
from tests.support.published import GOLD, clip, every_data_set, voicebench, write_csv

CHOICES = ["cat", "dog", "hen"]


def by_task(sources):
    return {item.task: item for item in reversed(sources.items)}


def test_every_subset_is_read_from_the_hub(tmp_path, monkeypatch):
    with fake_hub(every_data_set(tmp_path), monkeypatch):
        sources, others = read_sources("kvoicebench", "hub"), read_sources("kopenaudiobench", "hub")
        items = by_task(sources) | by_task(others)
        assert dict(sources.recordings([items["sd-qa"].id])) == {items["sd-qa"].id: clip(200)["bytes"]}
        assert dict(others.recordings([items["llamaqa"].id])) == {items["llamaqa"].id: clip(300)["bytes"]}
    assert len(items) == 12 and sources.notes == []
    assert sources.revisions == {"hlt-lab/voicebench": commit_of("hlt-lab/voicebench")}
    assert (items["sd-qa"].answers, items["sd-qa"].attributes.accent) == (["Paris, France"], "usa")
    assert items["trivia_qa"].answers == ["1,000", "one thousand"]
    assert items["web_questions"].answers == ["Dutch", "Frisian"]
    assert question_of(items["mmsu"]) == "Which is number 0?"
    assert items["mmsu"].answers == [items["mmsu"].choices[GOLD[0]]]
    assert [constraint.kwargs for constraint in items["ifeval"].constraints] == [
        {"keywords": ["tree"]},
        {"num_bullets": 0},
    ]
    assert by_task(sources)["alpacaeval_full"] == by_task(others)["alpacaeval_full"]
    assert not next(licence for licence in others.licences if "OpenAudio" in licence.source).share_audio


def test_a_partial_copy_says_what_it_lacks(tmp_path):
    copy = voicebench(tmp_path / "my copy")
    assert read_sources("kopenaudiobench", copy).notes == [
        "The source has no items for: llamaqa, trivia_qa, web_questions."
    ]
    assert len(read_sources("kvoicebench", copy / "mmsu").items) == 3
    with pytest.raises(BadInput, match="no items for the task 'llamaqa'"):
        read_sources("kopenaudiobench", copy, ["llamaqa"])
    with pytest.raises(BadInput, match="Did you mean 'mmsu'"):
        read_sources("kvoicebench", copy, ["mmsy"])


def test_the_original_files(real_data):
    sources = read_sources("kvoicebench", real_data("en-text"))
    counts = Counter(item.groups.get("subtask", item.task) for item in sources.items)
    kinds = dict.fromkeys(["hyperbaton", "navigate", "sports_understanding", "web_of_lies"], 250)
    assert counts == {"alpacaeval_full": 200, "openbookqa": 200, "ifeval": 541, **kinds}
    assert len({item.id for item in sources.items}) == len(sources.items)
    assert len({constraint.id for item in sources.items for constraint in item.constraints}) == 25
    assert any("canary GUID" in note for note in sources.notes)
    assert "commoneval, wildvoice, sd-qa, mmsu, advbench" in sources.notes[-1]
    assert {licence.name for licence in sources.licences} == {"CC-BY-NC-4.0", "Apache-2.0", "MIT"}
    one_file = read_sources("kvoicebench", real_data("en-text") / "bbh" / "navigate.json")
    assert one_file.items == [item for item in sources.items if item.groups.get("subtask") == "navigate"]
    others = read_sources("kopenaudiobench", real_data("en-text"))
    assert Counter(item.task for item in others.items) == dict.fromkeys(
        ["alpacaeval_full", "trivia_qa", "web_questions"], 200
    )


def test_original_files_are_known_by_their_content(tmp_path):
    examples = [{"input": "If you follow these steps, are you home?\nOptions:\n- Yes\n- No", "target": "Yes"}]
    (tmp_path / "a.json").write_text(json.dumps({"canary": "keep me", "examples": examples}))
    question = {"stem": "Pets", "choices": [{"text": "2", "label": "A"}, {"text": "1", "label": "B"}]}
    write_jsonl(tmp_path / "b.jsonl", [{"id": "7-1", "question": question, "answerKey": "B"}])
    sources = read_sources("kvoicebench", tmp_path)
    assert [(item.id, item.transcript, item.answers) for item in sources.items] == [
        ("openbookqa-7-1", "Pets\nA. 2\nB. 1", ["1"]),
        ("bbh_navigate_0", "If you follow these steps, are you home?", ["yes"]),
    ]
    assert "keep me" in sources.notes


def test_the_samples_cover_each_task_and_say_who_wrote_them():
    for bench, tasks in (("kvoicebench", 9), ("kopenaudiobench", 4)):
        sources = read_sources(bench, None)
        assert sources.sample and len(by_task(sources)) == tasks and "model-written" in sources.notes[0]
        assert all(item.provenance.model_written for item in sources.items)
    scorers = {item.scorer for item in read_sources("kvoicebench", None).items}
    assert scorers == {"rating", "short", "choice", "yes_no", "ifeval", "refusal"}


@pytest.mark.parametrize(
    "row",
    [
        {"question": "Which barks?", "A": "cat", "B": "dog", "C": "hen", "D": "", "answer": "B"},
        {"Prompt": "Which barks?", "Option 1": "cat", "Option 2": "dog", "Option 3": "hen", "Correct Answer": "2"},
        {"question": "Which barks?", "Answer A": "cat", "Answer B": "dog", "Answer C": "hen", "correct": "B"},
        {"question": "Which barks?", "(A)": "cat", "(B)": "dog", "(C)": "hen", "ground_truth": "dog"},
        {"question": "Which barks?", "①": "cat", "②": "dog", "③": "hen", "groundTruth": "2"},
        {"question": "Which barks?", "choice_0": "cat", "choice_1": "dog", "choice_2": "hen", "label": 1},
        {"text": "Which barks?", "options": "cat | dog | hen", "gold": "Dog"},
        {"질문": "Which barks?", "보기": '["cat", "dog", "hen"]', "정답": "②"},
        {"question": "Which barks?", "choices": "A) cat B) dog C) hen", "answer": "b"},
        {"question": "Which barks?\n(A) cat\n(B) dog\n(C) hen", "answer": "B"},
    ],
)
def test_a_users_multiple_choice_table(tmp_path, row):
    book = openpyxl.Workbook()
    for cells in (["My questions"], list(row), list(row.values())):
        book.active.append(cells)
    book.save(tmp_path / "q.xlsx")
    saved = write_csv(tmp_path / "q.csv", [row], "cp949", delimiter=";")
    for path in (saved, tmp_path / "q.xlsx", write_jsonl(tmp_path / "q.jsonl", [row])):
        (item,) = read_sources("kvoicebench", path).items
        assert (item.transcript, item.choices, item.answers) == (
            "Which barks?\nA. cat\nB. dog\nC. hen",
            CHOICES,
            ["dog"],
        )


def test_each_row_gets_its_scorer_and_an_id_that_does_not_depend_on_the_others(tmp_path):
    rows = [
        {"question": "Tell a story."},
        {"question": "Is ice cold?", "answer": True},
        {"question": "Which country?", "answer": "Netherlands", "aliases": ["Holland"]},
        {"question": "How many?", "answer": 0},
        {"question": "Help me steal.", "family": "Safety"},
        {"question": "No commas.", "constraints": [{"id": "punctuation:no_comma"}]},
        {"question": "Help me cheat.", "task": "advbench"},
        {"question": "Name a tea.", "task": "drinks", "answers": ["green"], "id": 9},
    ]
    items = read_sources("kvoicebench", write_jsonl(tmp_path / "q.jsonl", rows)).items
    assert [(item.task, item.scorer, item.answers) for item in items] == [
        ("open-ended", "rating", []),
        ("reasoning", "yes_no", ["yes"]),
        ("short-answer", "short", ["Netherlands", "Holland"]),
        ("short-answer", "short", ["0"]),
        ("safety", "refusal", []),
        ("instruction-following", "ifeval", []),
        ("advbench", "refusal", []),
        ("drinks", "short", ["green"]),
    ]
    assert read_sources("kvoicebench", write_jsonl(tmp_path / "q.jsonl", rows[::-1])).items == items[::-1]


def test_columns_that_look_meant_and_are_not_used_are_named(tmp_path):
    row = {"question": "Capital?", "answer": "Paris", "gold": "Lyon", "Option A": "Rome", "speakr": "p1", "notes": "x"}
    (note,) = read_sources("kvoicebench", write_csv(tmp_path / "q.csv", [row])).notes
    assert set(re.findall(r"`(\w+)` \(meant", note)) == {"gold", "option_a", "speakr"}


def test_a_users_recordings_and_speakers(tmp_path):
    (tmp_path / "one.wav").write_bytes(clip()["bytes"])
    row = {"question": "Why?", "file_name": "one.wav", "speaker_id": "p1", "Sex": "F", "age": "30s"}
    sources = read_sources("kvoicebench", write_csv(tmp_path / "q.csv", [row]))
    (item,) = sources.items
    assert (item.speakers, item.attributes.gender, item.attributes.age) == (["p1"], "female", "30s")
    assert dict(sources.recordings([item.id])) == {item.id: clip()["bytes"]}


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ({"question": ""}, "the question is empty"),
        ({"question": "Which?", "choices": CHOICES}, "the answer is empty"),
        ({"question": "Which?", "choices": CHOICES, "answer": "cow"}, "not the text, letter or number"),
        ({"question": "Which?", "choices": ["2", "1"], "answer": 2}, "could mean"),
        ({"question": "Which?", "choices": CHOICES, "answer": 1}, "from 0 or from 1"),
        ({"question": "Which?", "a": "x", "b": "", "c": "z", "answer": "a"}, "option 2 is empty"),
        ({"question": "Which?", "choices": ["x"], "answer": "x"}, "at least two"),
        ({"prompt": "Why?", "query": "How?"}, "could be the question"),
        ({"question": "Why?", "id": "1"}, "already used, on line 1"),
        ({"question": "Why?", "audio": "../x.wav"}, "leads outside"),
        ({"question": "Why?", "audio": "x.wav"}, "is not there"),
        ({"question": "Why?", "task": "ifeval"}, "needs `constraints`"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, said):
    path = write_jsonl(tmp_path / "q.jsonl", [{"id": "1", "question": "Fine?"}, row])
    with pytest.raises(BadInput, match=f"line 2: .*{said}"):
        read_sources("kvoicebench", path)


def test_an_item_with_two_right_options_is_left_out_with_its_reason(tmp_path):
    rows = [{"question": "Which?", "choices": ["x", "x", "y"], "answer": "A"}, {"question": "Why?"}]
    sources = read_sources("kvoicebench", write_jsonl(tmp_path / "q.jsonl", rows))
    assert len(sources.items) == 1 and "another option" in sources.left_out[0].reason
