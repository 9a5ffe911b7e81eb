"""Runs in Qwen3-TTS's own environment, without kspeech: JSON requests in, WAV files out, a batch to a line."""

import base64
import io
import json
import os
import sys
from typing import Any


def _speak(model: Any, requests: list[dict[str, Any]]) -> list[str]:
    each = {key: [request[key] for request in requests] for key in requests[0]}
    said = {"text": each["input"], "language": each["language"]}
    if requests[0]["task_type"] == "Base":
        reference = {key: each[key] for key in ("ref_audio", "ref_text", "x_vector_only_mode")}
        waves, rate = model.generate_voice_clone(**said, **reference)
    elif requests[0]["task_type"] == "VoiceDesign":
        waves, rate = model.generate_voice_design(**said, instruct=each["instructions"])
    else:
        waves, rate = model.generate_custom_voice(**said, speaker=each["voice"], instruct=each["instructions"])
    return [_wav_file(wave, rate) for wave in waves]


def _wav_file(wave: Any, rate: int) -> str:
    import soundfile

    soundfile.write(file := io.BytesIO(), wave, rate, format="WAV", subtype="FLOAT")
    return base64.b64encode(file.getvalue()).decode()


def main(name: str, device: str) -> None:
    # The package prints as it loads, which would be taken for an answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", USE_HUB_KERNELS="NO")
    import torch
    from qwen_tts import Qwen3TTSModel

    precision = torch.bfloat16 if device == "cuda" else torch.float32
    model = Qwen3TTSModel.from_pretrained(name, device_map=device, dtype=precision)
    for requests in map(json.loads, sys.stdin.buffer):
        torch.manual_seed(requests[0]["seed"])
        try:
            answer: dict[str, Any] = {"wavs": _speak(model, requests)}
        except (ValueError, RuntimeError) as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
