"""Whisper through transformers: for CUDA, in bf16, with clips of like lengths decoded together."""

from collections.abc import Sequence

import torch
import transformers

from kspeech.audio.recognition.decoding import Vocabulary, token_budget
from kspeech.audio.recognition.speech import Heard, Speech
from kspeech.audio.sound import SPEECH_RATE
from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.records import Device
from kspeech.runtime.local.batches import in_batches
from kspeech.runtime.local.torch_models import load_model
from kspeech.runtime.local.weights import Weights

_BATCH_SIZE = 32


class TorchWhisper:
    def __init__(self, weights: Weights, device: Device) -> None:
        self._model = load_model(transformers.WhisperForConditionalGeneration, weights, device)
        self._features = transformers.WhisperFeatureExtractor(feature_size=weights.config["num_mel_bins"])
        self._vocabulary = Vocabulary(weights.folder)
        self._device = device

    def listen(self, windows: Sequence[Speech]) -> list[Heard]:
        heard, by_length = {}, sorted(windows, key=lambda window: window.sound.seconds)
        for window, outcome in in_batches(self._hear, by_length, _BATCH_SIZE):
            if isinstance(outcome, CallFailed):
                raise ModelUnavailable("Whisper runs out of memory on one clip. Free the GPU, or use --profile cpu.")
            heard[window] = outcome
        return [heard[window] for window in windows]

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _hear(self, windows: Sequence[Speech]) -> list[Heard]:
        model, vocabulary, samples = self._model, self._vocabulary, [window.sound.samples for window in windows]
        features = self._features(samples, sampling_rate=SPEECH_RATE, return_tensors="pt", device=self._device)
        encoded = model.model.encoder(features.input_features.to(model.device, model.dtype))
        opening = torch.tensor([vocabulary.opening(window.language) for window in windows], device=model.device)
        output = model(encoder_outputs=encoded, decoder_input_ids=opening, use_cache=True)
        no_speech = output.logits[:, 0].float().softmax(dim=1)[:, vocabulary.no_speech].tolist()
        output.logits[:, -1, vocabulary.never_first] = -torch.inf
        budgets = [token_budget(window.sound.seconds) for window in windows]
        said: list[list[tuple[int, float]]] = [[] for _ in windows]
        speaking = list(range(len(windows)))
        while True:
            logits = output.logits[:, -1, : vocabulary.end + 1].float()
            logits[:, vocabulary.never] = -torch.inf
            best = logits.log_softmax(dim=1).max(dim=1)
            steps = list(zip(best.indices.tolist(), best.values.tolist(), strict=True))
            for row in speaking:
                said[row].append(steps[row])
            speaking = [row for row in speaking if steps[row][0] != vocabulary.end and len(said[row]) < budgets[row]]
            if not speaking:
                return list(map(vocabulary.heard, said, no_speech, strict=True))
            output = model(encoder_outputs=encoded, decoder_input_ids=best.indices[:, None], cache=output.cache)
