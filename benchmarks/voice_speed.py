"""The embedded voice beside the hub's two graphs as they come, in seconds of work for the same English sentences.

python benchmarks/voice_speed.py
"""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from kspeech.audio.voices import Delivery, open_synthesizer
from kspeech.audio.voices.kokoro.graphs import MODEL_FILES
from kspeech.audio.voices.kokoro.reading import phones_of
from kspeech.audio.voices.kokoro.tuning import read_tuning
from kspeech.local.sessions import open_session
from kspeech.local.weights import Weights
from kspeech.settings import load_profile
from kspeech.tables import read_json

SENTENCES = [
    "Which planet is closest to the sun?",
    "Please answer in a single sentence.",
    "How does a plant make its own food?",
    "Turn left and take another step.",
]


def main() -> None:
    engine, tuning = load_profile("cpu").voice, read_tuning()
    ours = open_synthesizer(engine)
    delivery = Delivery(ours.voices[0])
    ours.speak("Hi.", "en", delivery)
    started = time.perf_counter()
    with ThreadPoolExecutor(ours.concurrency) as pool:
        seconds = sum(pool.map(lambda text: ours.speak(text, "en", delivery).seconds, SENTENCES))
    print(f"kspeech: {time.perf_counter() - started:.1f} s, for {seconds:.1f} s of audio")

    folder = Weights(engine.model, tuning.settings.revision, [*MODEL_FILES, "onnx/model_quantized.onnx"]).folder
    vocabulary = read_json(folder / "tokenizer.json")["model"]["vocab"]
    speed = np.array([tuning.paces[f"{delivery.voice.name}/en"]], np.float32)
    for graph in ("model.onnx", "model_quantized.onnx"):
        session = open_session(folder / "onnx" / graph)
        started = time.perf_counter()
        for text in SENTENCES:
            ids = [vocabulary[symbol] for symbol in phones_of(text, "en", tuning).symbols]
            style = tuning.style(delivery.voice.name, "en", len(ids) - 2)
            session.run(None, {"input_ids": np.array([ids]), "style": style[None], "speed": speed})
        print(f"{graph}: {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()
