"""A build that stops at approved text."""

import subprocess
import sys

import pytest

import kspeech
from kspeech.errors import BadInput
from tests.support.agents import ScriptedVoice

WITHOUT_VOICES = """
import sys
for name in ("torch", "transformers", "onnxruntime", "openvino", "librosa", "kspeech.audio.render"):
    sys.modules[name] = None
from kspeech.cli import main
main()
"""


def test_approved_text_is_evaluated_and_later_spoken_with_no_new_review(shop, tmp_path):
    assert shop.write("legs", "ice").build(text_only=True).waiting == 2
    shop.approve_all()
    text = shop.build(text_only=True).bench
    assert ([item.audio for item in text.items], ScriptedVoice.said) == ([None] * 4, [])
    assert (text.manifest.options["text_only"], text.manifest.models) == (True, {"agent": "scripted"})

    calls, shop.server.respond = len(shop.server.requests), lambda request: "B"
    kspeech.evaluate("m", shop.out, base_url=shop.server.url, out=tmp_path / "run")
    asked = [request.text for request in shop.server.requests[calls:]]
    assert any("다리가 8개인 동물은" in question for question in asked)
    assert not any("input_audio" in question for question in asked)

    calls, spoken = len(shop.server.requests), shop.build()
    assert (spoken.waiting, len(shop.server.requests)) == (0, calls)
    assert [(item.transcript, item.provenance, bool(item.audio)) for item in spoken.bench.items] == [
        (item.transcript, item.provenance, True) for item in text.items
    ]


@pytest.mark.parametrize("bench", ["kvoicebench", "samples"])
def test_it_needs_no_voice_and_no_extra(shop, bench):
    source = ["--source", shop.write("legs").source, "--base-url", shop.server.url, "--agent-model", "m"]
    options = ["--bench", bench, "--text-only", "--review", "none", "--out", shop.out, *source * (bench != "samples")]
    done = subprocess.run([sys.executable, "-c", WITHOUT_VOICES, "build", *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (shop.out / "items.jsonl").read_text("utf-8").count('"ko"') > 0


@pytest.mark.parametrize("options", [{"bench": "kmmau"}, {"bench": "click", "spoken": True}])
def test_it_is_refused_where_it_would_not_do_what_it_says(tmp_path, options):
    with pytest.raises(BadInput, match="--text-only"):
        kspeech.build(**options, out=tmp_path / "out", text_only=True)
