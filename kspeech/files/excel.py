"""The cells of an Excel workbook, as the text that it displays.

The XML is read here because no library gives a cell's format, formula and saved result and the merged ranges together.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse

from xlfmt import format_value

from kspeech.errors import BadInput
from kspeech.files import MAX_TEXT_BYTES
from kspeech.records import composed

type Cells = dict[str, str]
"""The filled cells of one row, by their column's letters."""

# Formats that a file names only by number. Those that follow the computer's region are as in Korea.
_BUILT_IN_FORMATS = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 48: "##0.0E+0",
    5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)", 7: "$#,##0.00;($#,##0.00)", 8: "$#,##0.00;($#,##0.00)",
    12: "# ?/?", 13: "# ??/??", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 22: "yyyy-mm-dd h:mm", 30: "mm-dd-yy",
    18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0",
    31: 'yyyy"년" mm"월" dd"일"', 32: 'h"시" mm"분"', 33: 'h"시" mm"분" ss"초"',
    **dict.fromkeys((14, 34, 35, 52, 53, 55, 56), "yyyy-mm-dd"),
    **dict.fromkeys((27, 36, 50, 57), 'yyyy"年" mm"月" dd"日"'),
    **dict.fromkeys((28, 29, 51, 54, 58), "mm-dd"),
    **dict.fromkeys((37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
}  # fmt: skip
_KOREAN_WORDS = {"AM": "오전", "PM": "오후"} | {
    name: word
    for day, letter in zip(("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun"), "월화수목금토일", strict=True)
    for name, word in ((day[:3], letter), (f"{day}day", f"{letter}요일"))
}
_MERGED_RANGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")


class NoValue(str):
    """Stands for a cell that has no value, and says why and what to do."""

    __slots__ = ()


@dataclass(frozen=True)
class Sheet:
    name: str
    hidden: bool
    rows: Iterator[tuple[int, Cells]]
    """Each row that holds anything, with its number."""


def read_sheets(path: Path) -> list[Sheet]:
    with _faults_of(path):
        book = _Workbook(path)
        return [
            Sheet(sheet.attrib["name"], sheet.get("state", "visible") != "visible", book.rows(part))
            for sheet in book.root.iterfind("{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id") and (part := book.parts("worksheet").get(link))
        ]


@contextmanager
def _faults_of(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror or error}.", path) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ParseError, LookupError, ValueError) as error:
        problem = f"cannot be read as an Excel workbook ({error!s:.100}). It may be cut short or have a password."
        raise BadInput(f"{problem} Save it again as .xlsx.", path) from error


class _Workbook:
    def __init__(self, path: Path) -> None:
        self._path, self._archive = path, zipfile.ZipFile(io.BytesIO(path.read_bytes()))
        if sum(part.file_size for part in self._archive.infolist()) > MAX_TEXT_BYTES:
            raise BadInput(f"unpacked, it is over the limit of {MAX_TEXT_BYTES // 2**30} GiB. Split it.", path)
        self.root, self._links = self._xml("xl/workbook.xml"), self._xml("xl/_rels/workbook.xml.rels")
        self._from_1904 = self._flag("workbookPr", "date1904")
        self._not_computed = self._flag("calcPr", "fullCalcOnLoad")
        shared = map(self._archive.read, self.parts("sharedStrings").values())
        self._texts = [_text(string) for xml in shared for string in _each(xml, "si")]
        self._formats = [code for part in self.parts("styles").values() for code in _formats(self._xml(part))]

    def parts(self, kind: str) -> dict[str, str]:
        """The archive's files of one kind, by the id under which the workbook refers to them."""
        return {
            link.attrib["Id"]: posixpath.normpath(posixpath.join("/xl", link.attrib["Target"]))[1:]
            for link in self._links
            if link.attrib["Type"].endswith(f"/{kind}")
        }

    def rows(self, part: str) -> Iterator[tuple[int, Cells]]:
        """A merged cell counts in each of its rows, under its first column."""
        with _faults_of(self._path):
            xml = self._archive.read(part)
            ranges = _MERGED_RANGE.findall(xml, max(xml.rfind(b"sheetData>"), 0))
            ends = {(column.decode(), int(top)): int(bottom) for column, top, bottom in ranges}
            merged: dict[str, tuple[int, str]] = {}
            number = 0
            for row in _each(xml, "row"):
                number = int(row.get("r") or number + 1)
                if not (cells := self._cells(row)):
                    continue
                if ends:
                    merged = {column: span for column, span in merged.items() if span[0] >= number}
                    cells |= {column: text for column, (_, text) in merged.items()}
                    merged |= {at: (ends[at, number], text) for at, text in cells.items() if (at, number) in ends}
                yield number, cells

    def _cells(self, row: Element) -> Cells:
        cells, column, namespace = {}, "", row.tag.removesuffix("row")
        for cell in row:
            column = cell.get("r", "").rstrip("0123456789") or _next_column(column)
            if len(cell) and (text := self._shown(cell, namespace)):
                cells[column] = text
        return cells

    def _shown(self, cell: Element, namespace: str) -> str:
        kind, value = cell.get("t", "n"), cell.findtext(namespace + "v")
        if kind == "inlineStr":
            return "".join(map(_text, cell.findall(namespace + "is")))
        if kind == "s":
            return self._texts[int(value)] if value else ""
        if kind == "str" and value is not None:
            return _tidied(value)
        # A program that cannot compute a formula saves nothing for it, or 0 and a request to compute it.
        if (not value or (value == "0" and self._not_computed)) and cell.find(namespace + "f") is not None:
            return NoValue(
                "has a formula that was never computed. Open the file in Excel and save it, or type the value"
            )
        if not value:
            return ""
        if kind == "e":
            return NoValue(f"shows the error {value}. Correct it, or empty the cell")
        if kind == "b":
            return "TRUE" if value in ("1", "true") else "FALSE"
        style = int(cell.get("s", 0))
        code = self._formats[style] if style < len(self._formats) else ""
        return _formatted(value, kind == "d", code, self._from_1904)

    def _xml(self, part: str) -> Element:
        return fromstring(self._archive.read(part))

    def _flag(self, tag: str, name: str) -> bool:
        return any(element.get(name) in ("1", "true") for element in self.root.iterfind(f"{{*}}{tag}"))


def _each(xml: bytes, tag: str) -> Iterator[Element]:
    """One at a time, since a whole sheet's tree is ten times the size of its XML."""
    ending = f"}}{tag}"
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag.endswith(ending):
            yield element
            element.clear()


@cache
def _next_column(letters: str) -> str:
    if not letters:
        return "A"
    return _next_column(letters[:-1]) + "A" if letters[-1] == "Z" else letters[:-1] + chr(ord(letters[-1]) + 1)


def _text(string: Element) -> str:
    """Plain, or in runs of several fonts. A pronunciation guide (`rPh`) is not part of it."""
    runs = (
        (part.text if part.tag.endswith("}t") else part.findtext("{*}t")) for part in string if part.tag[-3:] != "rPh"
    )
    return _tidied("".join(filter(None, runs)))


def _tidied(text: str) -> str:
    text = _ESCAPES.sub(lambda run: bytes.fromhex(re.sub("[_x]", "", run[0])).decode("utf-16be", "replace"), text)
    return composed(text.replace("\r\n", "\n").replace("\r", "\n").strip())


def _formats(styles: Element) -> list[str]:
    """The number format of each cell style."""
    own = {int(one.attrib["numFmtId"]): one.attrib["formatCode"] for one in styles.iterfind("{*}numFmts/*")}
    codes = _BUILT_IN_FORMATS | own
    return [codes.get(int(style.get("numFmtId", 0)), "") for style in styles.iterfind("{*}cellXfs/*")]


@lru_cache(4096)
def _formatted(value: str, is_date: bool, code: str, from_1904: bool) -> str:
    number = datetime.fromisoformat(value) if is_date else float(value)
    # Without a format, Excel shows as many of its 15 digits as fit the column.
    plain = value if is_date else f"{number:.15G}"
    if code.lower() in ("", "general", "@"):
        return plain
    code, korean = _for_xlfmt(code)
    try:
        text = " ".join(format_value(number, code, from_1904).split())
    except ArithmeticError, LookupError, ValueError:
        text = "#"
    if text and not text.strip("#"):
        return NoValue(f"holds {plain}, which its number format cannot show. Change the format")
    return re.sub("[A-Za-z]+", lambda word: _KOREAN_WORDS.get(word[0], word[0]), text) if korean else text or plain


@cache
def _for_xlfmt(code: str) -> tuple[str, bool]:
    """xlfmt drops the dots of `yyyy.mm.dd` and knows no Korean. Also tells whether the words are to be Korean."""
    literal = r'"[^"]*"|\\.|\[[^]]*]'
    mended = re.sub(rf"({literal})|(?<=[ymdYMD])\.", lambda match: match[1] or r"\.", code)
    with_days = re.sub(rf"({literal})|a{{3,4}}", lambda match: match[1] or "d" * len(match[0]), mended)
    return with_days, with_days != mended or bool(re.search(r"\[\$-(?:0?412|ko)", code))
