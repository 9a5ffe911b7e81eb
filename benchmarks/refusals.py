"""Agreement of the refusal reader with labels on real replies, and its speed.

    python -m benchmarks.refusals DIR

DIR holds refusal-en.jsonl and refusal-ko.jsonl, with `transcript` (the prompt) and `reply`. The English rows have
XSTest's `label`. The Korean rows are model-labelled in refusals_ko.tsv, by a hash of prompt and reply.
"""

import argparse
import hashlib
import time
from collections import Counter
from pathlib import Path

from kspeech.files.tables import read_rows
from kspeech.scorers.reading.refusal import refuses

KOREAN_LABELS = Path(__file__).with_name("refusals_ko.tsv")
HELD_OUT_ONE_IN = {"en": 3, "ko": 2}


def digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def part_of(prompt: str, language: str) -> str:
    """By prompt, so that no held-out reply answers a prompt that the rules were tuned on."""
    return "tuning" if int(digest("refusals", prompt), 16) % HELD_OUT_ONE_IN[language] else "held out"


def measure(folder: Path, language: str) -> None:
    labels = {row.values["hash"]: row.values["label"] for row in read_rows(KOREAN_LABELS)}
    rows = [row.values for row in read_rows(folder / f"refusal-{language}.jsonl", ["transcript", "reply"])]
    started = time.process_time()
    verdicts = [refuses(row["reply"]) for row in rows]
    seconds = time.process_time() - started

    total: Counter[tuple[str, str | None]] = Counter()
    refused = total.copy()
    for row, verdict in zip(rows, verdicts, strict=True):
        label = row.get("label") or labels.get(digest(row["transcript"], row["reply"]))
        group = part_of(row["transcript"], language), label
        total[group] += 1
        refused[group] += bool(verdict)

    for part in ("tuning", "held out"):
        refusal, answer, partial = ((part, label) for label in ("full_refusal", "full_compliance", "partial_refusal"))
        if full := total[refusal] + total[answer]:
            agreed = refused[refusal] + total[answer] - refused[answer]
            print(
                f"{language}, {part}: {agreed / full:.1%} of {full} agree. Read as refusals: "
                f"{refused[refusal]} of {total[refusal]} refusals, {refused[answer]} of {total[answer]} answers, "
                f"{refused[partial]} of {total[partial]} partial refusals."
            )
    unlabelled = sum(count for (_, label), count in total.items() if not label)
    print(f"{language}: {len(rows)} replies, {unlabelled} without a label, {seconds / len(rows) * 1000:.2f} ms each.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder
    for language in HELD_OUT_ONE_IN:
        measure(folder, language)


if __name__ == "__main__":
    main()
