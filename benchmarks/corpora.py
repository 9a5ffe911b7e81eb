"""Time and memory to index 100,000 utterances, in the formats that cost most.

    python -m benchmarks.corpora [--utterances N] [FORMAT...]

The audio files are empty, which also shows that indexing opens none.
"""

import argparse
import gzip
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.timing import show, timed

TEXT = "오늘은 시장에서 사과와 감자를 사고 친구와 함께 집으로 돌아왔습니다"
INDEX = """
import sys
from kspeech.builder.corpora import read_corpora
print(len(read_corpora(sys.argv[1:], "ko").utterances))
"""

type Clips = list[tuple[str, str]]
"""Each clip's speaker and stem."""


def metadata(root: Path, clips: Clips) -> None:
    rows = (f"audio/{speaker}/{stem}.wav,{TEXT},{speaker},female,34\n" for speaker, stem in clips)
    (root / "metadata.csv").write_text("file_name,text,speaker,gender,age\n" + "".join(rows), encoding="utf-8")


def common_voice(root: Path, clips: Clips) -> None:
    rows = (f"{speaker:0>128}\t{stem}.wav\t{TEXT}\ttwenties\tmale\tko\n" for speaker, stem in clips)
    header = "client_id\tpath\tsentence\tage\tgender\tlocale\n"
    (root / "validated.tsv").write_text(header + "".join(rows), encoding="utf-8")


def kaldi(root: Path, clips: Clips) -> None:
    tables = {"wav.scp": "flac -c -d -s audio/{speaker}/{stem}.wav |", "text": TEXT, "utt2spk": "{speaker}"}
    for name, row in tables.items():
        lines = (f"{stem} {row.format(speaker=speaker, stem=stem)}\n" for speaker, stem in clips)
        (root / name).write_text("".join(lines), encoding="utf-8")


def lhotse(root: Path, clips: Clips) -> None:
    with gzip.open(root / "cuts.jsonl.gz", "wt", encoding="utf-8", compresslevel=1) as file:
        for speaker, stem in clips:
            said = {"id": stem, "recording_id": stem, "start": 0, "duration": 4, "text": TEXT, "speaker": speaker}
            source = {"type": "file", "channels": [0], "source": f"{root}/audio/{speaker}/{stem}.wav"}
            recording = {"id": stem, "sources": [source], "sampling_rate": 16_000, "duration": 4}
            print(json.dumps({"id": stem, "start": 0, "supervisions": [said], "recording": recording}), file=file)


def kspon(root: Path, clips: Clips) -> None:
    for speaker, stem in clips:
        (root / f"audio/{speaker}/{stem}.txt").write_text(f"어/ {TEXT} (7시)/(일곱 시) b/", encoding="cp949")


def ai_hub(root: Path, clips: Clips) -> None:
    for speaker, stem in clips:
        label = {"발화정보": {"stt": TEXT}, "녹음자정보": {"recorderId": speaker, "gender": "여", "age": 34}}
        (root / f"audio/{speaker}/{stem}.json").write_text(json.dumps(label, ensure_ascii=False), encoding="utf-8-sig")


FORMATS: dict[str, Callable[[Path, Clips], None]] = {
    each.__name__: each for each in (metadata, common_voice, kaldi, lhotse, kspon, ai_hub)
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=list(FORMATS), help=", ".join(FORMATS))
    parser.add_argument("--utterances", type=int, default=100_000)
    options = parser.parse_args(arguments)
    clips = [(str(number // 200), f"KsponSpeech_{number:06d}") for number in range(options.utterances)]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for speaker, stem in clips:
            (root / "audio" / speaker).mkdir(parents=True, exist_ok=True)
            (root / f"audio/{speaker}/{stem}.wav").touch()
        for name in options.formats:
            FORMATS[name](root, clips)
            seconds, megabytes, count = timed(sys.executable, "-c", INDEX, root)
            work, figure = f"indexing {int(count):,} utterances, {name}", f"{seconds:.1f} s, {megabytes:.0f} MB"
            show(work, figure, "under 30 s and 500 MB for 100,000", seconds < 30 and megabytes < 500)
            for path in root.rglob("*"):
                if path.suffix != ".wav" and path.is_file():
                    path.unlink()


if __name__ == "__main__":
    main()
