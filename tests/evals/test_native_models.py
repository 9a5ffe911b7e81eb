import json
import shutil
from dataclasses import replace
from unittest.mock import Mock

import pytest
import torch
import transformers
from PIL import Image
from safetensors.torch import load_file, save_file

from kspeech.errors import BadInput, CallFailed, ModelUnavailable
from kspeech.evals.models import generation, read_entry
from kspeech.evals.models.generation import LoadedModel
from kspeech.evals.models.interface import Access
from kspeech.evals.models.native import NativeModel
from kspeech.text_models import Request
from tests.support.benches import Recorded
from tests.support.tiny_models import SPEECH_MODELS, tone


@pytest.fixture(scope="module")
def folder_of(tmp_path_factory):
    folders = {}

    def folder(name):
        if name not in folders:
            SPEECH_MODELS[name](made := tmp_path_factory.mktemp(name))
            folders[name] = made
        return folders[name]

    return folder


@pytest.fixture
def open_tiny(folder_of):
    def open_model(name="qwen2-audio", batch_size=None, **changes):
        entry = read_entry(name).model_copy(update={"model": str(folder_of(name)), **changes})
        return NativeModel(entry, Access(batch_size=batch_size))

    return open_model


def spoken(seconds, pitch=220, text=None, rate=16_000):
    return Request(text, language="ko", max_tokens=8, sound=Recorded(tone(seconds, pitch, rate)))


def outcomes(model, questions):
    answered = dict(model.ask(questions))
    assert len(answered) == len(questions)
    return [answered[question] for question in questions]


def replies(model, questions):
    for outcome in (found := outcomes(model, questions)):
        if isinstance(outcome, CallFailed):
            raise outcome
    return [(reply.text, reply.prompt_tokens, reply.reply_tokens, reply.cut_off) for reply in found]


@pytest.mark.parametrize("name", SPEECH_MODELS)
def test_the_audio_changes_the_reply_and_the_batch_does_not(open_tiny, name):
    system = read_entry(name).system.get("ko")
    questions = [
        replace(question, system=system)
        for question in (
            *(spoken(12.0, pitch) for pitch in (0, 220, 2500)),
            spoken(0.73, text="누가 말하나요?", rate=24_000),
            spoken(5.31, text="왜?"),
            Request("글만 있는 질문", language="ko", max_tokens=8),
            Request("또", language="ko", max_tokens=8),
        )
    ]
    together = replies(open_tiny(name), questions)
    assert len(set(together[:3])) > 1
    assert together == replies(open_tiny(name, batch_size=1), questions)


@pytest.mark.parametrize("seconds", [0.13, 1.01, 1.02, 5.31, 29.99, 30])
def test_qwen2_audio_gives_the_stock_models_logits_without_encoding_its_padding(open_tiny, folder_of, seconds):
    loaded = open_tiny()._loaded
    loaded.load(vision=False)
    stock = transformers.Qwen2AudioForConditionalGeneration.from_pretrained(folder_of("qwen2-audio"))
    tensors, positions = loaded.encode(spoken(seconds)).tensors, []
    [layer] = [module for module in loaded._model.modules() if type(module).__name__ == "Qwen2AudioEncoderLayer"]
    layer.fc1.register_forward_pre_hook(lambda _, given: positions.append(given[0].shape[1]))
    with torch.inference_mode():
        assert torch.allclose(loaded._model(**tensors).logits, stock(**tensors).logits[:, -1:], atol=1e-3)
    assert positions == [pytest.approx(50 * seconds, abs=1)]


@pytest.mark.parametrize("name", ["qwen2.5-omni", "qwen3-omni"])
def test_images_change_the_reply_and_the_batch_does_not(open_tiny, name, tmp_path):
    Image.new("RGB", (64, 64), "red").save(tmp_path / "red.png")
    Image.new("RGB", (64, 64), "blue").save(tmp_path / "blue.png")
    Image.new("L", (64, 130)).save(tmp_path / "tall.png")
    questions = [
        Request("색?", language="ko", max_tokens=8, images=[tmp_path / f"{image}.png"])
        for image in ("red", "blue", "tall")
    ]
    together = replies(open_tiny(name), questions)
    assert together[0][0] != together[1][0]
    assert together == replies(open_tiny(name, batch_size=1), questions)


@pytest.mark.parametrize(
    ("name", "seconds", "tokens_a_second"),
    [("qwen2.5-omni", 304, 25), ("qwen3-omni", 34, 13), ("audio-flamingo-3", 34, 25), ("voxtral", 60, 12.5)],
)
def test_a_long_clip_reaches_the_prompt_whole(open_tiny, name, seconds, tokens_a_second):
    encoded = open_tiny(name)._loaded._family.encode(Request(None), tone(seconds), [])
    assert 0 < encoded["input_ids"].shape[1] - seconds * tokens_a_second < 80


@pytest.mark.parametrize("name", ["qwen2-audio", "gemma-3n"])
def test_a_clip_that_the_processor_would_cut_fails(open_tiny, name):
    too_long, longest = outcomes(open_tiny(name, max_seconds=60), [spoken(30.5), spoken(30)])
    assert "cannot hear more than 30 s" in str(too_long)
    assert not isinstance(longest, CallFailed)


