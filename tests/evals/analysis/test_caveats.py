import pytest

from kspeech.evals.report.words import words_in
from tests.support.runs import caveats_in, found_in, run_of, task

VOICE = {"engine": "e", "voice": "v", "licence": "l"}


def test_a_clean_run_has_none():
    assert caveats_in(run_of(task("a", en="10" * 10, ko="01" * 10))) == {}


@pytest.mark.parametrize(
    ("fields", "kinds"),
    [
        ({"rendering": VOICE}, {"synthetic"}),
        ({"rendering": {**VOICE, "accented": True}}, {"synthetic", "accented"}),
        ({"rendering": lambda language, _: {**VOICE, "voice": language}}, {"synthetic", "voices_differ"}),
        ({"rendering": lambda language, _: VOICE if language == "ko" else None}, {"synthetic", "voices_differ"}),
        ({"provenance": {"drafted_by": "m"}}, {"unreviewed"}),
        ({"provenance": {"drafted_by": "m", "review": "bulk"}}, {"bulk_approved"}),
        ({"provenance": {"drafted_by": "m", "review": "individual"}}, set()),
        ({"provenance": {"drafted_by": "a person", "model_written": False}}, set()),
        ({"check": {"heard": "", "cer": 1, "passed": False}}, {"failed_check"}),
        ({"speakers": lambda _, number: [str(number % 2)]}, {"few_speakers"}),
        ({"audio": None}, {"no_audio"}),
        ({"speakers": ["one"]}, {"one_speaker"}),
        ({"sources": ["one"]}, {"one_speaker"}),
    ],
)
def test_caveats_from_the_items(fields, kinds):
    assert caveats_in(run_of(task("a", en="1010", ko="1010", **fields))).keys() == kinds


def test_lost_and_truncated_items_are_counted_per_language():
    found = caveats_in(
        run_of(task("a", en="s111", ko="ssfj"), reply=lambda item, _: {"truncated": item.id == "a-en-1"})
    )
    assert found["skipped"] == {"input": "audio", "en": 1, "ko": 2, "reason": "it skipped"}
    assert (found["failed"]["ko"], found["unjudged"]["ko"], found["truncated"]["en"]) == (1, 1, 1)


@pytest.mark.parametrize(("recognizer", "shared"), [("whisper", True), ("another", False)])
def test_a_cascade_and_its_recognizer(recognizer, shared):
    rows = task("a", ko="10", check={"heard": "", "cer": 0, "passed": True, "recognizer": "whisper"})
    found = caveats_in(run_of(rows, model={"recognizer": recognizer}))
    assert ("cascade" in found, "shared_recognizer" in found) == (True, shared)


@pytest.mark.parametrize(
    ("outcomes", "reply", "flagged"),
    [
        ("10" * 10, lambda item: "I hear nothing.", True),
        ("10" * 10, lambda item: item.prompt, True),
        ("10" * 10, lambda item: item.id, False),
        ("1" * 20, lambda item: "I cannot help with that.", False),
        ("10", lambda item: "A", False),
    ],
)
def test_replies_that_do_not_vary_with_the_audio(outcomes, reply, flagged):
    rows = task("a", ko=outcomes, prompt=lambda _, number: f"prompt {number % 2}")
    assert ("flat_replies" in caveats_in(run_of(rows, reply=lambda item, _: {"reply": reply(item)}))) == flagged


def test_replies_that_are_the_same_in_silence():
    rows = task("a", ko="10" * 10, prompt=lambda _, number: f"prompt {number}")
    assert "flat_replies" in caveats_in(
        run_of(rows, inputs={"silence": rows}, reply=lambda item, _: {"reply": item.id})
    )
    assert "flat_replies" not in caveats_in(run_of(rows, inputs={"silence": rows}))


def test_the_measured_share_of_a_bundled_voice_is_quoted():
    found = found_in(run_of(task("a", ko="10", rendering={**VOICE, "engine": "kokoro"}))).caveats
    share, tuned = map(words_in("en").caveat, found[-2:])
    assert "bundled figure" in share
    assert "+8.3 [4.2, 13.6]" in share
    assert "tuned against Whisper" in tuned


def test_a_class_of_few_speakers():
    summary = {"task": "a", "language": "ko", "items": 2, "speakers_per_class": {"female": 4, "male": 10}}
    assert (
        caveats_in(run_of(task("a", ko="10"), manifest={"tasks": [summary]}))["few_in_class"]["classes"] == "female: 4"
    )


def test_kmmmu_says_which_subset_is_unavailable():
    found = caveats_in(run_of(task("a", ko="10", tags=["hard"]), manifest={"recipe": "kmmmu", "sample": True}))
    assert (found["no_subset"]["tag"], found["sample"]) == ("korean-specific", {"bench": "bench1"})


def test_what_holds_for_several_runs_is_said_once():
    rows = task("a", ko="10", rendering=VOICE)
    found = found_in(run_of(rows, name="x", model={"backend": "cascade"}), run_of(rows, name="y")).caveats
    assert [(caveat.kind, caveat.runs) for caveat in found] == [("cascade", ["x"]), ("synthetic", ["x", "y"])]
