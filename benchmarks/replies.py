"""How often the choice reader fails to read, or misreads, real models' replies.

python -m benchmarks.replies FOLDER [--part tuning|held-out] [--show]

FOLDER holds JSON Lines files with `reply`, `choices`, `prompt` and `model`. A row may have `chosen`, the text of the
option that the reply chose, and `written_in`, the reply's language. Without `chosen`, only unread replies are counted.
"""

import argparse
import hashlib
import json
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from kspeech.scorers.reading.choice import read_choice

MOST_UNREAD, MOST_MISREAD = 0.01, 0.005


def part_of(reply: str) -> str:
    """The rules are tuned on two thirds of the replies. The rest show how they do on new ones."""
    return "tuning" if int(hashlib.sha256(f"1:{reply}".encode()).hexdigest(), 16) % 3 else "held-out"


def outcome(row: dict[str, Any]) -> str:
    position = read_choice(row["reply"], row["choices"], question=row["prompt"])
    if position is None:
        return "unread"
    return "misread" if row.get("chosen", row["choices"][position]) != row["choices"][position] else "read"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["tuning", "held-out"])
    parser.add_argument("--show", action="store_true", help="print the end of each unread or misread reply")
    options = parser.parse_args()
    groups = defaultdict(list)
    for file in sorted(options.folder.glob("*.jsonl")):
        for row in map(json.loads, file.read_bytes().splitlines()):
            if "choices" in row and options.part in (None, part_of(row["reply"])):
                groups[f"{file.stem}, {row.get('written_in') or row['model']}"].append(row)
    print(f"Targets: at most {MOST_UNREAD:.1%} unread and {MOST_MISREAD:.1%} misread")
    for name, rows in sorted(groups.items()):
        started = time.process_time()
        outcomes = list(map(outcome, rows))
        each = (time.process_time() - started) / len(rows)
        counted = ("unread", "misread") if "chosen" in rows[0] else ("unread",)
        rates = (f"{outcomes.count(kind)} {kind} ({outcomes.count(kind) / len(rows):.1%})" for kind in counted)
        print(f"{name}: {len(rows)} replies, {', '.join(rates)}, {each * 1000:.2f} ms each")
        for row, kind in zip(rows, outcomes, strict=True):
            if options.show and kind != "read":
                print(f"  {kind}: {row['reply'][-300:]!r}")


if __name__ == "__main__":
    main()
