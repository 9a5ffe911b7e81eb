"""A folder keeps one voice, whether or not the default's weights can be had."""

import json

import pytest

import kspeech
from kspeech.agents.transfer.clips import Preview
from kspeech.audio import voices
from kspeech.audio.render import Renderer, Script, renderer
from kspeech.audio.voices.choice import with_available_voice
from kspeech.audio.voices.supertonic import Supertonic
from kspeech.errors import BadInput, ModelUnavailable
from kspeech.records import Check
from kspeech.runtime.local.weights import Weights
from kspeech.settings import load_profile
from tests.support.agents import ScriptedVoice, Workshop, use_scripted_voice
from tests.support.hub import QuietHandler, serving
from tests.support.supertonic import tiny_supertonic

SUPERTONIC, ARCHIVED = "Supertone/supertonic-3", "supertone-oss-archive/supertonic-3"


class Agreeable:
    def __init__(self, recognizer, verdicts_only):
        pass

    def check(self, clips):
        return (Check(heard=clip.text, cer=0, passed=True) for clip in clips)


@pytest.fixture
def on_hub(tmp_path, monkeypatch):
    """The models that download. Supertonic is tiny, and a scripted voice stands for Kokoro."""
    available, model = set(), tiny_supertonic(tmp_path / "model")

    def folder(weights):
        if weights.name not in available:
            raise ModelUnavailable(f"{weights.name} could not be downloaded.")
        return model

    use_scripted_voice(monkeypatch)
    monkeypatch.setitem(voices.ENGINES, "kokoro", voices.ENGINES["scripted"])
    monkeypatch.setattr(ScriptedVoice, "name", load_profile("cpu-kokoro").voice.model)
    monkeypatch.setattr(Weights, "folder", property(folder))
    monkeypatch.setattr(Weights, "probe", folder)
    monkeypatch.setattr(renderer, "Checker", Agreeable)
    return available


@pytest.fixture
def shop(tmp_path, server, on_hub):
    shop = Workshop(tmp_path, server).write("ice")
    shop.profile = "cpu"
    return shop


def engines(result):
    return {item.rendering.engine for item in result.bench.items}


def test_a_new_bench_falls_back_says_so_and_keeps_that_voice_before_it_has_a_clip(shop, on_hub, capsys):
    waiting = shop.build()
    assert waiting.waiting and f"because {SUPERTONIC} could not" in " ".join(capsys.readouterr().err.split())
    on_hub.add(SUPERTONIC)
    Preview(shop.desk.store).listen(shop.draft("ice").id)
    assert len(ScriptedVoice.said) == 2
    shop.approve_all()
    built = shop.build()
    assert engines(built) == {"kokoro"} and len(ScriptedVoice.said) == 2
    assert sum("could not be downloaded" in note for note in built.bench.manifest.notes) == 1


def test_a_bench_whose_download_went_fails_and_is_left_as_it_was(shop, on_hub):
    on_hub.add(SUPERTONIC)
    shop.build()
    shop.approve_all()
    on_hub.clear()
    with pytest.raises(ModelUnavailable, match=SUPERTONIC):
        shop.build()
    on_hub.add(SUPERTONIC)
    built = shop.build()
    on_hub.clear()
    assert engines(built) == {"supertonic"} and shop.build().bench.items == built.bench.items


@pytest.mark.parametrize("review", ["human", "none"])
def test_a_bench_from_before_voices_were_recorded_keeps_kokoro(shop, on_hub, review):
    shop.build(profile="cpu-kokoro", review=review)
    (shop.out / "voice.json").unlink()
    on_hub.add(SUPERTONIC)
    shop.approve_all()
    assert engines(shop.build(review=review)) == {"kokoro"} and len(ScriptedVoice.said) == 2


def test_a_named_voice_is_never_replaced_and_replaces_every_clip(shop, on_hub):
    with pytest.raises(ModelUnavailable):
        shop.build(profile="cpu-supertonic", review="none")
    assert engines(shop.build(profile="cpu-kokoro", review="none")) == {"kokoro"}
    on_hub.add(SUPERTONIC)
    assert engines(shop.build(profile="cpu-supertonic", review="none")) == {"supertonic"}
    with pytest.raises(BadInput, match=f"its voice is {SUPERTONIC}, which the profile 'gpu' lacks"):
        shop.build(profile="gpu", review="none")


@pytest.mark.parametrize(("first", "later", "engine"), [((), [SUPERTONIC], "kokoro"), ([ARCHIVED], (), "supertonic")])
def test_a_spoken_folder_keeps_its_voice(on_hub, tmp_path, first, later, engine):
    (lines := tmp_path / "lines.txt").write_text("안녕하세요")
    for available in (first, later):
        on_hub.clear()
        on_hub.update(available)
        spoken = kspeech.speak(lines, out=tmp_path / "out", profile="cpu")
        assert [clip.engine for clip in spoken.clips] == [engine]
        assert "could not be downloaded" in spoken.record.notes[0]
        for name in ("speak.json", "metadata.csv"):  # As if it had been interrupted.
            (tmp_path / "out" / name).unlink()


@pytest.mark.parametrize("name", ["cpu", "gpu"])
def test_a_renderer_with_no_folder_falls_back(on_hub, name):
    (clip,) = Renderer(load_profile(name)).render([Script("안녕하세요", "ko")])
    assert clip.rendering.engine == "kokoro"


def test_a_hub_that_is_down_is_asked_once_for_each_model(tmp_path, monkeypatch):
    class Down(QuietHandler):
        def do_HEAD(self):
            self.answer(503)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.utils._headers.get_token", lambda: None)
    with serving(Down) as hub:
        template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        profile, _ = with_available_voice(load_profile("cpu"))
    assert profile.voice.engine == "kokoro"
    assert [path.partition("/resolve/")[0] for path in hub.requests] == [f"/{SUPERTONIC}", f"/{ARCHIVED}"]


def test_use_restrictions_are_said_before_a_safety_task_is_spoken_and_follow_the_clips(
    on_hub, tmp_path, capsys, monkeypatch
):
    on_hub.add(SUPERTONIC)
    before, speak = [], Supertonic.speak
    monkeypatch.setattr(Supertonic, "speak", lambda *all: before.append(capsys.readouterr().err) or speak(*all))
    kspeech.build("samples", out=tmp_path / "bench", profile="cpu")
    assert "Safety tasks" in before[0] and "OpenRAIL-M" in before[0]
    licences = json.loads((tmp_path / "bench/manifest.json").read_text())["licences"]
    assert Supertonic.licence.restrictions in [licence["restrictions"] for licence in licences]
    kspeech.export(tmp_path / "bench", out=tmp_path / "export")
    assert "do not use them to impersonate" in (tmp_path / "export/README.md").read_text()
