"""KMMAU by rule at the published size, beside only decoding and writing the same audio.

    python -m benchmarks.kmmau KOREAN_CORPUS [--as-is] [--as-wav] [--limit N]

The corpus is enlarged by linking its clips under new names and speakers, each with its words rotated. It is
timed in its own format and as 16 kHz WAV, the cheapest to decode, unless one of the two is named.
"""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import KSPEECH, show, timed
from kspeech.bench import open_bench
from kspeech.builder.corpora import read_corpora

UTTERANCES = 10_000
LIMIT = 442
"""Five tasks of whole rounds then make 2,205 items, the nearest to the published 2,204."""

PLAIN_COPY = """
import io, json, pathlib, sys
import numpy, soundfile, soxr
bench, clips, out = map(pathlib.Path, sys.argv[1:])
files = {path.stem: path for path in clips.iterdir()}
out.mkdir()
for line in (bench / "items.jsonl").open(encoding="utf-8"):
    item = json.loads(line)
    heard = [soundfile.read(files[source], dtype="float32") for source in item["sources"]]
    joined = numpy.concatenate([x if rate == 16000 else soxr.resample(x, rate, 16000) for x, rate in heard])
    soundfile.write(encoded := io.BytesIO(), joined, 16000, format="WAV", subtype="PCM_16")
    (out / f"{item['id']}.wav").write_bytes(encoded.getvalue())
"""
"""It encodes in memory because soundfile, given a path, waits for the disk after each file, and kspeech does not."""


def enlarge(corpus: Path, folder: Path, as_wav: bool, size: int = UTTERANCES) -> None:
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
        for number in range(size):
            copy, place = divmod(number, len(utterances))
            name, words, speaker = f"clips/{number}{files[place].suffix}", utterances[place].text.split(), number % 120
            (folder / name).symlink_to(files[place])
            text = " ".join(words[copy % len(words) :] + words[: copy % len(words)])
            rows.writerow([name, text, speaker, ("female", "male")[speaker % 2], 20 + speaker // 3])


def compare(source: Path, folder: Path, as_wav: bool, limit: int) -> None:
    corpus, bench, copy, cache = (folder / name for name in ("corpus", "bench", "copy", "cache"))
    enlarge(source, corpus, as_wav)
    options = ("--bench", "kmmau", "--corpus", corpus, "--limit", limit, "--out", bench)
    build = timed(*KSPEECH, "build", *options, cache=cache)
    plain = timed(sys.executable, "-c", PLAIN_COPY, bench, corpus / "clips", copy)
    kind, ratio = next((corpus / "clips").iterdir()).suffix[1:].upper(), build.seconds / plain.seconds
    figure = (
        f"{build.seconds:.1f} s and {build.megabytes:.0f} MB; decoding and writing {plain.seconds:.1f} s; {ratio:.2f}x"
    )
    show(f"KMMAU by rule, {len(open_bench(bench).items):,} items from {kind}", figure, "within 2x", ratio <= 2)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--as-is", dest="as_wav", action="append_const", const=False)
    parser.add_argument("--as-wav", dest="as_wav", action="append_const", const=True)
    parser.add_argument("--limit", type=int, default=LIMIT, help="items for each task")
    options = parser.parse_args(arguments)
    for as_wav in options.as_wav or (False, True):
        with tempfile.TemporaryDirectory() as scratch:
            compare(options.corpus.resolve(), Path(scratch), as_wav, options.limit)


if __name__ == "__main__":
    main()
