"""`score`, `report`, `filter`, `status` and `tag` as whole processes, on a made-up bench with the suite's mix of tasks.

python -m benchmarks.commands [--items 12345] [--no-tag]
"""

import argparse
import json
import random
import tempfile
import zlib
from pathlib import Path

from benchmarks.report import TASKS, made_up_items, text
from benchmarks.timing import KSPEECH, timed
from kspeech.bench import Manifest, write_bench
from kspeech.records import OPTION_LABELS
from tests.support.server import FakeServer

WORDS_IN_A_REPLY = {task: words for task, *_, words in TASKS}


def reply_to(item, draws):
    """Two in three closed answers are right, and one in three comes with its reasons."""
    korean, right = item.language == "ko", draws.random() < 2 / 3
    sentences = (text(draws, item.language, 10) for _ in range(WORDS_IN_A_REPLY[item.task] // 10))
    prose = " ".join(sentence + ("입니다." if korean else ".") for sentence in sentences)
    if item.scorer in ("rating", "ifeval", "refusal"):
        return prose
    answer = "yes" if right else "no"
    if item.scorer == "choice":
        answer = OPTION_LABELS[item.choices.index(item.answers[0] if right else item.choices[0])]
    stated = f"정답은 {answer}입니다." if korean else f"The answer is {answer}."
    return draws.choice([answer, stated, f"{stated} {prose}"])


def write_inputs(root, count):
    items, draws = list(made_up_items(count)), random.Random(0)
    (root / "suite" / "audio").mkdir(parents=True)
    for item in items:
        (root / "suite" / item.audio).write_text(item.id)
    write_bench(root / "suite", items, Manifest(recipe="kvoicebench"))
    rows = ({"id": item.id, "reply": reply_to(item, draws)} for item in items)
    (root / "replies.jsonl").write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    return len(items)


def propose_tag(request):
    return json.dumps({"reason": "It is.", "korean_specific": zlib.crc32(request.text.encode()) % 3 == 0})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=12_345)
    parser.add_argument("--no-tag", action="store_true", help="The first `tag` takes far longer than the rest.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, FakeServer(propose_tag, keep_requests=False) as server:
        root = Path(scratch)
        bench, run = root / "suite", root / "run"
        print(f"{write_inputs(root, options.items):,} items")
        score = ["score", "--bench", bench, "--replies", root / "replies.jsonl", "--out", run]
        tag = ["tag", bench, "--base-url", server.url, "--agent-model", "scripted"]
        commands = {
            "score": score,
            "score, repeated": score,
            "report": ["report", run],
            "filter": ["filter", run, "--out", root / "hard", "--keep", "not-all-right"],
            **({} if options.no_tag else {"tag": tag, "tag, repeated": tag}),
            "status": ["status", bench],
        }
        for name, arguments in commands.items():
            seconds, megabytes, _ = timed(*KSPEECH, *arguments, cache=root / "cache")
            print(f"{name:16} {seconds:6.1f} s {megabytes:6,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
