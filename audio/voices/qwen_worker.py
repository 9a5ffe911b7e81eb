"""Runs in Qwen3-TTS's own environment, without kspeech: a JSON request a line in, a WAV file or an error a line out."""

import base64
import io
import json
import os
import sys
from typing import Any


def _speak(model: Any, request: dict[str, Any]) -> bytes:
    import soundfile

    said = {"text": request["input"], "language": request["language"]}
    if request["task_type"] == "Base":
        reference = {key: request[key] for key in ("ref_audio", "ref_text", "x_vector_only_mode")}
        waves, rate = model.generate_voice_clone(**said, **reference)
    else:
        waves, rate = model.generate_custom_voice(**said, speaker=request["voice"], instruct=request["instructions"])
    file = io.BytesIO()
    soundfile.write(file, waves[0], rate, format="WAV", subtype="FLOAT")
    return file.getvalue()


def main(name: str, device: str) -> None:
    # The package prints as it loads, which would be taken for an answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import torch
    from qwen_tts import Qwen3TTSModel

    precision = torch.bfloat16 if device == "cuda" else torch.float32
    model = Qwen3TTSModel.from_pretrained(name, device_map=device, dtype=precision)
    for request in map(json.loads, sys.stdin.buffer):
        torch.manual_seed(request["seed"])
        try:
            answer = {"wav": base64.b64encode(_speak(model, request)).decode()}
        except (ValueError, RuntimeError) as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
