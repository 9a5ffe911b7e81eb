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
from kspeech.audio.recognition import Recognizer, Speech, open_recognizer
from kspeech.audio.render.takes import TakeRequest, record_missing, take_path
from kspeech.audio.sound import read_sound
from kspeech.audio.voices import Delivery, open_synthesizer
from kspeech.audio.voices.kokoro.tuning import is_held_out
from kspeech.bench import seeded
from kspeech.error_rates import Errors, character_errors
from kspeech.files.tables import read_rows
from kspeech.progress import tracked
from kspeech.records import Language
from kspeech.settings import Profile, load_profile
from kspeech.spoken import spoken_form


@dataclass(frozen=True)
class Readings:
    text: str
    speaker: str
    human: Path
    voice: str
    rendered: Path


def first_takes(corpus: Path, language: Language, count: int, profile: Profile) -> list[Readings]:
    """A seeded sample of the sentences, with the voices in turn. English was not tuned, so all of it may be used."""
    rows = {row.values["text"]: row.values for row in read_rows(corpus / "metadata.csv", ["text", "file_name"])}
    texts = sorted(text for text in rows if language == "en" or is_held_out(text))
    seeded("voices").shuffle(texts)
    synthesizer = open_synthesizer(profile.voice, profile.device)
    readings, requests = [], {}
    for place, text in enumerate(texts[:count]):
        spoken, delivery = (
            spoken_form(text, language).text,
            Delivery(synthesizer.voices[place % len(synthesizer.voices)]),
        )
        path = take_path(spoken, language, delivery, synthesizer)
        requests[path] = TakeRequest(spoken, language, delivery, text)
        row = rows[text]
        readings.append(Readings(text, row["speaker"], corpus / row["file_name"], delivery.voice.name, path))
    for path, failure in record_missing(requests, synthesizer).items():
        raise SystemExit(f"{requests[path].expected}: {failure}")
    return readings


def errors_of(clips: list[tuple[Path, str]], language: Language, recognizer: Recognizer) -> list[Errors]:
    heard = recognizer.transcribe(Speech(read_sound(path), language) for path, _ in clips)
    pairs = zip(clips, tracked(heard, "Listening", len(clips)), strict=True)
    return [character_errors(text, each.text, language) for (_, text), each in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--listeners", nargs="*", default=["openai/whisper-large-v3-turbo", "openai/whisper-small"])
    parser.add_argument("--profile", default="cpu")
    given = parser.parse_args()
    profile = load_profile(given.profile)
    readings = first_takes(given.corpus, "ko", given.count, profile)
    voices = list(dict.fromkeys(reading.voice for reading in readings))
    for listener in given.listeners:
        recognizer = open_recognizer(profile.recognizer.model_copy(update={"model": listener}), profile.device)
        errors = errors_of([(reading.rendered, reading.text) for reading in readings], "ko", recognizer)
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
