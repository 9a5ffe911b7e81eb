"""A bench asked one item at a time through stock transformers, with the prompts and budgets that kspeech uses.

    python -m benchmarks.stock_transformers BENCH MAX_TOKENS DTYPE OUT [QWEN2_AUDIO_FOLDER]

Without a folder it is the cascade. DTYPE is float32 or bfloat16.
"""

import json
import sys
from pathlib import Path

import transformers

from kspeech.audio.sound import SPEECH_RATE, read_sound
from kspeech.bench import open_bench
from kspeech.evals.models import read_entry
from kspeech.evals.models.cascade import text_request
from kspeech.evals.prompts import reply_budget, request_for
from kspeech.local.weights import Weights
from kspeech.settings import load_profile

AS_TENSORS = {"add_generation_prompt": True, "tokenize": True, "return_dict": True, "return_tensors": "pt"}


def greedy(model, tokenizer, inputs, budget):
    tokens = model.generate(**inputs, max_new_tokens=budget, do_sample=False)[0, inputs["input_ids"].shape[1] :]
    return tokenizer.decode(tokens, skip_special_tokens=True).strip()


def cascade(dtype):
    profile = load_profile("cpu")
    ears, brain = Weights(profile.recognizer.model).folder, Weights(profile.text_model.model).folder
    whisper = transformers.WhisperForConditionalGeneration.from_pretrained(ears, dtype=dtype)
    processor, tokenizer = (
        transformers.AutoProcessor.from_pretrained(ears),
        transformers.AutoTokenizer.from_pretrained(brain),
    )
    model = transformers.AutoModelForCausalLM.from_pretrained(brain, dtype=dtype)

    def reply(question, samples):
        features = processor(samples, sampling_rate=SPEECH_RATE, return_tensors="pt").input_features
        features = features.to(whisper.dtype)
        tokens = whisper.generate(features, language=question.language, task="transcribe")[0]
        chat = text_request(question, processor.decode(tokens, skip_special_tokens=True).strip())
        messages = chat.messages()
        return greedy(model, tokenizer, tokenizer.apply_chat_template(messages, **AS_TENSORS), chat.max_tokens)

    return reply


def qwen2_audio(folder, dtype):
    processor, systems = transformers.AutoProcessor.from_pretrained(folder), read_entry("qwen2-audio").system
    model = transformers.Qwen2AudioForConditionalGeneration.from_pretrained(folder, dtype=dtype)

    def reply(question, samples):
        system = [{"role": "system", "content": systems[question.language]}] if question.language in systems else []
        text = [{"type": "text", "text": question.text}] if question.text else []
        messages = [*system, {"role": "user", "content": [{"type": "audio", "audio": samples}, *text]}]
        inputs = processor.apply_chat_template(messages, **AS_TENSORS).to(model.dtype)
        return greedy(model, processor.tokenizer, inputs, question.max_tokens)

    return reply


def main(folder, max_tokens, dtype, out, weights=None):
    bench, reply = open_bench(Path(folder)), qwen2_audio(weights, dtype) if weights else cascade(dtype)
    with Path(out).open("w", encoding="utf-8") as replies:
        for item in bench.items:
            question = request_for(item, "audio", reply_budget(item, int(max_tokens)))
            text = reply(question, read_sound(bench.file(item.audio), SPEECH_RATE).samples)
            print(json.dumps({"id": item.id, "reply": text}, ensure_ascii=False), file=replies)


if __name__ == "__main__":
    main(*sys.argv[1:])
