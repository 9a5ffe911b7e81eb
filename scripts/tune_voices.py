"""Tune the embedded voice for Korean. docs/voices.md gives the method and the commands that made the bundled vectors.

start     blend the makers' vectors as `kokoro.yaml` says, with no Korean tuning
stand-in  render some sentences, and fit the vocoder's stand-in to all that were rendered so far
compare   print the loss under each change to `kokoro.yaml` that a file of alternatives lists
descend   tune each Korean sound's embedding and duration by gradient
pace      give every voice the same rate in both languages
"""

import argparse
import itertools
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from voice_tuning.hearing import Example, Listener
from voice_tuning.studio import Sentence, Studio, descend, on_all_cores

from kspeech.audio.voices import Delivery, Unsayable, Voice
from kspeech.audio.voices.kokoro.graphs import MODEL_FILES, Floats, Graphs
from kspeech.audio.voices.kokoro.reading import phones_of, plan_reading, planned_rate
from kspeech.audio.voices.kokoro.tuning import (
    STYLE_LENGTHS,
    KokoroSettings,
    Tuning,
    is_held_out,
    read_settings,
    read_tuning,
)
from kspeech.audio.voices.pieces import sayable
from kspeech.files import read_text
from kspeech.files.tables import read_rows
from kspeech.records import LANGUAGES, Language
from kspeech.runtime.local.weights import Weights
from kspeech.settings import load_profile, read_yaml
from kspeech.spoken import spoken_form

_OWN_SENTENCES = Path(__file__).parent / "voice_tuning" / "sentences.txt"
_FIRST_EPOCHS, _LATER_EPOCHS = 40, 12
_FIRST_PACE = 0.95
_LONGEST = 32
_WATCHED = 12
"""Sentences that the descent never sees, on which `compare` measures."""


def sentences_of(corpus: Path, language: Language) -> list[Sentence]:
    texts = sorted({row.values["text"] for row in read_rows(corpus / "metadata.csv", ["text"])})
    random.Random(0).shuffle(texts)
    if language == "ko":
        own = [line for line in read_text(_OWN_SENTENCES).splitlines() if not line.startswith("#")]
        texts = [text for text in texts if not is_held_out(text) and len(text) <= _LONGEST] + own * 2
    sentences = []
    for text in texts:
        try:
            sentences.append(Sentence(text, sayable(spoken_form(text, language).text, language)))
        except Unsayable as problem:
            print(f"Left out {text!r}: {problem}")
    return sentences


def blended_styles(settings: KokoroSettings, makers: Path) -> dict[str, Floats]:
    def blend(weights: dict[str, float]) -> Floats:
        packs = [np.fromfile(makers / f"{name}.bin", np.float32).reshape(-1, 256) for name in weights]
        return np.average(packs, 0, list(weights.values()))[np.array(STYLE_LENGTHS) - 1].astype(np.float32)

    return {
        f"{name}/{language}": np.hstack([blend(parts.timbre)[:, :128], blend(parts.prosody[language])[:, 128:]])
        for name, parts in settings.blends.items()
        for language in LANGUAGES
    }


def set_paces(tuning: Tuning, graphs: Graphs, sentences: Sequence[Sentence], language: Language) -> None:
    """Give every voice the same rate."""

    def rate(text: str, voice: Voice) -> float:
        reading = plan_reading(text, phones_of(text, language, tuning), language, Delivery(voice), tuning, graphs)
        return planned_rate(text, language, reading.prosody)

    for voice in tuning.settings.voices:
        rates = on_all_cores(rate, [sentence.spoken for sentence in sentences], itertools.repeat(voice))
        tuning.paces[f"{voice.name}/{language}"] *= tuning.settings.rate / float(np.mean(rates))


