"""Against a stand-in for `vllm.LLM.chat`, since vLLM needs a GPU."""

import os
import sys
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest

from kspeech.audio.sound import MAX_SECONDS, Sound
from kspeech.errors import BadInput, CallFailed, ModelUnavailable
from kspeech.evals.models import read_entry
from kspeech.evals.models.interface import Access
from kspeech.evals.models.vllm_engine import VllmModel
from kspeech.text_models import Request
from tests.support.benches import Recorded


class Refused(Exception):
    pass


class Dead(Exception):
    pass


def chat(conversations, settings, use_tqdm):
    outputs = []
    for messages, sampling in zip(conversations, settings, strict=True):
        audio, text = messages[-1]["content"]
        assert (audio["type"], sampling.temperature) == ("input_audio", 0)
        if text["text"] in ("refuse", "die"):
            raise {"refuse": Refused, "die": Dead}[text["text"]]("as asked")
        reply = SimpleNamespace(text="네", finish_reason=text["text"], token_ids=[0] * sampling.max_tokens)
        outputs.append(SimpleNamespace(outputs=[reply], prompt_token_ids=[0] * 5))
    return outputs


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    entry = read_entry("qwen2-audio").model_copy(
        update={"model": str(tmp_path), "options": {"trust_remote_code": True}}
    )
    return VllmModel(entry, Access())


@pytest.fixture
def started(monkeypatch):
    started = {}
    errors = SimpleNamespace(VLLMError=Exception, VLLMClientError=Refused, VLLMServerError=Dead)

    def start(folder, **settings):
        started.update(settings, usage_off=os.environ["VLLM_NO_USAGE_STATS"])
        return SimpleNamespace(chat=chat)

    monkeypatch.setitem(
        sys.modules, "vllm", SimpleNamespace(LLM=start, SamplingParams=SimpleNamespace, exceptions=errors)
    )
    monkeypatch.setitem(sys.modules, "vllm.exceptions", errors)
    return started


def asking(*texts):
    return [
        Request(text, language="ko", max_tokens=3, sound=Recorded(Sound(np.zeros(160, np.float32), 16_000)))
        for text in texts
    ]


def test_a_refused_question_fails_alone(model, started):
    questions = asking("stop", "refuse", "length", "abort")
    whole, refused, cut, aborted = map(dict(model.ask(questions)).get, questions)
    assert (whole.text, whole.cut_off, whole.prompt_tokens, whole.reply_tokens) == ("네", False, 5, 3)
    assert cut.cut_off
    assert "refused this question: as asked" in str(refused)
    assert "'abort'" in str(aborted)
    assert (started["trust_remote_code"], started["usage_off"]) == (False, "1")


def test_a_dead_engine_stops_the_run(model, started):
    with pytest.raises(ModelUnavailable, match="as asked"):
        list(model.ask(asking("stop", "die")))


def test_without_vllm_the_message_names_the_extra(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "vllm.exceptions", None)
    with pytest.raises(BadInput, match="'vllm' extra"):
        list(model.ask(asking("stop")))


def test_a_loop_is_the_models_own_reply_and_an_error_is_not(model, started):
    questions = asking("repetition", "error")
    loop, error = map(dict(model.ask(questions)).get, questions)
    assert (loop.text, loop.ending) == ("네", "loop")
    assert isinstance(error, CallFailed)


def test_vllm_takes_long_clips_unless_the_user_limits_them(model, started):
    os.environ["VLLM_MAX_AUDIO_DECODE_DURATION_S"] = "60"
    list(model.ask(asking("stop")))
    assert int(os.environ["VLLM_MAX_AUDIO_CLIP_FILESIZE_MB"]) * 2**20 > MAX_SECONDS * 48_000 * 2
    assert os.environ["VLLM_MAX_AUDIO_DECODE_DURATION_S"] == "60"


def test_voxtral_is_fetched_in_mistrals_format(started, tmp_path, monkeypatch):
    def download(name, revision, allow_patterns):
        published = ["params.json", "tekken.json", "consolidated.safetensors", "model-00001-of-00002.safetensors"]
        for file in huggingface_hub.utils.filter_repo_objects(published, allow_patterns=allow_patterns):
            (tmp_path / file).touch()
        return tmp_path

    (tmp_path / "config.json").write_text('{"model_type": "voxtral"}')
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: str(tmp_path / "config.json"))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    own = VllmModel(read_entry("voxtral").model_copy(update={"model": str(tmp_path)}), Access())
    with pytest.raises(BadInput, match="has no consolidated"):
        list(own.ask(asking("stop")))
    list(VllmModel(read_entry("voxtral"), Access()).ask(asking("stop")))
    assert [path.name for path in tmp_path.glob("*.safetensors")] == ["consolidated.safetensors"]
