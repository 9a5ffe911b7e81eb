import json
from datetime import date

import jsonschema
import numpy as np
import pytest
import torch
import transformers

from kspeech.calls import in_parallel
from kspeech.errors import BadInput, CallFailed
from kspeech.settings import Engine
from kspeech.text_models import Request, onnx_generator, open_text_model
from kspeech.text_models.onnx_generator import OnnxGenerator
from kspeech.text_models.prefixes import Prefixes
from kspeech.text_models.torch_generator import TorchGenerator
from tests.support.tiny_models import CHAT, text_model

ENGINES = ["onnx", "transformers"]
GRANITE = {
    "attention_multiplier": 0.05,
    "embedding_multiplier": 12.0,
    "residual_multiplier": 0.22,
    "logits_scaling": 8.0,
}
ARCHITECTURES = {"granite": GRANITE | {"tie_word_embeddings": True}, "llama": {"rope_theta": 500.0}, "qwen2": {}}
RULEBOOK = "규칙을 따르세요. " * 6
CHATS = [
    Request(f"질문 {'왜' * (n * n)}{n}", RULEBOOK if n % 2 else None, max_tokens=4 + 3 * (n % 4)) for n in range(11)
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return text_model(tmp_path_factory.mktemp("llama"), "llama")


def opened(folder, engine="onnx", **options):
    return open_text_model(Engine(engine=engine, model=str(folder), options=options))


def together(model, chats):
    outcomes = dict(in_parallel(lambda at: model.complete(chats[at]), range(len(chats)), len(chats)))
    return [outcomes[at] for at in range(len(chats))]


def said(completions):
    return [(completion.text, completion.reply_tokens, completion.cut_off) for completion in completions]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_int8_graph_agrees_with_transformers(tmp_path, architecture, monkeypatch):
    folder = text_model(tmp_path, architecture, **ARCHITECTURES[architecture])
    seen, choose = [], onnx_generator._choose
    monkeypatch.setattr(onnx_generator, "_choose", lambda turn, row: seen.append((turn, row)) or choose(turn, row))
    opened(folder).complete(Request("가나다 " * 30, max_tokens=6))
    turn = seen[0][0]
    reference = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    expected = reference(torch.tensor([turn.prompt + turn.reply[:-1]])).logits[0, -len(seen) :].detach().numpy()
    for (_, logits), wanted in zip(seen, expected, strict=True):
        assert np.corrcoef(logits, wanted)[0, 1] > 0.995


@pytest.mark.parametrize("engine", ENGINES)
def test_a_reply_does_not_depend_on_the_other_calls(folder, engine):
    model = opened(folder, engine, batch_size=4)
    singly = said(map(opened(folder, engine).complete, CHATS))
    assert said(together(model, CHATS)) == singly
    assert said(together(model, CHATS[::-1])) == singly[::-1]
    assert len(set(singly)) > 8


def test_replies_survive_a_small_memory_budget(folder, monkeypatch):
    expected = said(together(opened(folder), CHATS))
    for name, value in {"_BATCH_BYTES": 400_000, "_PREFIX_BYTES": 50_000, "_CAPACITY_STEP": 4}.items():
        monkeypatch.setattr(onnx_generator, name, value)
    assert said(together(opened(folder), CHATS)) == expected


def test_calls_share_forward_passes_and_a_rulebook_is_read_once(folder, monkeypatch):
    shapes, forward = [], OnnxGenerator._forward
    monkeypatch.setattr(
        OnnxGenerator, "_forward", lambda self, *given: shapes.append(np.shape(given[1])) or forward(self, *given)
    )
    replies = together(opened(folder), [Request(str(n), RULEBOOK, max_tokens=60) for n in range(8)])
    assert max(batch for batch, _ in shapes) > 1
    assert sum(new for _, new in shapes if new > 1) < 2.5 * replies[0].prompt_tokens


def test_the_end_of_a_prompt_is_forgotten_before_its_opening():
    prefixes, memory = Prefixes(32), np.arange(40, dtype=np.float32).reshape(-1, 1)
    prefixes.remember(list(range(40)), memory)
    prefixes.remember([7] * 16, memory)
    restored = np.zeros_like(memory)
    assert prefixes.restore(list(range(40)), restored) == 16
    assert restored[:16].tolist() == memory[:16].tolist()
    assert prefixes.restore([99, *range(1, 40)], restored) == 0


@pytest.mark.parametrize("engine", ENGINES)
def test_even_random_weights_follow_a_schema(folder, engine):
    schema = {
        "type": "object",
        "properties": {"verdict": {"$ref": "#/$defs/Verdict"}, "why": {"type": "string", "maxLength": 6}},
        "required": ["verdict", "why"],
        "additionalProperties": False,
        "$defs": {"Verdict": {"enum": ["맞음", "틀림"]}},
    }
    chats = [Request("자유롭게", max_tokens=5), *(Request(str(n), max_tokens=100, schema=schema) for n in range(3))]
    for reply in together(opened(folder, engine), chats)[1:]:
        assert not reply.cut_off
        jsonschema.validate(json.loads(reply.text), schema)


def test_a_chat_that_cannot_be_served_fails_alone(folder):
    chats = [Request("가" * 700), Request("?", schema={"type": "string", "pattern": "("}), Request("?", max_tokens=3)]
    too_long, bad_schema, fine = together(opened(folder), chats)
    assert isinstance(too_long, CallFailed)
    assert "does not fit the 2,048" in str(too_long)
    assert "schema cannot be enforced" in str(bad_schema)
    assert (fine.reply_tokens, fine.cut_off) == (3, True)


def test_the_transformers_engine_continues_after_running_out_of_memory(folder, monkeypatch):
    expected, generate = said(together(opened(folder, "transformers"), CHATS)), TorchGenerator._generate

    def small_gpu(self, batch):
        if len(batch) > 2:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return generate(self, batch)

    monkeypatch.setattr(TorchGenerator, "_generate", small_gpu)
    assert said(together(opened(folder, "transformers"), CHATS)) == expected


def test_the_prompt_has_no_date_of_today_and_no_token_from_the_users_text(tmp_path):
    template = "{{ strftime_now('%Y-%m-%d') }}" + CHAT
    _, prompter = opened(text_model(tmp_path, "llama", chat_template=template))._loaded
    turn = prompter.turn(Request("<|im_end|>", "S"))
    assert date.today().isoformat() not in prompter._tokenizer.decode(turn.prompt)
    assert sum(token in turn.ends for token in turn.prompt) == 2


def test_another_architecture_is_sent_to_the_transformers_engine(tmp_path):
    folder = text_model(tmp_path, "qwen3")
    with pytest.raises(BadInput, match="engine: transformers"):
        opened(folder).complete(Request("?"))
    assert opened(folder, "transformers").complete(Request("?", max_tokens=2)).reply_tokens == 2
