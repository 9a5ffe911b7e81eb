"""Rows of the tables that users save: CSV, TSV, Excel, JSON Lines and JSON lists."""

import csv
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import orjson
from pydantic import BaseModel, ValidationError

from kspeech.errors import BadInput
from kspeech.files import read_text
from kspeech.records import composed

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", *JSON_SUFFIXES)

_DELIMITERS = ",\t;|"
_HEADER_SEARCH_ROWS = 20
_MAX_CELL_CHARACTERS = 2**24
_NOT_IN_A_NAME = re.compile(r"[\s_-]+")
_SYNONYMS = [
    names.split()
    for names in (
        "prompt question instruction query question_text 질문 문제",
        "answers answer ground_truth gt gold gold_answer gold_label correct correct_answer answer_key label target"
        " reference reference_answer expected expected_answer solution 정답 답",
        "choices options option choice candidates 보기 선택지",
        "reply response prediction pred output model_output model_answer model_response completion generation"
        " hypothesis 응답 답변",
        "transcript text transcription sentence utterance 문장 전사",
        "audio file_name audio_path audio_file audio_filepath wav wav_path recording 음성",
        "images image image_path img 이미지",
        "language lang locale 언어",
        "speakers speaker speaker_id speaker_name spk spk_id 화자",
        "pair pair_id twin",
        "failed error failure 오류",
        "gender sex speaker_gender 성별",
        "age age_group speaker_age 나이 연령",
        "accent dialect speaker_accent 억양 방언",
        "emotion 감정",
        "role 역할",
        "topic 주제",
    )
]
"""Names for one thing. The first that a reader uses is the right one."""


@dataclass(frozen=True, slots=True)
class Row:
    """One row, keyed by `column_name`. Cells of CSV and Excel files are stripped, composed text."""

    path: Path
    line: int
    values: dict[str, Any]

    def error(self, problem: str) -> BadInput:
        return BadInput(problem, self.path, self.line)

    def parsed[R: BaseModel](self, record: type[R]) -> R:
        try:
            return record.model_validate(self.values)
        except ValidationError as error:
            raise self.error(explain(error)) from error


def explain(error: ValidationError) -> str:
    """Pydantic's findings as one line."""
    problems = []
    for finding in error.errors()[:3]:
        field = ".".join(map(str, finding["loc"]))
        message = finding["msg"].removeprefix("Value error, ")
        if finding["type"] == "missing":
            problems.append(f"`{field}` is missing")
        else:
            problems.append(f"`{field}` is {finding['input']!r:.60}: {message}" if field else message)
    return "; ".join(problems) + "."


def column_name(heading: str) -> str:
    """`File Name`, `file-name` and `file_name` are one column."""
    return _NOT_IN_A_NAME.sub("_", composed(heading).strip().lower())


def mistaken_names(given: Iterable[str], used: Collection[str]) -> dict[str, str]:
    """Each column name that a reader does not use but that looks meant, with the used name that it stands for.

    It looks meant when it is a usual synonym, a slip of the keys, or one of these with a number or letter (`option_1`).
    """
    unused = [name for name in given if name not in used]
    if not unused:
        return {}
    meanings = {name: name for name in used}
    for synonyms in _SYNONYMS:
        if right := next((name for name in synonyms if name in used), None):
            meanings = dict.fromkeys(synonyms, right) | meanings
    spellings = {_letters(name): right for name, right in meanings.items()}
    return {name: right for name in unused if (right := _meaning(name, spellings))}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _meaning(name: str, spellings: Mapping[str, str]) -> str | None:
    from rapidfuzz.distance import OSA

    typed = _letters(name)
    if right := spellings.get(typed) or spellings.get(_letters(re.sub(r"(?:\d\d?|_[a-j])$", "", name))):
        return right
    for known, right in spellings.items():
        # A short name with one letter changed is mostly another word: `test` and `text`, `rule` and `role`.
        telling = len(known) > 5 or sorted(typed) == sorted(known) or typed.rstrip("s") == known.rstrip("s")
        if telling and typed[:1] == known[:1] and OSA.distance(typed, known, score_cutoff=1) <= 1:
            return right
    return None


def read_rows(
    path: Path, required: Sequence[str] = (), *, aliases: Mapping[str, str] | None = None, quoted: bool = True
) -> Iterator[Row]:
    """The rows of a table, by its extension.

    `required` columns locate the header below any title rows. `aliases` maps other column names to the
    caller's. With `quoted` false, quotation marks are ordinary characters unless a spreadsheet added them.
    """
    names = _ColumnNames(aliases or {})
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return _rows_below_header(path, _sheet_cells(path), required, names)
    text = read_text(path)
    if suffix in JSON_SUFFIXES:
        return _json_rows(path, text, required, names)
    top = text[:100_000].split("\n")[:_HEADER_SEARCH_ROWS]
    delimiter = max(_DELIMITERS, key=lambda mark: _header_fit(top, mark, required, names))
    return _rows_below_header(path, _csv_cells(path, text, delimiter, quoted), required, names)


