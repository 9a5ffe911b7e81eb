"""KoNET's questions as images, cut out of the exam papers."""

import io
import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

from PIL import Image
from pydantic import BaseModel

from kspeech.errors import BadInput, needs_extra
from kspeech.files.tables import read_rows
from kspeech.runtime.cache import Cache, content_key
from kspeech.sources.images import MAX_PIXELS, ImageLost
from kspeech.sources.local import LocalDataSet

_ZOOM = 2
"""KoNET's boxes are in pixels of pages drawn at twice 72 dpi."""
_SLACK = 8
_BADLY_CUT = ("kocsat_1st_Korean_01", "kocsat_1st_Korean_02", "kocsat_1st_Korean_03")
"""KoNET's own generator keeps these items' shared passage and drops their questions."""


@dataclass(frozen=True)
class Box:
    paper: str
    page: int
    """From 0."""
    edges: tuple[int, int, int, int]


class _Placement(BaseModel):
    idx: str
    img_path: list[str]
    bbox: list[tuple[float, float, float, float]]


def read_boxes(path: Path) -> dict[str, list[Box]]:
    boxes: dict[str, list[Box]] = {}
    for row in read_rows(path, ("idx", "img_path", "bbox")):
        placed = row.parsed(_Placement)
        # Three items name their page once for two boxes.
        pages = placed.img_path * len(placed.bbox) if len(placed.img_path) == 1 else placed.img_path
        if len(pages) != len(placed.bbox):
            raise row.error(f"{placed.idx} has {len(placed.bbox)} boxes on {len(pages)} pages.")
        for page, (left, top, right, bottom) in zip(pages, (map(round, box) for box in placed.bbox), strict=True):
            paper, _, number = PurePosixPath(page).stem.rpartition("_")
            if not (number.isdecimal() and 0 <= left < right and 0 <= top < bottom):
                raise row.error(f"{placed.idx} needs pages named <paper>_<page>.png and boxes as [x0, y0, x1, y1].")
            boxes.setdefault(placed.idx, []).append(Box(paper, int(number), (left, top, right, bottom)))
    return boxes


class Papers:
    """`<paper>.pdf`, or what KoNET's generator made of it: `<paper>_<page>.png` or `<item id>.png`."""

    def __init__(self, folders: Sequence[LocalDataSet]) -> None:
        self._files = {PurePosixPath(name).name.lower(): (folder, name) for folder in folders for name in folder.files}
        self.has_pages = any(name.startswith("ko") and name.endswith(".pdf") for name in self._files)
        self._cache = Cache("exam-questions")
        self._drawing = threading.Lock()
        self._page = lru_cache(maxsize=4)(_page)

    def has(self, item_id: str, boxes: Sequence[Box]) -> bool:
        ready_made = item_id not in _BADLY_CUT and f"{item_id}.png".lower() in self._files
        return ready_made or bool(self._pages_of(boxes))

    def question(self, item_id: str, boxes: Sequence[Box]) -> bytes:
        """A PNG of the item's boxes, one below the other."""
        pages = self._pages_of(boxes)
        if not pages:
            folder, name = self._files[f"{item_id}.png".lower()]
            return folder.path(name).read_bytes()
        key = content_key([folder.digests([name]) for folder, name in pages], list(boxes))
        if (data := self._cache.get(key)) is None:
            # PDFium cannot be used by two threads at once.
            with self._drawing:
                parts = [self._cut(folder.path(name), box) for (folder, name), box in zip(pages, boxes, strict=True)]
            self._cache.put(key, data := _stacked(parts))
        return data

    def _pages_of(self, boxes: Sequence[Box]) -> list[tuple[LocalDataSet, str]]:
        names = ((f"{box.paper}.pdf".lower(), f"{box.paper}_{box.page}.png".lower()) for box in boxes)
        found = [self._files.get(pdf) or self._files.get(png) for pdf, png in names]
        return [file for file in found if file] if all(found) else []

    def _cut(self, path: Path, box: Box) -> Image.Image:
        page = self._page(path, box.page)
        if box.edges[2] > page.width + _SLACK or box.edges[3] > page.height + _SLACK:
            raise ImageLost(f"the pages of {path.name} are smaller than those that KoNET's boxes were drawn on")
        return page.crop((*box.edges[:2], min(box.edges[2], page.width), min(box.edges[3], page.height)))


def _page(path: Path, number: int) -> Image.Image:
    if path.suffix.lower() == ".pdf":
        return _drawn(path, number)
    try:
        with Image.open(path) as image:
            return image.convert("RGB")
    except (OSError, Image.DecompressionBombError) as error:
        raise BadInput(f"cannot be read as an image: {error}.", path) from error


def _drawn(path: Path, number: int) -> Image.Image:
    with needs_extra("ocr", "Reading exam PDFs"):
        import pypdfium2

    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        raise BadInput(f"cannot be read as a PDF: {error}", path) from error
    with closing(document):
        if number >= len(document):
            raise ImageLost(f"{path.name} has fewer pages than KoNET's copy")
        width, height = document[number].get_size()
        if width * height * _ZOOM**2 > MAX_PIXELS:
            raise BadInput(f"page {number + 1} is over the limit of {MAX_PIXELS:,} pixels.", path)
        image: Image.Image = document[number].render(scale=_ZOOM).to_pil().convert("RGB")
        return image


def _stacked(parts: Sequence[Image.Image]) -> bytes:
    sheet = Image.new("RGB", (max(part.width for part in parts), sum(part.height for part in parts)), "white")
    top = 0
    for part in parts:
        sheet.paste(part, (0, top))
        top += part.height
    buffer = io.BytesIO()
    sheet.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()
