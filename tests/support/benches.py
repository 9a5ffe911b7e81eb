"""Small hand-made benches."""

import json
import struct
from dataclasses import dataclass

import numpy as np

from kspeech.audio.sound import Sound


def tone(pitch=220, seconds=0.25, rate=16_000):
    times = np.arange(round(seconds * rate)) / rate
    return Sound((0.3 * np.sin(2 * np.pi * pitch * times)).astype(np.float32), rate)


def silent_wav(path, seconds, rate=16_000, channels=1):
    """A sparse file, so hours of it take no room."""
    step = 2 * channels
    size = seconds * rate * step
    layout = struct.pack("<IHHIIHH", 16, 1, channels, rate, rate * step, step, 16)
    with path.open("wb") as file:
        file.write(b"RIFF" + struct.pack("<I", size + 36) + b"WAVEfmt " + layout + b"data" + struct.pack("<I", size))
        file.truncate(size + 44)
    return path


@dataclass
class Recorded:
    """A request's clip, from memory."""

    sound: Sound
    digest, wav = "", None

    @property
    def seconds(self):
        return self.sound.seconds

    def __call__(self):
        return self.sound


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_jsonl(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def twin_bench(folder, pairs=3, seconds=0.25, **fields):
    """Multiple-choice twins whose right option is B. Each prompt ends with its item's id."""
    (folder / "audio").mkdir(parents=True, exist_ok=True)
    rows = []
    for number in range(pairs):
        for language, prompt, choices in (("en", "Which?", ["cat", "dog", "hen"]), ("ko", "무엇?", ["소", "말", "양"])):
            name = f"{language}-{number}"
            (folder / f"audio/{name}.wav").write_bytes(tone(200 + len(rows), seconds).encoded())
            rows.append(
                {
                    "id": name,
                    "language": language,
                    "task": "animals",
                    "family": "knowledge",
                    "scorer": "choice",
                    "audio": f"audio/{name}.wav",
                    "pair": f"pair-{number}",
                    "transcript": f"spoken words {name}",
                    "prompt": f"{prompt} <{name}>",
                    "choices": choices,
                    "answers": [choices[1]],
                    **fields,
                }
            )
    write_jsonl(folder / "items.jsonl", rows)
    return folder


def edit_item(folder, item_id, **changes):
    rows = read_jsonl(folder / "items.jsonl")
    write_jsonl(folder / "items.jsonl", [row | changes if row["id"] == item_id else row for row in rows])