def test_a_bad_question_fails_alone(open_tiny, tmp_path):
    def broken():
        raise CallFailed("damaged")

    (tmp_path / "a.png").write_text("not an image")
    questions = [
        replace(spoken(1), sound=Mock(side_effect=broken, seconds=1)),
        spoken(0.01),
        Request("word " * 500, language="en", max_tokens=8),
        Request("What?", language="en", max_tokens=8, images=[tmp_path / "a.png"]),
        spoken(1, text="Text may spell <|AUDIO|> or <|im_end|>."),
    ]
    *failures, fine = outcomes(open_tiny(), questions)
    causes = ["damaged", "less than 0.1 s", "do not fit the 2,048 tokens", "image cannot be read"]
    assert [cause in str(failure) for cause, failure in zip(causes, failures, strict=True)] == [True] * 4
    assert fine.prompt_tokens > 25 + len(questions[-1].text)


def test_a_reply_is_cut_off_only_without_an_end_token(open_tiny, folder_of, tmp_path):
    [endless] = outcomes(open_tiny(), [spoken(1)])
    assert (endless.cut_off, endless.reply_tokens) == (True, 8)
    folder = shutil.copytree(folder_of("qwen2-audio"), tmp_path / "model")
    (folder / "generation_config.json").write_text(json.dumps({"eos_token_id": list(range(288))}))
    [ended] = outcomes(open_tiny(model=str(folder)), [spoken(1)])
    assert (ended.text, ended.cut_off, ended.reply_tokens) == ("", False, 1)


def test_the_end_of_the_context_cuts_each_reply_of_a_batch(open_tiny):
    model = open_tiny()
    model._loaded.load(vision=False)
    questions = [Request("word " * count, language="ko", max_tokens=24_576) for count in (1, 3)]
    context = model._loaded._context = model._loaded.encode(questions[1]).tokens + 4
    found = replies(model, questions)
    assert [(prompt + reply, cut) for _, prompt, reply, cut in found] == [(context, True)] * 2
    assert found == [replies(model, [question])[0] for question in questions]


@pytest.mark.parametrize("name", SPEECH_MODELS)
def test_logits_are_computed_for_the_last_position_alone(open_tiny, monkeypatch, name):
    model, questions, positions = open_tiny(name), [spoken(2), spoken(3.5, text="왜?")], set()
    model._loaded.load(vision=False)
    model._loaded._model.lm_head.register_forward_hook(lambda _, __, logits: positions.add(logits.shape[1]))
    found = replies(model, questions)
    assert positions == {1}
    monkeypatch.setattr(generation, "_last_position", lambda *_: None)
    assert found == replies(open_tiny(name), questions)


def test_no_kernel_is_fetched_from_the_hub(open_tiny, monkeypatch):
    asked = []
    monkeypatch.setattr(transformers.PreTrainedModel, "set_use_kernels", lambda _, use, *__: asked.append(use))
    open_tiny()._loaded.load(vision=False)
    assert asked == [False]


def test_a_batch_that_runs_out_of_memory_is_halved(open_tiny, monkeypatch):
    questions = [spoken(seconds) for seconds in (1, 2, 3, 4)]
    expected, generate, sizes = replies(open_tiny(), questions), LoadedModel._generate, []

    def small_gpu(self, batch):
        sizes.append(len(batch))
        if len(batch) > 2:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return generate(self, batch)

    monkeypatch.setattr(LoadedModel, "_generate", small_gpu)
    assert replies(open_tiny(), questions) == expected
    assert sizes == [4, 2, 2]


def test_a_processor_that_ignores_the_audio_stops_the_run(open_tiny, monkeypatch):
    def text_only(self, text, **_):
        return self.tokenizer(text, return_tensors="pt")

    monkeypatch.setattr(transformers.Qwen2AudioProcessor, "__call__", text_only)
    with pytest.raises(ModelUnavailable, match="left the audio out"):
        replies(open_tiny(), [spoken(1)])


def test_a_model_that_ignores_the_audio_stops_the_run(open_tiny, monkeypatch):
    def deaf(self, input_ids, **_):
        return torch.cat([input_ids, input_ids], dim=1)

    monkeypatch.setattr(transformers.Qwen2AudioForConditionalGeneration, "generate", deaf)
    with pytest.raises(ModelUnavailable, match="heard nothing"):
        outcomes(open_tiny(), [spoken(1)])


def test_a_checkpoint_that_lacks_tensors_is_refused(open_tiny, folder_of, tmp_path):
    path = shutil.copytree(folder_of("qwen2-audio"), tmp_path / "model") / "model.safetensors"
    save_file({name: tensor.clone() for name, tensor in load_file(path).items() if "audio" not in name}, path)
    with pytest.raises(BadInput, match=r"lacks \d+ tensors"):
        outcomes(open_tiny(model=str(path.parent)), [spoken(1)])


def test_remote_code_needs_the_users_word(open_tiny):
    with pytest.raises(BadInput, match="--trust-remote-code"):
        open_tiny(remote_code=True)


def test_a_mistyped_decoding_setting_is_refused(open_tiny):
    with pytest.raises(BadInput, match="Did you mean 'temperature'"):
        outcomes(open_tiny(decoding={"temprature": 0.2}), [spoken(1)])


def test_changed_weights_change_the_identity(open_tiny, folder_of, tmp_path):
    folder = shutil.copytree(folder_of("qwen2-audio"), tmp_path / "model")
    before = open_tiny(model=str(folder)).identity
    assert open_tiny(model=str(folder)).identity == before
    (folder / "model.safetensors").write_bytes(b"other")
    assert open_tiny(model=str(folder)).identity != before
