"""A speech model run by vLLM inside this process."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import batched
from typing import Any

from kspeech.audio.sound import MAX_SECONDS
from kspeech.errors import BadInput, CallFailed, ModelUnavailable, needs_extra
from kspeech.evals.models.in_process import InProcessModel
from kspeech.evals.models.interface import Answered, Question
from kspeech.evals.models.served import messages_of
from kspeech.text_models.chat import Completion, ending_of

_WAVE = 256
"""vLLM batches within a wave, and its replies are saved when the wave ends."""

type Asked = tuple[Question, list[dict[str, Any]]]


class VllmModel(InProcessModel):
    """The entry's `options` go to `vllm.LLM`, and its `decoding` to `vllm.SamplingParams`."""

    def ask(self, questions: Iterable[Question]) -> Iterator[Answered]:
        for batch in self.batches(questions):
            wave: list[Asked] = []
            for question in batch:
                try:
                    wave.append((question, messages_of(question)))
                except CallFailed as failure:
                    yield question, failure
            if wave:
                yield from self._answers(wave)

    def batches(self, questions: Iterable[Question]) -> Iterator[Sequence[Question]]:
        return batched(questions, _WAVE)

    def _answers(self, wave: Sequence[Asked]) -> Iterator[Answered]:
        """vLLM withdraws a whole wave when it refuses one prompt, so such a wave is halved until that one is alone."""
        engine, started = self._engine, time.monotonic()
        settings = [self._sampling(question) for question, _ in wave]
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
            for (question, _), output in zip(wave, outputs, strict=True):
                yield question, _outcome(output, seconds)

    def _sampling(self, question: Question) -> Any:
        try:
            return self._vllm.SamplingParams(
                **{"temperature": 0, **self._entry.decoding}, max_tokens=question.max_tokens
            )
        except (TypeError, ValueError, self._vllm.exceptions.VLLMClientError) as error:
            raise BadInput(f"The `decoding` of model '{self._entry.name}' is not valid: {error}") from error

    @cached_property
    def _engine(self) -> Any:
        vllm = self._vllm
        settings = {
            "limit_mm_per_prompt": {"audio": 1, "video": 0, **({} if self._entry.vision else {"image": 0})},
            **({"max_num_seqs": self._access.batch_size} if self._access.batch_size else {}),
            **self._entry.options,
            "trust_remote_code": self._access.trust_remote_code,
        }
        try:
            return vllm.LLM(str(self._weights.folder), **settings)
        except (TypeError, ValueError, RuntimeError, vllm.exceptions.VLLMError) as error:
            raise ModelUnavailable(f"vLLM could not start {self._entry.model}: {error}") from error

    @cached_property
    def _vllm(self) -> Any:
        os.environ["VLLM_NO_USAGE_STATS"] = "1"
        # Its default of 600 s is shorter than the longest published clips.
        os.environ.setdefault("VLLM_MAX_AUDIO_DECODE_DURATION_S", str(MAX_SECONDS))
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
