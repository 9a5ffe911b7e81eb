"""The text in exam images, read by Tesseract."""

import io
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kspeech.cache import Cache, content_key, file_digest
from kspeech.calls import in_parallel
from kspeech.errors import BadInput, CallFailed
from kspeech.progress import tracked
from kspeech.records import composed

_INSTALL = "On Debian or Ubuntu: apt install tesseract-ocr tesseract-ocr-kor. With conda: conda install tesseract."
_OPTIONS = ("-l", "kor+eng", "--psm", "6", "-c", "preserve_interword_spaces=1")
_WIDTH = 1400
"""Print on a page drawn at 144 dpi is too small for Tesseract, so narrower images are enlarged."""
_INK = 170
_SMALLEST_RING, _LARGEST_RING = 24, 90
_SECONDS = 300


class Ocr:
    def __init__(self) -> None:
        if not shutil.which("tesseract"):
            raise BadInput(f"OCR needs the Tesseract program with its Korean data. {_INSTALL}")
        if not {"kor", "eng"} <= set(_tesseract("--list-langs").split()):
            raise BadInput(f"Tesseract lacks its Korean or English data. {_INSTALL}")
        self.name = _tesseract("--version").partition("\n")[0]
        self._cache = Cache("ocr")

    def read(self, images: Sequence[Path]) -> dict[Path, str | CallFailed]:
        """Each image is read once, ever."""
        wanted = list(dict.fromkeys(images))
        return dict(
            tracked(in_parallel(self._text, wanted, os.process_cpu_count() or 1), "Reading images", len(wanted))
        )

    def _text(self, path: Path) -> str:
        key = content_key(self.name, _OPTIONS, _WIDTH, file_digest(path))
        if (text := self._cache.get(key)) is None:
            lines = composed(_tesseract("stdin", "stdout", *_OPTIONS, image=_prepared(path))).split("\n")
            text = "\n".join(" ".join(line.split()) for line in lines if line.strip()).encode()
            self._cache.put(key, text)
        return text.decode()


def _prepared(path: Path) -> bytes:
    from PIL import Image

    with Image.open(path) as image:
        on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("L")
    factor = min(max(_WIDTH / on_white.width, 1), 3)
    buffer = io.BytesIO()
    size = round(on_white.width * factor), round(on_white.height * factor)
    grey = np.array(on_white.resize(size, Image.Resampling.LANCZOS))
    _open_rings(grey)
    Image.fromarray(grey).save(buffer, "PPM")
    return buffer.getvalue()


def _open_rings(grey: NDArray[np.uint8]) -> None:
    """Tesseract knows no circled digits, and reads ③ as `@` or a wrong number. With only its right arc, it reads 3)."""
    from scipy import ndimage

    shapes, _ = ndimage.label(grey < _INK, np.ones((3, 3)))
    for number, box in enumerate(ndimage.find_objects(shapes), 1):
        height, width = shapes[box].shape
        if not _SMALLEST_RING <= height <= _LARGEST_RING or abs(height - width) > height / 8:
            continue
        down, across = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
        radius, shape, ink = np.hypot(down, across), shapes[box] == number, shapes[box] > 0
        is_round = shape[abs(radius - 0.95) < 0.04].mean() > 0.8 and not shape[radius > 1.12].any()
        # The letter ㅇ is empty inside, and a dot is full.
        holds_a_label = ink[radius < 0.5].mean() > 0.1 and ink[abs(radius - 0.72) < 0.04].mean() < 0.3
        if is_round and holds_a_label:
            grey[box][(radius > 0.76) & (across < 0.6)] = 255


def _tesseract(*arguments: str, image: bytes = b"") -> str:
    # One thread for each image is faster than Tesseract's own four.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        command = ["tesseract", *arguments]
        done = subprocess.run(command, input=image, capture_output=True, env=environment, timeout=_SECONDS, check=True)
    except subprocess.TimeoutExpired as error:
        raise CallFailed(f"Tesseract did not finish within {_SECONDS} s") from error
    except subprocess.CalledProcessError as error:
        raise CallFailed(f"Tesseract failed: {error.stderr.decode(errors='replace').strip()[-300:]}") from error
    return done.stdout.decode(errors="replace")