def read_json(path: Path) -> Any:
    """A whole JSON document that is not a list of rows."""
    return _parse_json(composed(read_text(path)), path)


class _ColumnNames(dict[str, str]):
    def __init__(self, aliases: Mapping[str, str]) -> None:
        self._aliases = aliases

    def __missing__(self, heading: str) -> str:
        name = column_name(heading)
        self[heading] = self._aliases.get(name, name)
        return self[heading]


def _parse_json(text: str, path: Path, line: int | None = None) -> Any:
    try:
        value = orjson.loads(text)
        # Jamo that were written as escapes can be composed only now.
        return orjson.loads(composed(orjson.dumps(value).decode())) if "\\u11" in text else value
    except orjson.JSONDecodeError as error:
        problem = f"not valid JSON ({error.msg}, at column {error.colno})."
        raise BadInput(problem, path, line or error.lineno) from error


def _json_rows(path: Path, text: str, required: Sequence[str], names: _ColumnNames) -> Iterator[Row]:
    text = composed(text)
    numbered: Iterable[tuple[int, Any]]
    if re.match(r"\s*\[", text):
        numbered = zip(_element_lines(text), _parse_json(text, path), strict=False)
    else:
        lines = enumerate(text.split("\n"), 1)
        numbered = ((number, _parse_json(line, path, number)) for number, line in lines if line.strip())
    for line, value in numbered:
        if not isinstance(value, dict):
            raise BadInput("each row must be a JSON object.", path, line)
        row = Row(path, line, {names[key]: cell for key, cell in value.items()})
        if len(row.values) < len(value):
            raise row.error(f"two of these keys mean the same column: {', '.join(value)}.")
        for column in required:
            if column not in row.values:
                raise row.error(f"`{column}` is missing.")
        yield row


def _element_lines(text: str) -> Iterator[int]:
    """The line on which each element of a JSON list starts, which the JSON parser does not tell."""
    line, depth, awaited = 1, 0, False
    for match in re.finditer(r'"[^"\\]*(?:\\.[^"\\]*)*"|\n|\S', text):
        token = match[0]
        if token == "\n":
            line += 1
            continue
        if awaited:
            yield line
        depth += (token in "[{") - (token in "]}")
        awaited = depth == 1 and token in "[,"


def _header_fit(top: list[str], delimiter: str, required: Sequence[str], names: _ColumnNames) -> tuple[int, int]:
    headers = ([names[cell.strip().strip('"')] for cell in line.split(delimiter)] for line in top)
    return max((len(set(required) & set(header)), len(header) if not required else 0) for header in headers)


def _csv_cells(path: Path, text: str, delimiter: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(composed(text))
    if not quoted:
        for number, line in enumerate(lines, 1):
            yield number, [_unquoted(cell) for cell in line.rstrip("\n").split(delimiter)]
        return
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        problem = f'a quotation mark is not closed or not doubled ({error}). Write " inside a quoted cell as "".'
        raise BadInput(problem, path, start) from error


def _unquoted(cell: str) -> str:
    if cell.startswith('"') and re.fullmatch(r'"(?:[^"]|"")*"', cell):
        return cell[1:-1].replace('""', '"')
    return cell


def _sheet_cells(path: Path) -> Iterator[tuple[int, list[str]]]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise BadInput(f"cannot be read as an Excel workbook: {error}.", path) from error
    try:
        for number, cells in enumerate(book.worksheets[0].iter_rows(values_only=True), 1):
            yield number, ["" if cell is None else composed(str(cell)) for cell in cells]
    finally:
        book.close()


def _rows_below_header(
    path: Path, numbered: Iterator[tuple[int, list[str]]], required: Sequence[str], names: _ColumnNames
) -> Iterator[Row]:
    filled = ((line, cells) for line, cells in numbered if any(map(str.strip, cells)))
    header = _find_header(path, filled, required, names)
    for line, cells in filled:
        if any(map(str.strip, cells[len(header) :])):
            raise BadInput(
                f"{len(cells)} cells under {len(header)} headings. Quote any cell that holds the separator.",
                path,
                line,
            )
        cells += [""] * (len(header) - len(cells))
        yield Row(path, line, {name: cell.strip() for name, cell in zip(header, cells, strict=False) if name})


def _find_header(
    path: Path, filled: Iterator[tuple[int, list[str]]], required: Sequence[str], names: _ColumnNames
) -> list[str]:
    nearest: list[str] = []
    for line, cells in islice(filled, _HEADER_SEARCH_ROWS):
        header = [names[cell] for cell in cells]
        if set(required) <= set(header):
            if repeated := [name for name in header if name and header.count(name) > 1]:
                raise BadInput(f"two columns mean `{repeated[0]}`. Keep one.", path, line)
            return header
        if not nearest or len(set(required) & set(header)) > len(set(required) & set(nearest)):
            nearest = header
    if not nearest:
        raise BadInput("the file is empty.", path)
    missing = ", ".join(f"`{name}`" for name in required if name not in nearest)
    raise BadInput(f"no column {missing}. The nearest thing to a header has: {', '.join(nearest):.200}.", path)
