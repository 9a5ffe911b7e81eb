"""A speech model run by vLLM inside this process."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import Any

from kspeech.audio.sound import MAX_SECONDS
from kspeech.errors import BadInput, CallFailed, ModelUnavailable, needs_extra
from kspeech.evals.models.in_process import InProcessModel
from kspeech.evals.models.interface import Answered
from kspeech.evals.models.served import messages_of
from kspeech.runtime.text_models import Request
from kspeech.runtime.text_models.completion import Completion, ending_of

_WAVE = 256
"""vLLM batches within a wave, and its replies are saved when the wave ends."""

_MOST_AUDIO_BYTES = 2**32
_AUDIO_LIMITS = {
    "VLLM_MAX_AUDIO_DECODE_DURATION_S": MAX_SECONDS,
    "VLLM_MAX_AUDIO_CLIP_FILESIZE_MB": _MOST_AUDIO_BYTES // 2**20,
    "VLLM_MAX_AUDIO_DECODE_BYTES": _MOST_AUDIO_BYTES,
    "VLLM_MAX_MEDIA_REQUEST_DECODE_BYTES": _MOST_AUDIO_BYTES,
    "VLLM_MAX_MEDIA_PREPROCESSING_BYTES": _MOST_AUDIO_BYTES,
}
"""vLLM's own, such as 600 s and 25 MB, guard a public server, and refuse the longest published clips."""
_MISTRAL_TENSORS = "consolidated*.safetensors"

type Asked = tuple[Request, list[dict[str, Any]]]


class VllmModel(InProcessModel):
    """The entry's `options` go to `vllm.LLM`, and its `decoding` to `vllm.SamplingParams`."""

    def ask(self, requests: Iterable[Request]) -> Iterator[Answered]:
        for batch in self.batches(requests):
            wave: list[Asked] = []
            for request in batch:
                try:
                    wave.append((request, messages_of(request)))
                except CallFailed as failure:
                    yield request, failure
            if wave:
                yield from self._answers(wave)

    def batches(self, requests: Iterable[Request]) -> Iterator[Sequence[Request]]:
        return batched(requests, _WAVE)

    def _answers(self, wave: Sequence[Asked]) -> Iterator[Answered]:
        """vLLM withdraws a whole wave when it refuses one prompt, so such a wave is halved until that one is alone."""
        engine, started = self._engine, time.monotonic()
        settings = [self._sampling(request) for request, _ in wave]
        try:
            outputs = engine.chat([messages for _, messages in wave], settings, use_tqdm=False)
        except (ValueError, self._vllm.exceptions.VLLMClientError) as error:
            if len(wave) == 1:
                yield wave[0][0], CallFailed(f"vLLM refused this question: {error}")
            else:
                yield from self._answers(wave[: len(wave) // 2])
                yield from self._answers(wave[len(wave) // 2 :])
        except (RuntimeError, self._vllm.exceptions.VLLMServerError) as error:
            raise ModelUnavailable(f"vLLM stopped: {error}") from error
        else:
            seconds = round(time.monotonic() - started, 3)
            for (request, _), output in zip(wave, outputs, strict=True):
                yield request, _outcome(output, seconds)

    def _sampling(self, request: Request) -> Any:
        try:
            return self._vllm.SamplingParams(**{"temperature": 0} | self._entry.decoding, max_tokens=request.max_tokens)
        except (TypeError, ValueError, self._vllm.exceptions.VLLMClientError) as error:
            raise BadInput(f"The `decoding` of model '{self._entry.name}' is not valid: {error}") from error

    @cached_property
    def _engine(self) -> Any:
        vllm, folder = self._vllm, self._folder()
        settings = {
            "limit_mm_per_prompt": {"audio": 1, "video": 0, **({} if self._entry.vision else {"image": 0})},
            **({"max_num_seqs": self._model_options.batch_size} if self._model_options.batch_size else {}),
            **self._entry.options,
            "trust_remote_code": self._model_options.trust_remote_code,
        }
        try:
            return vllm.LLM(str(folder), **settings)
        except (TypeError, ValueError, RuntimeError, vllm.exceptions.VLLMError) as error:
            raise ModelUnavailable(f"vLLM could not start {self._entry.model}: {error}") from error

    def _folder(self) -> Path:
        """vLLM reads Voxtral only in Mistral's own format, which its repositories hold beside that of transformers."""
        if self._weights.model_type != "voxtral":
            return self._weights.folder
        folder = self._weights.in_format(_MISTRAL_TENSORS).folder
        if not any(folder.glob(_MISTRAL_TENSORS)):
            raise BadInput(
                f"{self._weights.name} has no {_MISTRAL_TENSORS}, which vLLM needs. Use `backend: transformers`."
            )
        return folder

    @cached_property
    def _vllm(self) -> Any:
        os.environ["VLLM_NO_USAGE_STATS"] = "1"
        for name, value in _AUDIO_LIMITS.items():
            os.environ.setdefault(name, str(value))
        with needs_extra("vllm", "The vLLM back end"):
            import vllm.exceptions
        return vllm


def _outcome(output: Any, seconds: float) -> Completion | CallFailed:
    reply = output.outputs[0]
    try:
        ending = ending_of(reply.finish_reason or "unfinished")
    except CallFailed as failure:
        return failure
    return Completion(reply.text.strip(), ending, len(output.prompt_token_ids), len(reply.token_ids), seconds)
