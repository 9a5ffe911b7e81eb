"""Against a stand-in for `vllm.LLM.chat`, since vLLM needs a GPU."""

import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from kspeech.audio.sound import Sound
from kspeech.errors import BadInput, ModelUnavailable
from kspeech.evals.models import read_entry
from kspeech.evals.models.interface import Access, Question
from kspeech.evals.models.vllm_engine import VllmModel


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
    return [Question("ko", text, 3, sound=lambda: Sound(np.zeros(160, np.float32), 16_000)) for text in texts]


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