def fit_stand_in(studio: Studio, tuning: Tuning, sentences: Sequence[Sentence], work: Path) -> None:
    def render(sentence: Sentence, voice: Voice) -> tuple[Example, float, float, float]:
        reading = studio.reading(sentence, voice, tuning)
        example = studio.example(reading, reading.samples(studio.graphs))
        guess = studio.stand_in(example.features, example.pitch, example.timbre)
        real, guessed = (studio.listener.loss(mel, sentence.target).item() for mel in (example.mel, guess))
        return example, real, guessed, studio.stand_in.error(example).item()

    rendered = on_all_cores(render, sentences, itertools.cycle(tuning.settings.voices))
    examples, (real, guessed, error) = [row[0] for row in rendered], np.mean([row[1:] for row in rendered], axis=0)
    print(f"Loss through the real vocoder: {real:.3f}")
    if (work / "examples.pt").exists():
        print(f"Through the earlier stand-in, which was {error:.1f} dB off: {guessed:.3f}")
        with torch.serialization.safe_globals([Example]):
            examples += torch.load(work / "examples.pt")
    torch.save(examples, work / "examples.pt")
    epochs = _FIRST_EPOCHS if len(examples) == len(sentences) else _LATER_EPOCHS
    print(f"The stand-in fits {len(examples)} sentences to {studio.stand_in.fit(examples, epochs):.1f} dB")
    torch.save(studio.stand_in.state_dict(), work / "stand-in.pt")


def _merged(values: Any, change: Any) -> Any:
    """Mappings are merged, down to the weights of a blend, which are replaced."""
    if not isinstance(change, dict) or not change.keys() <= values.keys() or any("_" in key[2:3] for key in change):
        return change
    return values | {key: _merged(values[key], value) for key, value in change.items()}


def compare(studio: Studio, tuning: Tuning, sentences: Sequence[Sentence], changes: list[Any], makers: Path) -> None:
    def losses(change: dict[str, Any]) -> np.ndarray:
        settings = KokoroSettings.model_validate(_merged(tuning.settings.model_dump(), change))
        changed = replace(tuning, settings=settings, styles=blended_styles(settings, makers))

        def loss(sentence: Sentence, voice: Voice) -> float:
            reading = studio.reading(sentence, voice, changed, settings.rate / tuning.settings.rate)
            return studio.listener.loss(studio.mel(reading), sentence.target).item()

        return np.array(on_all_cores(loss, sentences, itertools.cycle(settings.voices)))

    base = losses({})
    print(f"{base.mean():.3f} as it is", flush=True)
    for change in changes:
        differences = losses(change) - base
        print(f"{differences.mean():+.3f} ± {differences.std() / len(base) ** 0.5:.3f} {change}", flush=True)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stage", choices=["start", "stand-in", "compare", "descend", "pace"])
    parser.add_argument("work", type=Path, help="a folder with a copy of kokoro.yaml, where kokoro.npz is written")
    parser.add_argument(
        "--korean", type=Path, required=True, help="a Common Voice corpus folder; only its text is read"
    )
    parser.add_argument("--english", type=Path, required=True, help="the same in English, to set the pace")
    parser.add_argument("--makers", type=Path, required=True, help="the `voices` folder of the npm package kokoro-js")
    parser.add_argument("--listener", default="openai/whisper-base")
    parser.add_argument("--alternatives", type=Path, help="compare: a YAML list of changes")
    parser.add_argument("--count", type=int, default=48, help="sentences to render, or steps to descend")
    parser.add_argument("--rates", type=float, nargs=2, default=(0.05, 0.01), help="the first and the last step size")
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    given = _arguments()
    random.seed(given.seed)
    torch.manual_seed(given.seed)
    torch.set_num_threads(1)
    settings, korean = read_settings(given.work), sentences_of(given.korean, "ko")
    watched, taught = korean[:_WATCHED], korean[_WATCHED:]
    if given.stage == "start":
        styles = blended_styles(settings, given.makers)
        Tuning(settings, styles, dict.fromkeys(styles, _FIRST_PACE), {}, {}).save_vectors(given.work)
        return
    tuning = read_tuning(given.work)
    tuning.styles = blended_styles(settings, given.makers)
    graphs = Graphs(Weights(load_profile("cpu-kokoro").voice.model, settings.revision, MODEL_FILES))
    if given.stage == "pace":
        set_paces(tuning, graphs, watched, "ko")
        set_paces(tuning, graphs, sentences_of(given.english, "en")[:_WATCHED], "en")
    else:
        studio = Studio(graphs, Listener(given.listener))
        if (given.work / "stand-in.pt").exists():
            studio.stand_in.load_state_dict(torch.load(given.work / "stand-in.pt"))
        if given.stage == "stand-in":
            fit_stand_in(studio, tuning, random.sample(taught, given.count), given.work)
        elif given.stage == "compare":
            compare(studio, tuning, watched, read_yaml(given.alternatives), given.makers)
        else:
            descend(studio, tuning, taught, given.count, given.rates)
            compare(studio, tuning, watched, [], given.makers)
    tuning.save_vectors(given.work)


if __name__ == "__main__":
    main()
