"""kspeech's recognizer beside faster-whisper (int8, greedy) and openai-whisper, on the same weights and clips.

    python -m benchmarks.recognition KOREAN_CORPUS ENGLISH_CORPUS [--clips 24] [--reference-clips 6] [--keep FILE]

The engines take turns on each clip. Loading is not timed, and no transcript comes from the cache.
"""

import argparse
import json
import os
import random
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from kspeech.audio.recognition import Speech
from kspeech.audio.recognition.cached import windows_of
from kspeech.audio.recognition.listeners import ENGINES
from kspeech.audio.sound import SPEECH_RATE
from kspeech.builder.corpora import read_corpora
from kspeech.builder.corpora.utterance import Utterance
from kspeech.error_rates import Errors, character_errors
from kspeech.files import write_text
from kspeech.runtime.local.weights import Weights
from kspeech.settings import look_up

OURS, FASTER, REFERENCE = "onnx", "faster-whisper", "openai-whisper"
ENGLISH_EVERY = 4


@cache
def load(engine: str, model: str) -> Callable[[Speech], str]:
    weights = Weights(model)
    if engine == FASTER:
        return load_faster_whisper(weights)
    listener = look_up(ENGINES, engine, "engine")(weights, "cpu")

    def transcribe(speech: Speech) -> str:
        windows = [Speech(window, speech.language) for window in windows_of(speech.sound)]
        return " ".join(heard.text for heard in listener.listen(windows))

    return transcribe


def load_faster_whisper(weights: Weights) -> Callable[[Speech], str]:
    from faster_whisper import WhisperModel

    def convert(target: Path) -> None:
        from ctranslate2.converters import TransformersConverter

        files = ["tokenizer.json", "preprocessor_config.json"]
        converter = TransformersConverter(str(weights.folder), copy_files=files)
        converter.convert(str(target), quantization="int8", force=True)

    folder = weights.converted("ctranslate2", convert)
    model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=os.process_cpu_count())

    def transcribe(speech: Speech) -> str:
        # Without timestamps or retries at other temperatures, it makes exactly one pass: its fastest setting.
        segments, _ = model.transcribe(
            speech.sound.samples, language=speech.language, beam_size=1, temperature=0, without_timestamps=True
        )
        return " ".join(segment.text.strip() for segment in segments)

    return transcribe


def sample(korean: Path, english: Path, clips: int) -> list[tuple[Utterance, Speech]]:
    pools = {}
    for language, folder in (("ko", korean), ("en", english)):
        utterances = list(read_corpora([folder], language).utterances)
        pools[language] = iter(random.Random(1).sample(utterances, len(utterances)))
    languages = ["ko" if place % ENGLISH_EVERY else "en" for place in range(1, clips + 1)]
    chosen = [(next(pools[language]), language) for language in languages]
    return [(utterance, Speech(utterance.sound(SPEECH_RATE), language)) for utterance, language in chosen]


def measure(engine: str, model: str, utterance: Utterance, speech: Speech) -> dict[str, Any]:
    transcribe = load(engine, model)
    started = time.perf_counter()
    text = transcribe(speech)
    return {"engine": engine, "clip": utterance.id, "seconds": time.perf_counter() - started, "text": text}


def compare(peer: str, clips: list[tuple[Utterance, Speech]], rows: dict[tuple[str, str], dict[str, Any]]) -> None:
    print(f"{len(clips)} clips, {sum(speech.sound.seconds for _, speech in clips):.0f} s of speech")
    seconds = {}
    for engine in (OURS, peer):
        seconds[engine], errors = 0.0, Errors(0, 0)
        for utterance, speech in clips:
            seconds[engine] += rows[engine, utterance.id]["seconds"]
            errors += character_errors(utterance.text, rows[engine, utterance.id]["text"], speech.language)
        print(f"  {engine:15} {seconds[engine]:7.1f} s   CER {errors.rate:.4f} ({errors.edits}/{errors.length})")
    print(f"  {seconds[peer] / seconds[OURS]:.1f}x {peer}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("korean", type=Path)
    parser.add_argument("english", type=Path)
    parser.add_argument("--model", default="openai/whisper-large-v3-turbo")
    parser.add_argument("--clips", type=int, default=24)
    parser.add_argument("--reference-clips", type=int, default=6, help="how many of them openai-whisper hears too")
    parser.add_argument("--keep", type=Path, help="a file of measurements, so that a run can be continued")
    options = parser.parse_args()

    kept = options.keep.read_text("utf-8").splitlines() if options.keep and options.keep.exists() else []
    rows = {(row["engine"], row["clip"]): row for row in map(json.loads, kept)}
    clips = sample(options.korean, options.english, options.clips)
    for place, (utterance, speech) in enumerate(clips):
        for engine in (OURS, FASTER, REFERENCE) if place < options.reference_clips else (OURS, FASTER):
            if (engine, utterance.id) not in rows:
                rows[engine, utterance.id] = measure(engine, options.model, utterance, speech)
                if options.keep:
                    write_text(
                        options.keep, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows.values())
                    )
    compare(FASTER, clips, rows)
    if options.reference_clips:
        compare(REFERENCE, clips[: options.reference_clips], rows)


if __name__ == "__main__":
    main()
