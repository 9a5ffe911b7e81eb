"""Time to a sample of a published set's clips, beside `datasets`, and time to read a large exam.

python benchmarks/published.py
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow
import pyarrow.parquet

ROWS, CLIP_BYTES, SAMPLE = 2000, 200_000, 20
SUBJECTS, QUESTIONS = 45, 780

OURS = "from kspeech.published import open_published; open_published('kmmau', limit={sample}, copies='{copy}')"
PEER = """
import datasets
rows = datasets.load_dataset('parquet', data_files='{copy}/gender/*.parquet', split='train')
clips = [row['audio']['bytes'] for row in rows.shuffle(seed=0).select(range({sample}))]
"""
EXAM = "from kspeech.api.build import build; build('kmmlu', source='{copy}', out='{copy}-bench')"


def write_speech(folder: Path) -> None:
    draw = random.Random(0)
    question = {"question": "화자의 성별은?\n(A) 남성\n(B) 여성", "answer": "여성"}
    rows = [{"id": f"gender-{n}", "audio": {"bytes": draw.randbytes(CLIP_BYTES)}, **question} for n in range(ROWS)]
    (folder / "gender").mkdir(parents=True)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / "gender/test-0.parquet", row_group_size=100)


def write_exam(folder: Path) -> None:
    folder.mkdir()
    for subject in range(SUBJECTS):
        for split, count in (("test", QUESTIONS), ("dev", 5)):
            with (folder / f"s{subject}-{split}.csv").open("w", newline="", encoding="utf-8") as file:
                rows = (
                    [f"{split} {n} " + "다음 중 옳은 것은? " * 6, 2, "하나", "둘", "셋", "넷"] for n in range(count)
                )
                csv.writer(file).writerows([["question", "answer", *"ABCD"], *rows])


def measure(what: str, code: str, scratch: Path) -> None:
    caches = {"KSPEECH_CACHE": f"{scratch}/ours", "HF_HOME": f"{scratch}/peer", "HF_HUB_OFFLINE": "1"}
    code += "\nprint(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | caches, capture_output=True, check=True)
    print(f"{what}: {time.perf_counter() - started:.2f} s, {int(done.stdout.split()[-1]) // 1024} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_speech(scratch / "KMMAU")
        write_exam(scratch / "KMMLU")
        for turn in ("first", "repeat"):
            for tool, code in (("kspeech", OURS), ("datasets", PEER)):
                what = f"{SAMPLE} of {ROWS} clips, {tool}, {turn}"
                measure(what, code.format(copy=scratch / "KMMAU", sample=SAMPLE), scratch)
        measure(f"{SUBJECTS * QUESTIONS} five-shot exam items", EXAM.format(copy=scratch / "KMMLU"), scratch)


if __name__ == "__main__":
    main()
