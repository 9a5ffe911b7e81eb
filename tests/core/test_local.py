import os
import shutil

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from kspeech.errors import BadInput, CallFailed
from kspeech.runtime.local.batches import in_batches
from kspeech.runtime.local.checkpoint import Checkpoint
from kspeech.runtime.local.graph import Graph, int8_weight
from kspeech.runtime.local.sessions import open_session
from kspeech.runtime.local.torch_models import load_model
from kspeech.runtime.local.weights import Weights
from tests.support.tiny_models import text_model


@settings(max_examples=30)
@given(st.integers(0, 2**32 - 1), st.sampled_from([48, 64, 384]), st.sampled_from([0, 1e-6, 1, 500]))
def test_no_pair_of_int8_weights_can_overflow_sixteen_bits(seed, width, scale):
    integers, scales = int8_weight(np.random.default_rng(seed).standard_t(2, (70, width)) * scale)
    assert np.abs(integers[::2].astype(int) + integers[1::2]).max() * 255 < 2**15
    assert (scales > 0).all()


def test_an_int8_product_is_close_despite_outliers_and_ignores_other_rows(tmp_path):
    random = np.random.default_rng(0)
    weight, bias, rows = (random.standard_normal(shape, np.float32) for shape in [(100, 256), 100, (5, 256)])
    rows[0, 7], rows[1], rows[2] = 60, rows[1] * 1000, 0
    with Graph(tmp_path / "product.onnx") as graph:
        graph.output("out", graph.linear(graph.input("rows", np.float32, ["rows", 256]), weight, bias))
    session = open_session(tmp_path / "product.onnx")
    [result], expected = session.run(None, {"rows": rows}), rows @ weight.T + bias
    assert (np.linalg.norm(result - expected, axis=1) < 0.02 * np.linalg.norm(expected, axis=1)).all()
    assert session.run(None, {"rows": rows[3:4]})[0].tolist() == result[3:4].tolist()


def test_an_interrupted_conversion_leaves_nothing_and_a_finished_one_is_kept(tmp_path):
    (tmp_path / "config.json").write_text("{}")

    def interrupted(target):
        (target / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Weights(str(tmp_path)).converted("form", interrupted)
    folder = Weights(str(tmp_path)).converted("form", lambda target: (target / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]
    assert Weights(str(tmp_path)).converted("form", interrupted) == folder
    (tmp_path / "config.json").write_text('{"changed": true}')
    assert Weights(str(tmp_path)).converted("form", lambda target: None) != folder


@pytest.mark.parametrize("name", ["model.safetensors", "onnx/model.onnx"])
def test_a_folders_version_follows_its_content_alone(tmp_path, name):
    def version(folder):
        return Weights(str(folder), files=["onnx/model.onnx"]).version

    (tmp_path / "a" / "onnx").mkdir(parents=True)
    (file := tmp_path / "a" / name).write_bytes(b"one")
    copy = shutil.copytree(tmp_path / "a", tmp_path / "b", copy_function=shutil.copyfile)
    (copy / "optimizer.pt").write_bytes(b"state")
    assert version(tmp_path / "a") == version(copy)
    before = file.stat()
    file.write_bytes(b"two")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert version(tmp_path / "a") != version(copy)


def test_a_missing_folder_or_damaged_weights_are_bad_input(tmp_path):
    with pytest.raises(BadInput, match="neither a folder nor a hub id"):
        _ = Weights(str(tmp_path / "absent")).version
    (tmp_path / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(BadInput, match="damaged"):
        Checkpoint(tmp_path)


@given(st.lists(st.integers(1, 12)), st.integers(1, 9))
def test_every_job_is_answered_once_however_memory_runs_out(jobs, size):
    def call(batch):
        if sum(batch) > 10:
            raise RuntimeError("CUDA out of memory")
        return [-job for job in batch]

    outcomes = [(job, None if isinstance(out, CallFailed) else out) for job, out in in_batches(call, jobs, size)]
    assert outcomes == [(job, -job if job <= 10 else None) for job in jobs]


def test_other_errors_are_not_taken_for_lack_of_memory():
    def call(batch):
        raise RuntimeError("shapes differ")

    with pytest.raises(RuntimeError, match="shapes differ"):
        list(in_batches(call, [1, 2], 2))


@pytest.mark.parametrize("shape", [(1, 1), (5, 1), (2, 9), (3, 50)])
def test_a_wide_model_on_the_cpu_gives_the_stock_logits(tmp_path, shape):
    wide = {"hidden_size": 512, "intermediate_size": 1024, "num_hidden_layers": 1, "attention_bias": True}
    folder = text_model(tmp_path, "llama", **wide)
    ours = load_model(transformers.AutoModelForCausalLM, Weights(str(folder)), "cpu")
    stock = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    tokens = torch.randint(256, shape, generator=torch.Generator().manual_seed(0))
    with torch.inference_mode():
        assert torch.allclose(ours(tokens).logits, stock(tokens).logits, atol=1e-4)
