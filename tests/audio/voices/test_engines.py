import base64
import subprocess
import sys
import sysconfig
import time
import types
import venv
from functools import partial
from pathlib import Path

import pytest

from kspeech.audio.attributes.measure import relative_rate
from kspeech.audio.render import Renderer, Script
from kspeech.audio.sound import read_sound
from kspeech.audio.voices import Delivery, Unsayable, open_synthesizer, qwen_process
from kspeech.errors import BadInput, CallFailed, ModelUnavailable
from kspeech.records import Attributes
from kspeech.runtime.calls import in_parallel
from kspeech.settings import load_profile
from tests.support.server import Response
from tests.support.voices import hum, with_voice

CUSTOM, BASE = "Qwen/Qwen3-TTS-12Hz-1.7B-CustomVoice", "Qwen/Qwen3-TTS-12Hz-1.7B-Base"


@pytest.fixture
def speech_server(server):
    server.respond = lambda request: Response(hum().encoded())
    return server


@pytest.fixture
def reference(tmp_path):
    (path := tmp_path / "minji.flac").write_bytes(hum(200, seconds=3).encoded("FLAC"))
    return path


def opened(*arguments, **options):
    return open_synthesizer(with_voice(*arguments, **options).voice)


def say(engine, text="안녕하세요", **delivery):
    return engine.speak(text, "ko", Delivery(engine.voices[0], **delivery))


def test_a_server_gets_only_standard_fields_and_pieces_below_its_limit(speech_server):
    text = "하나 둘 셋 넷 다섯 여섯 일곱. " * 6
    sound = say(opened("served", "tts-1", speech_server.url, max_characters=40), text)
    sent = [request.json for request in speech_server.requests]
    assert speech_server.requests[0].path == "/v1/audio/speech"
    assert sent[0].keys() == {"model", "voice", "speed", "input", "response_format"}
    assert " ".join(request["input"] for request in sent) == text.strip()
    assert max(len(request["input"]) for request in sent) <= 40 and sound.seconds > len(sent)


def test_a_rate_is_reached_whatever_the_servers_own_pace(speech_server):
    sound = say(opened("served", "tts-1", speech_server.url), rate=1.0)
    assert relative_rate(sound, "안녕하세요", "ko") == pytest.approx(1, abs=0.05)


def test_a_reply_that_is_not_audio_fails_with_the_servers_words(speech_server):
    speech_server.respond = lambda request: Response({"error": "no such voice"})
    with pytest.raises(CallFailed, match="no such voice"):
        say(opened("served", "tts-1", speech_server.url))


def test_an_instructed_emotion_is_recorded_as_unverified(speech_server, booth):
    profile = with_voice("served", "tts", speech_server.url, instructions=True, licence="MIT")
    (clip,) = Renderer(profile).render([Script("안녕", "ko", attributes=Attributes(gender="male", emotion="sad"))])
    assert "sad" in speech_server.requests[0].json["instructions"]
    assert clip.rendering.outcomes == {"gender": "kept", "emotion": "unverified"}
    assert (clip.rendering.licence, clip.rendering.accented) == ("MIT", False)


def test_qwen_sends_a_reference_voice(speech_server, reference):
    voices = [{"name": "minji", "reference": reference, "reference_text": "반가워요"}]
    say(opened("qwen3-tts", BASE, speech_server.url, voices=voices), seed=7)
    sent = speech_server.requests[0].json
    assert (sent["task_type"], sent["language"], sent["seed"], sent["ref_text"]) == ("Base", "Korean", 7, "반가워요")
    assert read_sound(base64.b64decode(sent["ref_audio"].partition(",")[2])).seconds == pytest.approx(3.4)


@pytest.mark.parametrize("asked", [False, True])
def test_a_source_speaker_is_cloned_only_on_request(speech_server, booth, reference, tmp_path, asked):
    (source := tmp_path / "source.wav").write_bytes(hum(seconds=2).encoded())
    voices = [{"name": "minji", "reference": reference}]
    profile = with_voice("qwen3-tts", BASE, speech_server.url, voices=voices, clone_sources=asked)
    script = Script("안녕하세요 여러분", "ko", reference=source, reference_text="hello to all of you out there")
    (clip,) = Renderer(profile).render([script])
    assert clip.rendering.voice == ("clone of source" if asked else "minji")
    assert speech_server.requests[0].json["x_vector_only_mode"] is not asked


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("qwen3-tts", BASE, "http://localhost/v1"), {}, "reference"),
        (("qwen3-tts", CUSTOM), {"python": "gone/python"}, "no gone/python"),
        (("xtts",), {"voices": [{"name": "a", "reference": "gone.wav"}]}, "gone.wav"),
        (("xtts",), {"voices": [{"name": "a"}, {"name": "a"}]}, "each name once"),
        (("served",), {}, "base URL"),
    ],
)
def test_a_profile_that_cannot_work_is_refused_at_once(arguments, options, message):
    with pytest.raises(BadInput, match=message):
        opened(*arguments, **options)


