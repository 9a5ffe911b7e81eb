"""`kspeech eval` on local models beside stock transformers, one item at a time. Both are timed as whole processes.

    python -m benchmarks.local_models COMMON_VOICE_KO [--items 16] [--models cascade qwen2-audio]

The cascade answers KMMAU word-order questions with its real weights. Qwen2-Audio is its architecture at full width and
a sixteenth of its depth and vocabulary, with random weights, and replies to the same clips with no text beside them.
"""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.timing import KSPEECH, cache_with_only_models, show, timed
from kspeech.files.tables import read_rows

MAX_TOKENS = {"cascade": 8, "qwen2-audio": 48}
SCALE = 16
STOCK = (KSPEECH[0], "-m", "benchmarks.stock_transformers")


def write_qwen2_audio(folder):
    import torch
    import transformers

    from tests.support.tiny_models import QWEN_TOKENS, byte_tokenizer

    tokenizer = byte_tokenizer(**QWEN_TOKENS)
    tokenizer.add_tokens([f"<{number}>" for number in range(156_032 // SCALE - len(tokenizer))])
    features = transformers.WhisperFeatureExtractor(feature_size=128)
    transformers.Qwen2AudioProcessor(features, tokenizer).save_pretrained(folder)
    text = {"model_type": "qwen2", "num_hidden_layers": 32 // SCALE, "intermediate_size": 11_008}
    config = transformers.Qwen2AudioConfig(
        audio_config={"encoder_layers": 32 // SCALE},
        text_config=text | {"vocab_size": len(tokenizer), "eos_token_id": tokenizer.eos_token_id},
        audio_token_index=tokenizer.audio_token_id,
    )
    torch.manual_seed(0)
    transformers.Qwen2AudioForConditionalGeneration(config).save_pretrained(folder)


def without_text(bench):
    items = [row.values for row in read_rows(bench / "items.jsonl")]
    kept = ("id", "language", "task", "family", "audio")
    lines = [json.dumps({key: item[key] for key in kept} | {"scorer": "refusal"}) for item in items]
    (bench / "items.jsonl").write_text("\n".join(lines))


def column(path, name):
    return {row.values["id"]: row.values[name] for row in read_rows(path)}


def compare(model, corpus, items, folder):
    bench, weights, budget = folder / "bench", folder / "weights", MAX_TOKENS[model]
    questions = ("--bench", "kmmau", "--corpus", corpus, "--tasks", "word_order", "--limit", items, "--seed", 7)
    timed(*KSPEECH, "build", *questions, "--out", bench)
    ask = (*KSPEECH, "eval", "--model", model, "--profile", "cpu", "--bench", bench, "--max-tokens", budget)
    if model == "cascade":
        timed(*ask, "--limit", 1, "--out", folder / "converting")
    else:
        write_qwen2_audio(weights)
        without_text(bench)
        ask += ("--weights", weights)
    ours = timed(*ask, "--out", folder / "ours", cache=cache_with_only_models(folder)).seconds
    built = len(column(bench / "items.jsonl", "id"))
    for dtype in stock_dtypes():
        replies = folder / f"{dtype}.jsonl"
        theirs = timed(*STOCK, bench, budget, dtype, replies, *[weights] * weights.exists()).seconds
        timed(*KSPEECH, "score", "--bench", bench, "--replies", replies, "--out", folder / dtype)
        agreed = agreement(model, folder / "ours", folder / dtype)
        figure = f"{ours:.0f} s, stock in {dtype} {theirs:.0f} s: {theirs / ours:.1f}x; {agreed}"
        show(f"Local model, {model}, {built} items", figure, "3x", theirs >= 3 * ours)


def agreement(model, *runs):
    if model != "cascade":
        return f"the same reply to {alike(runs, 'replies.jsonl', 'reply')}"
    right = [sum(column(run / "scores.jsonl", "score").values()) for run in runs]
    return f"{right[0]:.0f} and {right[1]:.0f} right, the same answer to {alike(runs, 'scores.jsonl', 'extracted')}"


def alike(runs, file, field):
    first, second = (column(run / file, field) for run in runs)
    return sum(first[name] == second[name] for name in first)


def stock_dtypes():
    """bfloat16 is the faster of the two only on a CPU that has instructions for it."""
    cpu = Path("/proc/cpuinfo")
    return ["float32", *["bfloat16"] * (cpu.exists() and "_bf16" in cpu.read_text())]


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--items", type=int, default=16)
    parser.add_argument("--models", nargs="+", choices=MAX_TOKENS, default=list(MAX_TOKENS))
    options = parser.parse_args(arguments)
    for model in options.models:
        with tempfile.TemporaryDirectory() as scratch:
            compare(model, options.corpus, options.items, Path(scratch))


if __name__ == "__main__":
    main()
