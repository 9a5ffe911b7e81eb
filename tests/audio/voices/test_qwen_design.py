import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kspeech.audio.voices import Delivery, open_synthesizer, qwen_environment, qwen_process
from kspeech.audio.voices.choice import keep_voice
from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.runtime.cache import cache_folder
from tests.support.quality import speech_like
from tests.support.server import Response
from tests.support.voices import with_voice

QWEN = """
import json, os, sys, types
import numpy

class Qwen3TTSModel:
    from_pretrained = classmethod(lambda cls, name, device_map, dtype: cls())

    def generate_voice_design(self, text, instruct, language):
        return self._speech("design", instruct[0], clipped=torch.seed == 0)

    def generate_voice_clone(self, text, language, ref_audio, ref_text, x_vector_only_mode):
        return self._speech("clone", ref_text[0], clipped=False)

    def _speech(self, *call, clipped):
        with open(os.environ["CALLS"], "a") as calls:
            print(json.dumps(call), file=calls)
        time = numpy.arange(24_000 * 6) / 24_000
        wave = 0.3 * numpy.sin(6 * numpy.pi * time) ** 2 * numpy.sin(numpy.random.uniform(900, 1500) * time)
        return [wave[:-2000] if clipped else numpy.pad(wave, 6000)], 24_000

torch = sys.modules["torch"] = types.SimpleNamespace(float32=None, bfloat16=None)
torch.manual_seed = lambda seed: setattr(torch, "seed", seed)
sys.modules["qwen_tts"] = sys.modules["__main__"]
import runpy
runpy.run_path(sys.argv[2])["main"](*sys.argv[3:])
"""


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """Runs the real worker on a model whose first design is clipped, and none of whose sounds repeats."""
    (python := tmp_path / "python").write_text(f"#!{sys.executable}\n{QWEN}")
    python.chmod(0o755)
    monkeypatch.setattr(qwen_process, "qwen_python", lambda: python)
    monkeypatch.setenv("CALLS", str(path := tmp_path / "calls"))
    return lambda: list(map(json.loads, path.read_text().splitlines()))


def test_voices_of_both_genders_are_designed_once_kept_by_the_bench_and_cloned(calls, tmp_path):
    (model := tmp_path / "Base").mkdir()
    profile = with_voice("qwen3-tts", str(model), designer=str(model))

    def voices_of(bench):
        engine = open_synthesizer(keep_voice(tmp_path / bench, profile, [], record=True).voice)
        return engine, [voice.reference.read_bytes() for voice in engine.voices]

    engine, recordings = voices_of("first")
    assert [(voice.gender, voice.native) for voice in engine.voices] == 2 * [("female", ["ko"])] + 2 * [
        ("male", ["ko"])
    ]
    assert voices_of("second")[1] == recordings
    assert [voice.reference.read_bytes() for voice in open_synthesizer(profile.voice).voices] == recordings
    shutil.rmtree(cache_folder("voices"))
    assert voices_of("first")[1] == recordings
    assert [kind for kind, _ in calls()] == ["design"] * 8 and len({asked for _, asked in calls()}) == 4
    engine.speak("Hello.", "en", Delivery(engine.voices[2]))
    assert calls()[-1] == ["clone", engine.voices[2].reference_text]


def test_a_clipped_piece_inside_a_long_clip_is_made_again(server):
    whole = speech_like("가나다라마바사")
    clipped = whole.between(0, 1)
    server.respond = lambda request: Response((whole if request.json["seed"] else clipped).encoded())
    engine = open_synthesizer(with_voice("qwen3-tts", "CustomVoice", server.url).voice)
    text = "가나다라 " * 30 + "끝. " + "마바사아 " * 30
    engine.speak(text, "ko", Delivery(engine.voices[0]))
    # The last piece is left to the check, which hears it.
    assert [request.json["input"][0] for request in server.requests if request.json] == ["가", "가", "마"]
    server.respond = lambda request: Response(clipped.encoded())
    with pytest.raises(CallFailed, match=r"clipped the end of .*끝"):
        engine.speak(text, "ko", Delivery(engine.voices[0]))


def test_the_environment_is_made_once_and_one_that_failed_is_made_again(monkeypatch, tmp_path):
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setattr(qwen_environment, "requirements", lambda: ["-r", str(tmp_path / "wanted.txt")])
    with pytest.raises(ModelUnavailable, match="could not be made"):
        qwen_environment.qwen_python()
    (tmp_path / "wanted.txt").touch()
    python = qwen_environment.qwen_python()
    prefix = subprocess.check_output([python, "-c", "import sys; print(sys.prefix)"], text=True)
    assert Path(prefix.strip()).parent == cache_folder("environments")
    (tmp_path / "wanted.txt").unlink()
    assert qwen_environment.qwen_python() == python
