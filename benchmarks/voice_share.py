"""The embedded voice's share of a gap: recognition error on human and rendered readings of the same sentences.

    python -m benchmarks.voice_share COMMON_VOICE_KO COMMON_VOICE_EN [--count 25] [--out FILE]

Intervals come from resampling the human speakers, each with all of their sentences.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from voices import errors_of, first_takes

from kspeech.audio.recognition import open_recognizer
from kspeech.files import write_text
from kspeech.records import Language
from kspeech.settings import Profile, load_profile

_RESAMPLES = 10_000


def measure(corpus: Path, language: Language, count: int, profile: Profile) -> tuple[dict[str, float], np.ndarray]:
    """The figures of one language in points, and the added error in each resample."""
    readings = first_takes(corpus, language, count, profile)
    recognizer = open_recognizer(profile.recognizer, profile.device)
    human = errors_of([(reading.human, reading.text) for reading in readings], language, recognizer)
    rendered = errors_of([(reading.rendered, reading.text) for reading in readings], language, recognizer)
    speakers, of_sentence = np.unique([reading.speaker for reading in readings], return_inverse=True)
    counts = np.zeros((len(speakers), 3))
    np.add.at(counts, of_sentence, [(a.edits, b.edits, a.length) for a, b in zip(human, rendered, strict=True)])
    draws = np.random.default_rng(list(language.encode())).integers(len(speakers), size=(_RESAMPLES, len(speakers)))
    resampled = counts[draws].sum(axis=1)
    added = 100 * (resampled[:, 1] - resampled[:, 0]) / resampled[:, 2]
    of_human, of_rendered = 100 * counts.sum(axis=0)[:2] / counts[:, 2].sum()
    points = {"human": of_human, "rendered": of_rendered, "added": of_rendered - of_human}
    return {"sentences": len(readings), "speakers": len(speakers), **rounded(points, added)}, added


def rounded(points: dict[str, float], resamples: np.ndarray) -> dict[str, float]:
    low, high = np.percentile(resamples, [2.5, 97.5])
    return {name: round(float(value), 1) for name, value in (points | {"low": low, "high": high}).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("korean", type=Path)
    parser.add_argument("english", type=Path)
    parser.add_argument("--count", type=int, default=25)
    parser.add_argument("--profile", default="cpu")
    parser.add_argument("--out", type=Path)
    given = parser.parse_args()
    profile = load_profile(given.profile)
    korean, korean_added = measure(given.korean, "ko", given.count, profile)
    english, english_added = measure(given.english, "en", given.count, profile)
    share = {
        "engine": profile.voice.engine,
        "recognizer": profile.recognizer.model,
        "corpus": "Common Voice",
        "unit": "character error rate, points",
        "languages": {"ko": korean, "en": english},
        "share": rounded({"value": korean["added"] - english["added"]}, korean_added - english_added),
    }
    print(text := json.dumps(share, indent=2))
    if given.out:
        write_text(given.out, text + "\n")


if __name__ == "__main__":
    main()
