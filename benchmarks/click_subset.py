"""Copy the short items of CLIcK, for a run that fits a small CPU.

python benchmarks/click_subset.py CLICK_FOLDER OUT_FOLDER CHARACTERS
"""

import json
import sys
from pathlib import Path

from kspeech.files import write_text
from kspeech.tables import read_json


def main(source: Path, out: Path, characters: int) -> None:
    for path in sorted(source.glob("Dataset/*/*/*.json")):
        rows = read_json(path)
        short = [
            row for row in rows if len("".join([row["paragraph"], row["question"], *row["choices"]])) <= characters
        ]
        write_text(out / path.relative_to(source), json.dumps(short, ensure_ascii=False))
        print(f"{path.name}: {len(short)} of {len(rows)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
