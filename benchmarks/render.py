"""`kspeech speak` beside the same voice and then openai-whisper, clip by clip. Both are timed as whole processes.

    python -m benchmarks.render COMMON_VOICE_KO [--items 100] [--peer-items 100]

The sentences are ones that the voice was not tuned on. kspeech also retakes the clips that fail; the peer does not.
With fewer --peer-items, the peer's time per clip is scaled up, and its loading is counted once.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.timing import KSPEECH, cache_with_only_models, show, timed
from kspeech.audio.recognition import Speech
from kspeech.audio.sound import SPEECH_RATE, Sound
from kspeech.audio.voices.kokoro.graphs import MODEL_FILES, SAMPLE_RATE
from kspeech.audio.voices.kokoro.reading import phones_of
from kspeech.audio.voices.kokoro.tuning import is_held_out, read_tuning
from kspeech.audio.voices.pieces import sayable
from kspeech.bench import seeded
from kspeech.error_rates import character_errors
from kspeech.files.tables import read_json, read_rows
from kspeech.runtime.local.sessions import open_session
from kspeech.runtime.local.weights import Weights
from kspeech.settings import load_profile
from kspeech.spoken import spoken_form


def sentences_of(corpus, count):
    texts = sorted({text for row in read_rows(corpus / "metadata.csv") if is_held_out(text := row.values["text"])})
    return seeded("render").sample(texts, count)


def as_the_peer(lines):
    """The hub's graph as it comes, on every core, with kspeech's phonemes, voices and pace."""
    from kspeech.audio.recognition.reference_whisper import ReferenceWhisper

    profile, tuning = load_profile("cpu-kokoro"), read_tuning()
    folder = Weights(profile.voice.model, tuning.settings.revision, MODEL_FILES).folder
    session, vocabulary = open_session(folder / MODEL_FILES[0]), read_json(folder / "tokenizer.json")["model"]["vocab"]
    whisper = ReferenceWhisper(Weights(profile.recognizer.model), "cpu")
    phones_of("준비.", "ko", tuning)
    started = time.perf_counter()
    for place, text in enumerate(lines):
        voice = tuning.settings.voices[place % len(tuning.settings.voices)].name
        symbols = phones_of(sayable(spoken_form(text, "ko").text, "ko"), "ko", tuning).symbols
        feed = {
            "input_ids": np.array([[vocabulary[symbol] for symbol in symbols]]),
            "style": tuning.style(voice, "ko", len(symbols) - 2)[None],
            "speed": np.array([tuning.paces[f"{voice}/ko"]], np.float32),
        }
        sound = Sound(session.run(None, feed)[0].ravel(), SAMPLE_RATE).at_rate(SPEECH_RATE)
        character_errors(text, whisper.listen([Speech(sound, "ko")])[0].text, "ko")
    print(time.perf_counter() - started)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--items", type=int, default=100)
    parser.add_argument("--peer-items", type=int)
    parser.add_argument("--as-the-peer", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args(arguments)
    lines = sentences_of(options.corpus, options.items)
    peer_items = min(options.peer_items or options.items, options.items)
    if options.as_the_peer:
        return as_the_peer(lines[:peer_items])

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        speak = (*KSPEECH, "speak", file := folder / "lines.txt", "--profile", "cpu-kokoro", "--out", folder / "clips")
        file.write_text("모델을 미리 준비합니다.", encoding="utf-8")
        timed(*speak, allowed=(0, 1))
        file.write_text("\n".join(lines), encoding="utf-8")
        ours = timed(*speak, cache=cache_with_only_models(folder), allowed=(0, 1)).seconds
        record = json.loads((folder / "clips" / "speak.json").read_text(encoding="utf-8"))
    sizes = ("--items", options.items, "--peer-items", peer_items)
    peer = timed(sys.executable, "-m", "benchmarks.render", options.corpus, *sizes, "--as-the-peer")
    theirs = peer.seconds + float(peer.output) * (options.items / peer_items - 1)
    figure = (
        f"{ours:.0f} s with {record['retries']['ko']} retakes and {record['rejections']['ko']} rejected, "
        f"the peer {theirs:.0f} s (measured on {peer_items}): {theirs / ours:.1f}x"
    )
    return show(f"Render and check, {options.items} items", figure, "5x", theirs >= 5 * ours)


if __name__ == "__main__":
    main()