FAKE_QWEN = """
import numpy
print("a banner on standard output")

class Qwen3TTSModel:
    from_pretrained = classmethod(lambda cls, name, device_map, dtype: cls())

    def generate_custom_voice(self, text, speaker, language, instruct):
        if "끝" in text:
            raise SystemExit(3)
        if len(text) > 2:
            raise RuntimeError("CUDA out of memory")
        if (set(speaker), set(language)) != ({"sohee"}, {"Korean"}) or "오류" in text:
            raise ValueError("no such word")
        # The level tells the longest text of the batch.
        return [numpy.full(2400 * len(each), max(map(len, text)) / 20) for each in text], 24000
"""


@pytest.fixture
def qwen_python(tmp_path):
    venv.create(tmp_path)
    python = tmp_path / "bin" / "python"
    ask = [python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]
    packages = Path(subprocess.check_output(ask, text=True).strip())
    (packages / "ours.pth").write_text(sysconfig.get_path("purelib"))
    (packages / "qwen_tts.py").write_text(FAKE_QWEN, encoding="utf-8")
    (packages / "torch.py").write_text("float32 = None\nmanual_seed = int")
    return str(python)


def test_qwen_runs_in_an_environment_of_its_own(qwen_python, tmp_path):
    engine = opened("qwen3-tts", str(tmp_path), task="CustomVoice", python=qwen_python)
    with pytest.raises(CallFailed, match="no such word"):
        say(engine, "오류")
    assert say(engine).seconds == pytest.approx(0.8, abs=0.01)
    with pytest.raises(ModelUnavailable, match="status 3"):
        say(engine, "끝")


def test_qwen_speaks_like_lengths_together_and_halves_a_batch_that_is_too_large(qwen_python, tmp_path, monkeypatch):
    texts = ["가" * 9, "가" * 2, "가" * 8, "가"]

    def all_four(waiting):
        while len(waiting) < len(texts):
            time.sleep(0.01)
        return [waiting.popleft() for _ in texts]

    monkeypatch.setattr(qwen_process, "gathered", all_four)
    engine = opened("qwen3-tts", str(tmp_path), task="CustomVoice", python=qwen_python, batch_size=4)
    sounds = dict(in_parallel(partial(say, engine), texts, engine.concurrency))
    assert [round(sounds[text].seconds - 0.3, 2) for text in texts] == [0.9, 0.2, 0.8, 0.1]
    assert [round(sounds[text].samples.max() * 20) for text in texts] == [9, 2, 9, 2]

    texts[1] = "오류"
    sounds = dict(in_parallel(partial(say, engine), texts, engine.concurrency))
    assert [isinstance(sounds[text], CallFailed) for text in texts] == [False, True, False, False]


def test_xtts_needs_the_user_to_accept_its_licence_and_kokoro_needs_nothing():
    with pytest.raises(BadInput, match=r"non-commercial.*--accept-licence CPML"):
        Renderer(load_profile("gpu-xtts"), accept_licences=["other"])
    assert Renderer(load_profile("gpu-xtts"), accept_licences=["cpml"]).licence.name == "CPML"
    assert Renderer(load_profile("gpu-kokoro")).licence.name == "Apache-2.0"


def test_xtts_gets_short_pieces_and_no_digits(monkeypatch):
    class Config(dict):
        audio = types.SimpleNamespace(output_sample_rate=16_000)
        __missing__ = staticmethod(lambda key: 1)

    said = []
    engine = opened("xtts")
    engine._model = types.SimpleNamespace(
        config=Config(),
        speaker_manager=types.SimpleNamespace(
            speakers={"Ana Florence": {"gpt_cond_latent": 1, "speaker_embedding": 2}}
        ),
        inference=lambda text, language, latent, embedding, **settings: said.append(text) or {"wav": hum().samples},
    )
    monkeypatch.setitem(sys.modules, "torch", types.SimpleNamespace(manual_seed=int))
    say(engine, "가나다라 마바사 " * 30)
    assert max(map(len, said)) < 95 and "".join(said).count("사") == 30
    with pytest.raises(Unsayable, match="10"):
        say(engine, "10원")
