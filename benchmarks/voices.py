"""How well the embedded voice's first take is understood, on Common Voice sentences that tuning never saw.

    python -m benchmarks.voices COMMON_VOICE_KO [--count 100] [--listeners MODEL...] [--profile FILE]

Clips and transcripts are cached, so an interrupted run continues.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from kspeech.audio.attributes.measure import median_pitch, relative_rate
from kspeech.audio.quality import Checker, Expected
from kspeech.audio.recognition import open_recognizer
from kspeech.audio.render import Renderer
from kspeech.audio.sound import read_sound
from kspeech.builder.corpora import read_corpora
from kspeech.builder.voice_share import errors_of, first_takes
from kspeech.error_rates import Errors
from kspeech.settings import load_profile
from kspeech.spoken import spoken_form


@dataclass(frozen=True)
class Reading:
    text: str
    voice: str
    rendered: Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--listeners", nargs="*", default=["openai/whisper-large-v3-turbo", "openai/whisper-small"])
    parser.add_argument("--profile", default="cpu")
    given = parser.parse_args()
    profile = load_profile(given.profile)
    takes = first_takes(read_corpora([given.corpus], "ko"), given.count, Renderer(profile, check=False))
    readings = [Reading(take.human.text, take.rendered.rendering.voice, take.rendered.path) for take in takes]
    voices, texts = list(dict.fromkeys(each.voice for each in readings)), [each.text for each in readings]
    for listener in given.listeners:
        recognizer = open_recognizer(profile.recognizer.model_copy(update={"model": listener}), profile.device)
        errors = errors_of((read_sound(reading.rendered) for reading in readings), texts, "ko", recognizer)
        total = sum(errors, Errors())
        print(f"{listener}: CER {total.rate:.3f} over {len(errors)} sentences, {total.length} syllables")
        for voice in voices:
            own = (found for found, reading in zip(errors, readings, strict=True) if reading.voice == voice)
            print(f"  {voice}: {sum(own, Errors()).rate:.3f}")
        checks = Checker(recognizer).check([Expected(reading.rendered, reading.text, "ko") for reading in readings])
        print(f"  passed the check: {sum(check.passed for check in checks)}", flush=True)
    for voice in voices:
        sounds = [(read_sound(reading.rendered), reading.text) for reading in readings if reading.voice == voice]
        pitch = median(median_pitch(sound) or 0 for sound, _ in sounds)
        rate = median(relative_rate(sound, spoken_form(text, "ko").text, "ko") or 0 for sound, text in sounds)
        print(f"{voice}: median pitch {pitch:.0f} Hz, rate {rate:.2f}")


if __name__ == "__main__":
    main()
