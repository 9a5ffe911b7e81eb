"""The build without a corpus, with tones in place of a voice."""

from collections import Counter
from types import SimpleNamespace

import pytest

from kspeech.api.build import build
from kspeech.audio.render import Clip, Tally
from kspeech.bench import Licence
from kspeech.errors import CallFailed
from kspeech.records import Attributes, Check, Rendering
from tests.support.corpora import write_clip


@pytest.fixture
def spoiled(tmp_path, monkeypatch):
    """What becomes of the lines with these texts; the others are rendered and pass."""
    fates = {}

    def render(scripts):
        for number, script in enumerate(scripts):
            fate = fates.get(script.text)
            rendering = Rendering(engine="tones", voice=script.voice, licence="CC0", accented=script.language == "ko")
            check = Check(heard="", cer=0, passed=not fate, reasons=[str(fate)])
            path = write_clip(tmp_path / f"takes/{number}.wav", pitch=200 + number)
            yield fate if isinstance(fate, CallFailed) else Clip(path, script.text, rendering, check, Attributes())

    voices = [SimpleNamespace(name=f"{gender}{n}", gender=gender) for gender in ("female", "male") for n in (1, 2)]
    licence = Licence(source="Tones", name="CC0")
    renderer = SimpleNamespace(
        voices=voices, render=render, licence=licence, models={"voice": "tones"}, tally=Tally(), notes=[]
    )
    monkeypatch.setattr("kspeech.audio.render.Renderer", lambda *_, **__: renderer)
    return fates


def test_the_dialogues_support_every_task_but_age_and_are_marked_as_synthetic(tmp_path, spoiled, capsys):
    bench = build("kmmau", out=tmp_path / "out", limit=4).bench
    assert "No corpus was named" in capsys.readouterr().err
    tasks = ("gender", "number_of_speakers", "word_order", "word_frequency_counting")
    assert Counter((item.task, item.language) for item in bench.items) == {
        (task, language): 4 for task in tasks for language in ("ko", "en")
    }
    assert bench.manifest.sample
    assert all("no true age" in each.shortfall for each in bench.manifest.tasks if each.task == "age")
    assert {(item.rendering.accented, item.language, item.licence) for item in bench.items} == {
        (True, "ko", "Tones"),
        (False, "en", "Tones"),
    }


def test_a_line_that_fails_is_reported_and_never_heard(tmp_path, spoiled):
    spoiled |= {"우산은 왜 챙겼어요?": "cut off", "When does the train leave?": CallFailed("no answer")}
    result = build("kmmau", out=tmp_path / "out")
    assert [(entry.id, entry.reason) for entry in result.bench.manifest.left_out] == [("shopping-ko-2", "cut off")]
    assert result.failed == ["station-en-1: no answer"]
    assert not {"shopping-ko-2", "station-en-1"} & {source for item in result.bench.items for source in item.sources}
