"""Repeating a finished `kspeech eval`, on a made-up bench with the published suite's mix of tasks and replies.

python -m benchmarks.repeated_eval [--items 12345]
"""

import argparse
import base64
import json
import random
import tempfile
from pathlib import Path

from benchmarks.commands import reply_to
from benchmarks.report import made_up_items
from benchmarks.served import evaluated, serving, write_clips
from benchmarks.timing import show
from kspeech.bench import Manifest, write_bench


def compare(count, folder):
    items, draws = list(made_up_items(count)), random.Random(0)
    replies = [reply_to(item, draws) for item in items]
    (folder / "suite" / "audio").mkdir(parents=True)
    write_clips(folder / "suite", [item.audio for item in items], seconds=1)
    write_bench(folder / "suite", items, Manifest(recipe="kvoicebench"))

    def reply_for(body):
        clip = json.loads(body)["messages"][-1]["content"][0]["input_audio"]["data"]
        return replies[int.from_bytes(base64.b64decode(clip)[-4:])]

    with serving(reply_to=reply_for) as server:
        first = evaluated(folder / "suite", folder / "run", server)
        server.sizes.clear()
        again = evaluated(folder / "suite", folder / "run", server)
    figure = f"{again.seconds:.1f} s and {len(server.sizes)} calls, after a first run of {first.seconds:.0f} s"
    show(f"Repeating eval, {len(items):,} items", figure, "no call", not server.sizes)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=12_345)
    with tempfile.TemporaryDirectory() as scratch:
        compare(parser.parse_args(arguments).items, Path(scratch))


if __name__ == "__main__":
    main()
