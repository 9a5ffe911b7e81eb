"""Time to a sample of a published set's clips, beside `datasets`.

python -m benchmarks.published
"""

import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.timing import timed

ROWS, CLIP_BYTES, SAMPLE = 2000, 200_000, 20

OURS = "from kspeech.published import open_published; open_published('kmmau', limit={sample}, copies='{copy}')"
PEER = """
import datasets
rows = datasets.load_dataset('parquet', data_files='{copy}/gender/*.parquet', split='train')
clips = [row['audio']['bytes'] for row in rows.shuffle(seed=0).select(range({sample}))]
"""


def write_speech(folder: Path) -> None:
    import pyarrow.parquet

    draw = random.Random(0)
    question = {"question": "화자의 성별은?\n(A) 남성\n(B) 여성", "answer": "여성"}
    rows = [{"id": f"gender-{n}", "audio": {"bytes": draw.randbytes(CLIP_BYTES)}, **question} for n in range(ROWS)]
    (folder / "gender").mkdir(parents=True)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / "gender/test-0.parquet", row_group_size=100)


def measure(what: str, code: str, scratch: Path) -> None:
    took = timed(sys.executable, "-c", code, cache=scratch / "ours", HF_HOME=f"{scratch}/peer", HF_HUB_OFFLINE="1")
    print(f"{what}: {took.seconds:.2f} s, {took.megabytes:.0f} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # In a process of its own, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_speech, scratch / "KMMAU").result()
        for turn in ("first", "repeat"):
            for tool, code in (("kspeech", OURS), ("datasets", PEER)):
                what = f"{SAMPLE} of {ROWS} clips, {tool}, {turn}"
                measure(what, code.format(copy=scratch / "KMMAU", sample=SAMPLE), scratch)


if __name__ == "__main__":
    main()
