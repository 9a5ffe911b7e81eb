"""`qwen_worker.py` under another Python, which is sent the pieces of many clips in batches of like lengths."""

import base64
import shutil
import subprocess
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from kspeech.audio.sound import BrokenAudio, Sound, read_sound
from kspeech.audio.voices.qwen_environment import qwen_python
from kspeech.errors import BadInput, CallFailed, KspeechError, ModelUnavailable
from kspeech.records import Device
from kspeech.runtime.local.batches import in_batches, is_out_of_memory
from kspeech.runtime.local.continuous import ContinuousBatcher, gathered
from kspeech.runtime.local.weights import MODEL_FILES, Weights


def qwen_weights(model: str) -> Weights:
    return Weights(model, files=[*MODEL_FILES, "speech_tokenizer/*"])


@dataclass
class _Piece:
    request: dict[str, Any]
    outcome: bytes | KspeechError | None = None

    @property
    def done(self) -> bool:
        return self.outcome is not None


class QwenProcess:
    """The process ends when this one closes its input."""

    def __init__(self, python: str | None, model: str, device: Device, batch_size: int) -> None:
        self._python = python and shutil.which(Path(python).expanduser())
        if python and not self._python:
            raise BadInput(f"There is no {python} to run Qwen3-TTS. Without the option `python`, kspeech makes one.")
        self._weights, self._device = qwen_weights(model), device
        self._batch_size, self._steps = batch_size, ContinuousBatcher(self._step)

    def speech(self, request: dict[str, Any]) -> Sound:
        self._steps.finish(piece := _Piece(request))
        if isinstance(piece.outcome, KspeechError):
            raise piece.outcome
        try:
            return read_sound(piece.outcome or b"")
        except BrokenAudio as problem:
            raise CallFailed(f"Qwen3-TTS answered, but {problem}") from None

    def close(self) -> None:
        """Frees the model's memory."""
        if worker := vars(self).pop("_worker", None):
            worker.communicate()

    def _step(self, waiting: deque[_Piece]) -> None:
        pieces = sorted(gathered(waiting), key=lambda piece: (len(piece.request["input"]), piece.request["input"]))
        try:
            for piece, outcome in in_batches(self._wav_files, pieces, self._batch_size):
                piece.outcome = outcome
        except (ModelUnavailable, BadInput) as stop:
            for piece in pieces:
                piece.outcome = piece.outcome or stop

    def _wav_files(self, batch: Sequence[_Piece]) -> list[bytes | CallFailed]:
        """Out of memory is raised. After any other error the pieces are sent singly, so that one fails alone."""
        answer = self._ask([piece.request for piece in batch])
        if "error" not in answer:
            return list(map(base64.b64decode, answer["wavs"]))
        if is_out_of_memory(error := RuntimeError(answer["error"])):
            raise error
        if len(batch) == 1:
            return [CallFailed(f"Qwen3-TTS failed: {error}")]
        return [outcome for piece in batch for outcome in self._wav_files([piece])]

    def _ask(self, requests: list[dict[str, Any]]) -> Any:
        worker = self._worker
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(orjson.dumps(requests) + b"\n")
            worker.stdin.flush()
            return orjson.loads(worker.stdout.readline())
        except OSError, orjson.JSONDecodeError:
            status = worker.wait()
            raise ModelUnavailable(f"Qwen3-TTS stopped with status {status}. Its own message is above.") from None

    @cached_property
    def _worker(self) -> subprocess.Popen[bytes]:
        model, script = self._weights.folder, Path(__file__).with_name("qwen_worker.py")
        # -I keeps this package's folder, and the user's own packages, off the worker's path.
        command = [str(self._python or qwen_python()), "-I", str(script), str(model), self._device]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=-1)
