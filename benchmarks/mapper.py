"""Time from a benchmark file to its items, by the number of rows.

python -m benchmarks.mapper
"""

import csv
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import timed

FILE = """\
tasks:
  - {task: topic, family: content, scorer: choice, language: ko, data: rows.csv,
     columns: {id: key, audio: wav, prompt: question, choices: options, answers: gold}}
"""
READ = "from kspeech.api.benches import find_benches; find_benches({path!r}, None, 0, None)"


def main() -> None:
    for count in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "b.yaml").write_text(FILE)
            with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
                table = csv.writer(file)
                table.writerow(["key", "wav", "question", "options", "gold"])
                for row in range(count):
                    (folder / f"{row}.wav").touch()
                    table.writerow(
                        [row, f"{row}.wav", f"{row}번 소식의 주제는?", f"날씨|경제 {row}|운동|문화", "ABCD"[row % 4]]
                    )
            took = timed(sys.executable, "-c", READ.format(path=str(folder / "b.yaml")), cache=folder / "cache")
            print(f"{count:,} rows: {took.seconds:.1f} s, {took.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
