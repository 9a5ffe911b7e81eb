"""KMMAU by rule at the published size, beside only decoding and writing the same audio.

    python benchmarks/kmmau.py KOREAN_CORPUS [--as-wav]

The corpus is enlarged by linking its clips under new names and speakers, each with its words rotated.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from kspeech.bench import open_bench
from kspeech.builder.corpora import read_corpora

UTTERANCES = 10_000
LIMIT = 442
"""Five tasks of whole rounds then make 2,205 items, the nearest to the published 2,204."""

PLAIN_COPY = """
import json, pathlib, sys
import numpy, soundfile, soxr
bench, clips, out = map(pathlib.Path, sys.argv[1:])
files = {path.stem: path for path in clips.iterdir()}
out.mkdir()
for line in (bench / "items.jsonl").open(encoding="utf-8"):
    item = json.loads(line)
    heard = [soundfile.read(files[source], dtype="float32") for source in item["sources"]]
    joined = numpy.concatenate([x if rate == 16000 else soxr.resample(x, rate, 16000) for x, rate in heard])
    soundfile.write(out / f"{item['id']}.wav", joined, 16000, subtype="PCM_16")
"""


def enlarge(corpus: Path, folder: Path, as_wav: bool) -> None:
    utterances = read_corpora([corpus], "ko").utterances
    (folder / "clips").mkdir(parents=True)
    files = [Path(str(each.audio)) for each in utterances]
    if as_wav:
        files = [folder / f"{number}.wav" for number in range(len(files))]
        for file, each in zip(files, utterances, strict=True):
            file.write_bytes(each.sound(16_000).encoded())
    with (folder / "metadata.csv").open("w", encoding="utf-8", newline="") as table:
        rows = csv.writer(table)
        rows.writerow(["file_name", "text", "speaker", "gender", "age"])
        for number in range(UTTERANCES):
            copy, place = divmod(number, len(utterances))
            name, words, speaker = f"clips/{number}{files[place].suffix}", utterances[place].text.split(), number % 120
            (folder / name).symlink_to(files[place])
            text = " ".join(words[copy % len(words) :] + words[: copy % len(words)])
            rows.writerow([name, text, speaker, ("female", "male")[speaker % 2], 20 + speaker // 3])


def timed(*arguments: object) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--as-wav", action="store_true", help="convert the corpus to 16 kHz WAV, the cheapest to decode"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        corpus, bench, copy, cache = (Path(scratch, name) for name in ("corpus", "bench", "copy", "cache"))
        os.environ["KSPEECH_CACHE"] = str(cache)
        enlarge(options.corpus, corpus, options.as_wav)
        command = ("-m", "kspeech", "build", "--bench", "kmmau", "--corpus", corpus, "--limit", LIMIT, "--out", bench)
        build, repeat = timed(*command), timed(*command)
        plain = timed("-c", PLAIN_COPY, bench, corpus / "clips", copy)
        print(f"{len(open_bench(bench).items):,} items from {UTTERANCES:,} utterances, whole processes")
    print(f"build {build:.1f} s, decoding and writing alone {plain:.1f} s: {build / plain:.2f}x (target: 2x at most)")
    print(f"repeating the build {repeat:.1f} s (target: under 5 s)")


if __name__ == "__main__":
    main()
