"""The build without a corpus, with tones in place of a voice."""

from collections import Counter

import pytest

from kspeech.api.build import build
from kspeech.errors import CallFailed
from tests.support.voices import booth  # noqa: F401


@pytest.fixture
def voice(booth, monkeypatch):  # noqa: F811
    monkeypatch.setattr("kspeech.builder.request.load_profile", lambda *_: booth.profile)
    return booth


def test_the_dialogues_support_every_task_but_age_and_are_marked_as_synthetic(tmp_path, voice, capsys):
    bench = build("kmmau", out=tmp_path / "out", limit=4).bench
    assert "No corpus was named" in capsys.readouterr().err
    tasks = ("gender", "number_of_speakers", "word_order", "word_frequency_counting")
    assert Counter((item.task, item.language) for item in bench.items) == {
        (task, language): 4 for task in tasks for language in ("ko", "en")
    }
    assert bench.manifest.sample
    assert all("no true age" in each.shortfall for each in bench.manifest.tasks if each.task == "age")
    assert {(item.rendering.accented, item.language, item.licence) for item in bench.items} == {
        (True, "ko", "booth"),
        (False, "en", "booth"),
    }


def test_a_line_that_fails_is_reported_and_never_heard(tmp_path, voice):
    def fails(text, delivery):
        if text.startswith("When does"):
            raise CallFailed("no answer")
        return text.startswith("우산은 왜")

    voice.fails = fails
    result = build("kmmau", out=tmp_path / "out")
    assert [(entry.id, entry.reason) for entry in result.bench.manifest.left_out] == [("shopping-ko-2", "other words")]
    assert result.failed == ["station-en-1: no answer"]
    assert not {"shopping-ko-2", "station-en-1"} & {source for item in result.bench.items for source in item.sources}
